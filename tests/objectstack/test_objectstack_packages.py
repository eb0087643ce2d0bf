import json

import pytest

CONFIG = {"objectstack.config.ts": "export default {};\n"}
EXPOSED = "ai: { exposed: true, description: 'Closes it.' }"


def action(body):
    start = "import { defineAction } from '@objectstack/spec';"
    return {"close.ts": f"{start}\ndefineAction({{ name: 'close_case', {body} }});\n"}


@pytest.mark.parametrize(
    ("tool", "files", "help"),
    [
        ("triage_case", {}, None),
        ("action_close_case", {}, None),
        ("query_*", CONFIG, None),
        ("update_record", CONFIG, None),
        ("triage_case", {**CONFIG, "plugin.ts": "registry.register({ name: 'triage_case' }, run);"}, None),
        ("action_close_case", {**CONFIG, **action(f"type: 'script', body: 'x', {EXPOSED}")}, None),
        ("action_close_*", {**CONFIG, **action("...shared")}, None),
        ("action_close_case", {**CONFIG, **action("...shared")}, None),
        ("get_recrod", {}, 'did you mean "get_record"?'),
        ("triage_case", CONFIG, "remove it"),
        ("triage_*", CONFIG, "remove it"),
        ("action_close_case", CONFIG, "define the action"),
        ("close_case", {**CONFIG, **action(EXPOSED)}, 'write "action_close_case"'),
        ("action_close_case", {**CONFIG, **action("type: 'flow', target: 'f'")}, '"exposed"'),
        ("action_close_case", {**CONFIG, **action("target: 'f', ai: { exposed: true }")}, '"description"'),
        (
            "action_close_case",
            {**CONFIG, **action(f"type: 'url', target: 'f', {EXPOSED}")},
            '"script", "api" or "flow"',
        ),
        ("action_close_case", {**CONFIG, **action(f"type: 'api', {EXPOSED}")}, '"target"'),
    ],
)
def test_a_skills_tools(judge, tool, files, help):
    assert judge(f"tools: ['{tool}']", "skill", files=files) == (["2:9 warning unknown-tool"] if help else [])
    assert all(help in finding.help for finding in judge.findings)


def test_later_versions_may_have_more_platform_tools(judge):
    assert judge("tools: ['triage_case']", "skill", files=CONFIG, version="17.7.0") == []


@pytest.mark.parametrize(
    ("own", "theirs", "fits"),
    [("'ask'", "build", False), ("'build'", None, False), ("'build'", "both", True), ("chosen", "build", True)],
)
def test_surfaces(judge, core, own, theirs, fits):
    skill = {"s/lookup.skill.json": json.dumps(core["skill"] | ({"surface": theirs} if theirs else {}))}
    assert judge(f"skills: ['lookup', 'schema_reader'], surface: {own}", files=skill) == (
        [] if fits else ["2:10 warning skill-surface"]
    )


def test_names_are_compared_within_a_package_whichever_file_is_named(lint, core):
    agent = json.dumps(core["agent"])
    files = {"a.agent.json": agent, "b/b.agent.json": agent, "c/c.agent.json": agent, "c/package.json": "{}"}
    expected = [f"{name}:1:10 warning objectstack/duplicate-name" for name in ("a.agent.json", "b/b.agent.json")]
    assert lint(files) == expected
    assert lint({}, "a.agent.json") == expected[:1]
