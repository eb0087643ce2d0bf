"""JSON crews, single agents and the project table. A » marks where a finding starts."""

import json

import jsonschema_rs
import pytest
from packaging.version import Version

import deflint
from deflint_rules.common.standard import changed
from deflint_rules.crewai.data import history, vendor
from deflint_rules.crewai.rules.examples import json_crew as crew
from deflint_rules.crewai.shapes.crews import AGENT_FILE, CREW_FILE, TASK
from support import REPOSITORY, git, places, write_files

TOOL = "from crewai.tools import BaseTool\n\n\nclass %s(BaseTool): ...\n"
CODE = {
    "lib.py": """from typing import Any, TypedDict
from pydantic import BaseModel
from crewai import LLM
fast = LLM(model="gpt-4o")
RATE = 2
class Recipe(BaseModel): ...
class Sheet(TypedDict): ...
def good(output) -> tuple[bool, Any]: ...
def pair(output, other): ...
def plain(output) -> bool: ...
def listed(output) -> tuple[bool, dict]: ...
""",
    "late.py": "from __future__ import annotations\ndef good(output) -> tuple[bool, str]: ...\n",
    "src/shop/__init__.py": "",
    "src/shop/ovens.py": TOOL % "Oven",
    "tools/flour_mill.py": TOOL % "Grinder",
    "tools/scale.py": "from crewai.tools import tool\n@tool\ndef scale(): 'Weigh it.'\n",
    "tools/search.py": "from crewai_tools import FileReadTool\n" + TOOL % "Search",
}
HEAD = {"agents/head.jsonc": '{"role": "Head", "goal": "Lead", "backstory": "You lead."}'}
LED = '"process": "hierarchical"'
CONDITIONAL = '"type": »"ConditionalTask"'
AGENT = "role: Baker\ngoal: Bake\nbackstory: You bake.\n"
KEY = "sk-proj-" + "a1B2c3D4" * 6


def table(*lines):
    return {"pyproject.toml": '[project]\nname = "bake-house"\n[tool.crewai]\n' + "\n".join(lines) + "\n"}


def pinned(release):
    return {"requirements.txt": f"crewai=={release}\n"}


@pytest.mark.parametrize(
    ("verdicts", "files", "said"),
    [
        ("error unknown-key", crew(baker='»"name": "Bo"'), "file's name"),
        ("error unknown-key", crew(baker='"settings": {»"max_itr": 2}'), '"max_iter"'),
        ("error wrong-type", crew(baker='"settings": {"max_iter": »"many"}'), "whole number"),
        ("", crew(baker='"max_iter": "many", "settings": {"max_iter": 2}'), ""),
        ("", {**crew(), "agents/baker.jsonc": '{"from_repository": "baker"}'}, ""),
        ("error invalid-value", crew(crew='"process": »"Sequential"'), '"sequential"'),
        ("error unknown-name", changed(crew(), '"baker"}', '»"Baker"}'), "that is a role"),
        ("error unknown-name", changed(crew(), '"baker"}', '»"cook"}'), 'use "baker"'),
        ("error unknown-name", {**changed(crew(), '"baker"}', '»"head"}'), **HEAD}, "add it there"),
        ("error unknown-name", crew(bake='"context": [»"plans"]'), '"plan"'),
        ("error context-cycle", crew(bake='"name": "bake", "context": [»"bake"]'), "own context"),
        (
            "error missing-agent",
            changed(crew(), '{"name": "plan"', '»{"description": "A", "expected_output": "B"}, {"name": "plan"'),
            "no agent",
        ),
        ("error missing-file", changed(crew(), '["baker"]', '[»"baker.jsonc"]'), 'write "baker"'),
        ("error missing-file", changed(crew(), '["baker"]', '[»"bakre"]'), 'mean "baker"'),
        (
            "error missing-file",
            {**changed(crew(), '["baker"]', '["baker", »"cook"]'), "agents/cook.yaml": ""},
            "rewrite it",
        ),
        (
            "error missing-file",
            crew(bake='"input_files": {"a": »"../a.txt", "b": "https://example.com/../b"}'),
            "outside",
        ),
        (
            "error missing-file",
            {
                **crew(crew='"knowledge_sources": [{"source_type": "text_file", "file_paths": [»"knowledge/a.txt"]}]'),
                "knowledge/a.txt": "",
            },
            'write "a.txt"',
        ),
        ("error manager", crew(crew='"process": »"hierarchical"'), "needs a manager"),
        ("error manager", crew(crew=f'{LED}, "manager_agent": »"baker"'), "must not be one"),
        ("warning ineffective-value", {**crew(crew='»"manager_agent": "head"'), **HEAD}, "no manager"),
        ("error conditional-task", crew(bake=CONDITIONAL), "needs a function"),
        ("error conditional-task", crew(bake='»"condition": "always"'), "only a conditional"),
        (
            "error conditional-task, error conditional-task",
            changed(
                crew(),
                '"plan",',
                f'"plan", {CONDITIONAL}, "async_execution": »true, "condition": {{"python": "lib.good"}},',
            ),
            "first task",
        ),
        (
            "error conflicting-keys",
            crew(bake='"output_json": {"python": "lib.Recipe"}, »"output_pydantic": {"python": "lib.Recipe"}'),
            "both",
        ),
        ("warning ineffective-value", crew(bake='»"output_json": {"flour": "rye"}'), "without fields"),
        ("warning ineffective-value", crew(bake='"guardrail": »"lib.good"'), '{"python": "lib.good"}'),
        ("error invalid-value", crew(bake='"callback": {"python": »"lib:good"}'), '"a.b.name" for'),
        (
            "warning ineffective-value",
            crew(baker='"llm": {"model": "gpt-4o", "api_key": "»${KEY}"}'),
            "does not expand",
        ),
        ("", crew(baker='"mcps": [{"command": "sh", "args": ["-c", "serve ${PORT}"]}]'), ""),
        (
            "warning missing-input",
            changed(crew(crew='"inputs": {"flour": "rye"}'), "the loaves", "»{fluor} for {guest}"),
            '"flour"',
        ),
        ("warning placeholder-syntax", changed(crew(), "the loaves", "»{{flour}}"), "{flour}"),
        (
            "warning duplicate-role",
            {**changed(crew(), '["baker"]', '["baker", "head"]'), **changed(HEAD, '"Head"', '»"Baker"')},
            "same role",
        ),
        (
            "warning wrong-type",
            changed(crew(), '"agents": ["baker"]', '»"agents": [{"role": "Baker"}]'),
            "written in place",
        ),
        ("", crew(baker='"verbose": null, "settings": {"verbose": true}'), ""),
        ("error unknown-name", changed(crew(bake='"context": [»"plan"]'), '"name": "plan"', '"name": ""'), "no task"),
        ("error wrong-type", crew(bake='"output_json": {"properties": {"a": »"string"}}'), "a schema for each field"),
        ("error invalid-value", crew(bake='"output_json": {"properties": {"a": {"type": »"str"}}}'), '"string"'),
        ("error invalid-value", crew(bake='"converter_cls": »"lib.Recipe"'), "must be a Python reference"),
        ("warning ineffective-value", crew(bake='"converter_cls": »true'), "becomes null"),
        ("error invalid-value", crew(bake='"callback": »7'), "must be a Python reference"),
        ("error missing-key", crew(crew='"knowledge_sources": [»{"source_type": "pdf"}]'), '"file_paths"'),
        ("error missing-key", crew(baker='"mcps": [{"url": "https://a.example", »"tool_filter": {}}]'), '"type"'),
        ("error syntax", crew(baker="»# note"), ""),
        ("error syntax", changed(crew(), '"agents"', "»'agents'"), ""),
    ],
)
def test_crew(verdicts, files, said, expect):
    assert said in "".join(f"{one.message} {one.help}" for one in expect(verdicts, {**CODE, **files}))


@pytest.mark.parametrize(
    ("tool", "verdict", "said"),
    [
        ('"serper_dev", "FileRead", "", "custom:flour_mill", "shop.ovens:Oven", "other:Tool"', "", ""),
        ('»"serper_dev_tool"', "error unknown-name", '"SerperDevTool"'),
        ('»"Grinder"', "error unknown-name", '"custom:flour_mill"'),
        ('»"baker"', "error unknown-name", "it is an agent"),
        ('»"NextYearsTool"', "warning unknown-name", "no tool"),
        ('»"web search"', "error unknown-name", "no tool"),
        ('»"platform:"', "error unknown-name", "no application"),
        ('»"custom:flour_mill.py"', "error unknown-name", '"custom:flour_mill"'),
        ('»"custom:flour_mil"', "error unknown-name", '"custom:flour_mill"'),
        ('»"Custom:FlourMill"', "error unknown-name", '"custom:flour_mill"'),
        ('»"custom:scale"', "error python-reference", "@tool function"),
        ('»"custom:search"', "warning python-reference", '"tools.search:Search"'),
        ('»"shop.ovens:Ovn"', "error python-reference", '"shop.ovens:Oven"'),
        ('»"shop.oven:Oven"', "error python-reference", '"shop.ovens:Oven"'),
        ('{"tool_type": »"lib.Recipe"}', "error python-reference", "BaseTool"),
    ],
)
def test_tool(tool, verdict, said, expect):
    found = expect(verdict, {**CODE, **crew(baker=f'"tools": [{tool}]')})
    assert said in "".join(f"{one.message} {one.help}" for one in found)


@pytest.mark.parametrize(
    ("key", "target", "said"),
    [
        ("guardrail", "lib.good", ""),
        ("guardrail", "lib.pair", "exactly one parameter"),
        ("guardrail", "lib.plain", "return annotation"),
        ("guardrail", "lib.listed", "return annotation"),
        ("guardrail", "late.good", "__future__"),
        ("callback", "lib.RATE", "a function is needed"),
        ("output_json", "lib.good", "a class is needed"),
        ("output_json", "lib.Sheet", "pydantic's BaseModel"),
        ("security_config", "lib.Recipe", "an instance is needed"),
        ("converter_cls", "shop.ovens.Oven", '"src.shop.ovens.Oven"'),
    ],
)
def test_python_reference(key, target, said, expect):
    files = {**CODE, **crew(bake=f'"{key}": {{"python": {"»" * bool(said)}"{target}"}}')}
    assert said in "".join(f"{one.message} {one.help}" for one in expect(said and "error python-reference", files))


def test_subclass_may_have_keys_of_its_own(expect):
    keys = '"type": {"python": "own.Cook"}, "apron": 1, »"max_itre": 2, »"id": 1'
    files = {**crew(baker=keys), "own.py": "from crewai import Agent\nclass Cook(Agent): ...\n"}
    expect("warning unknown-key, error unknown-key", files)


@pytest.mark.parametrize(
    ("verdict", "files"),
    [
        ("warning project-table", {**crew(), **table('type = »"crews"', 'definition = "crew.jsonc"')}),
        ("warning project-table", {**crew(), **table('type = "crew"', '»defintion = "crew.jsonc"')}),
        ("warning project-table", {**crew(), **table('type = »"crew"')}),
        ("error project-table", {**crew(), **table('type = "crew"', 'definition = »"../crew.jsonc"')}),
        ("error project-table", table('type = »"agent"')),
        ("error project-table", {**table('type = »"agent"'), "agent.yaml": AGENT, "src/bake_house/agent.py": ""}),
        ("error project-table", {**table('type = "agent"', 'definition = »"a.jsonc"'), "a.jsonc": "{}"}),
        ("error python-reference", {**table('type = »"agent"'), "src/bake_house/agent.py": "def agent(): ...\n"}),
        ("error unknown-key", {**table('type = "agent"'), "agent.yaml": f"{AGENT}»model: gpt-4o\n"}),
        (
            "error unknown-key",
            {
                **table('type = "crew"', 'definition = "b.json"'),
                "b.json": crew(crew='»"llm": "a"')["crew.jsonc"],
                "agents/baker.json": HEAD["agents/head.jsonc"],
            },
        ),
        ("warning old-release", {**table('type = »"agent"'), "agent.yaml": AGENT, **pinned("1.15.20")}),
        ("error old-release", {**crew(baker='"tools": [»"platform:gmail"]'), **pinned("1.15.20")}),
        ("error unknown-key", {**crew(crew='»"tool_failure_policy": "raise"'), **pinned("1.15.2")}),
        ("warning old-release", {**changed(crew(crew='"own": 1'), '{\n  "own', '»{\n  "own'), **pinned("1.9.0")}),
    ],
)
def test_project(verdict, files, expect):
    expect(verdict, files)


def test_crew_of_any_name_is_recognised_where_python_loads_it(expect, check):
    files = crew(crew='»"llm": "a"')
    files["bread.json"] = files.pop("crew.jsonc")
    assert not check({name: text.replace("»", "") for name, text in files.items()}).files
    expect("error unknown-key", {**files, "run.py": "from crewai.project import load_crew\nload_crew('bread.json')\n"})


def test_assigned_files_are_checked_and_listed(expect, cli):
    files = {
        "deflint.toml": '[[overrides]]\npaths = ["bots/*"]\ndialect = "crewai"\n',
        "bots/bo.json": crew(baker='»"own": 1')["agents/baker.jsonc"],
    }
    expect("error unknown-key", files)
    assert cli("agents").out.startswith("bots/bo.json:1: bo (crewai)")


@pytest.mark.parametrize(
    ("verdict", "files"),
    [
        ("error common/credential", crew(baker=f'"llm": {{"model": "gpt-4o", "api_key": »"{KEY}"}}')),
        ("warning common/model-id", crew(crew='"planning_llm": »"opnai/gpt-4o"')),
        (
            "warning common/unpinned-server",
            crew(baker='"settings": {"mcps": [{"command": "npx", "args": [»"files"]}]}'),
        ),
        (
            "warning common/placeholder-balance",
            changed(crew(crew='"inputs": {"flour": 1}'), "good bread", "»{flour bread"),
        ),
        (
            "warning common/hidden-characters",
            {**table('type = "agent"'), "agent.yaml": AGENT.replace("You ", "You »\u202e")},
        ),
    ],
)
def test_shared_rules_apply(verdict, files, expect):
    expect(verdict, files)


def test_comment_suppresses_in_jsonc(expect):
    expect("error unknown-key", crew(baker='"own": 1, // deflint: ignore[crewai/unknown-key]\n  »"other": 2'))


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()], ids=["plain", "windows"]
)
def test_fix_keeps_comments_and_layout(saved, cli, folder):
    good = crew(baker='/* café */ "tools": ["SerperDevTool"]', crew='"verbose": true /* loud */')
    bad = changed(changed(good, "SerperDevTool", "serper_dev_tool"), "verbose", "verbsoe")
    assert cli("check", "--fix", files={name: saved(text) for name, text in bad.items()}).status == 0
    assert {name: (folder / name).read_bytes().decode() for name in good} == {n: saved(t) for n, t in good.items()}


@pytest.mark.parametrize(
    ("verdict", "files", "named"),
    [
        ("error unknown-key", crew(baker='»"own": 1'), "crew.jsonc"),
        ("error unknown-key", crew(baker='»"own": 1', crew='"own": 1'), "agents/baker.jsonc"),
        ("error python-reference", {**CODE, **crew(bake='"callback": {"python": »"lib.gone"}')}, "lib.py"),
        ("error python-reference", {**CODE, **crew(baker='"tools": [»"custom:scale"]')}, "tools/scale.py"),
        ("error unknown-key", {**table('type = "agent"'), "agent.yaml": f"{AGENT}»own: 1\n"}, "agent.yaml"),
    ],
)
def test_naming_one_file_is_enough(verdict, files, named, expect):
    expect(verdict, files, named)


@pytest.mark.parametrize("flags", [["--hook"], ["--since", "HEAD"]], ids=["hook", "since"])
def test_deleting_an_agents_file_is_blamed(flags, cli, folder):
    write_files(folder, crew())
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Start"), ("rm", "-q", "agents/baker.jsonc")):
        git(*command)
    assert cli("check", "--format", "concise", *flags).out.startswith("crew.jsonc:2:14: error[crewai/missing-file]")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("crewai-crew", crew(bake='"output_json": {"python": "lib.Recipe"}')["crew.jsonc"]),
        ("crewai-agent", crew(baker='"settings": {"callbacks": [{"python": "lib.good"}]}')["agents/baker.jsonc"]),
    ],
)
def test_editor_schema_takes_references_and_refuses_unknown_keys(name, text, cli):
    schema, data = json.loads(cli("schema", name).out), json.loads(text)
    assert jsonschema_rs.is_valid(schema, data)
    assert not jsonschema_rs.is_valid(schema, {**data, "own": 1})


def test_examples():
    folders = ("crewai-json", "crewai-flow")
    assert places(deflint.check([REPOSITORY / "examples/clean" / name for name in folders])) == []
    found = places(deflint.check([REPOSITORY / "examples/faulty" / name for name in folders]))
    assert [place.partition(":")[2] for place in found] == [
        "14:14 warning crewai/expression",
        "23:40 error crewai/expression",
        "25:13 warning crewai/never-runs",
        "5:3 error crewai/unknown-key",
        "6:13 error crewai/unknown-name",
        "7:73 warning crewai/missing-input",
        "16:19 error crewai/unknown-name",
    ]


@pytest.mark.parametrize(
    ("kind", "schema", "added"),
    [
        ("crew", CREW_FILE, {"inputs"}),
        ("agents", AGENT_FILE, {"type", "settings"}),
        ("tasks", TASK, {"type", "condition"}),
    ],
)
def test_keys_are_those_of_the_package(kind, schema, added):
    later = {key for key, first in history.FIRST_RELEASE[kind].items() if Version(first) > Version(vendor.RELEASE)}
    assert {*schema.definition["properties"]} == {*vendor.KEYS[kind], *later, *added} - {*vendor.RUNTIME_KEYS[kind]}
