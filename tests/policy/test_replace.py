"""`[policy.replace]`, and the list of tools."""

import pytest

from deflint_rules.adk.rules import examples as adk
from support import AGENT, places

NAMED = "model:\n  provider: openai\n  name: gpt-4x\n"
TO_CLAUDE = '"gpt-4x" = "claude-haiku-4-5"'


def replacing(entries):
    return {"deflint.toml": f"[policy.replace]\n{entries}\n"}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize(
    ("entries", "before", "after"),
    [
        ('"openai/gpt-4x" = "openai/gpt-5.5"', NAMED, NAMED.replace("4x", "5.5")),
        ('"gpt-4*" = "gpt-5"\n"gpt-5" = "gpt-5.5"', NAMED, NAMED.replace("4x", "5.5")),
        ('"gpt-*" = "gpt-5.5"', NAMED, NAMED.replace("4x", "5.5")),
        ('"gpt-4x" = "tuned-1"', NAMED, NAMED.replace("gpt-4x", "tuned-1")),
        ('"gpt-4x" = "gpt-5"\n"gpt-5" = "gpt-4x"', NAMED, NAMED),
        ('"gpt-4x-mini" = "gpt-5.5"', NAMED, NAMED),
        (
            TO_CLAUDE,
            "model: {name: 'gpt-4x', provider: \"openai\"}  # café, gpt-4x\n",
            "model: {name: 'claude-haiku-4-5', provider: \"anthropic\"}  # café, gpt-4x\n",
        ),
    ],
)
def test_fix_changes_the_name_and_nothing_else(entries, before, after, saved, cli, folder):
    run = cli("check", "--fix", files={**replacing(entries), "agent.yaml": saved(AGENT.replace(NAMED, before))})
    assert run.status == 0
    assert (folder / "agent.yaml").read_bytes() == saved(AGENT.replace(NAMED, after)).encode()


@pytest.mark.parametrize(
    ("entries", "files", "place", "help"),
    [
        (
            TO_CLAUDE,
            {"agent.yaml": AGENT.replace(NAMED, NAMED + "  api_key: ${KEY}\n")},
            "agent.yaml:4:9",
            'write "claude-haiku-4-5", and make "anthropic" the provider, with its key and address',
        ),
        (
            '"gpt-4x" = "groq/qwen"',
            {"agent.yaml": AGENT},
            "agent.yaml:4:9",
            'write "qwen", and make "groq" the provider, with its key and address',
        ),
        (
            TO_CLAUDE,
            {
                "agent.yaml": AGENT.replace("  name: gpt-4x\n", ""),
                "config.yaml": "providers:\n  openai: {provider: openai, name: gpt-4x}\n",
            },
            "config.yaml:2:36",
            'write "claude-haiku-4-5", and "anthropic" as the provider',
        ),
    ],
)
def test_message_says_what_to_write_where_it_cannot_be_done_in_place(entries, files, place, help, check):
    result = check({**replacing(entries), **files})
    assert places(result) == [f"{place} error policy/model"]
    assert (result.findings[0].help, result.findings[0].repair) == (help, None)


def test_model_that_is_both_refused_and_replaced_is_reported_once_with_the_fix(check):
    settings = f'[policy]\nmodels = ["anthropic/*"]\n[policy.replace]\n{TO_CLAUDE}\n'
    (finding,) = check({"deflint.toml": settings, "agent.yaml": AGENT}).findings
    assert finding.repair.title == 'Move to "anthropic/claude-haiku-4-5"'


SHELL = "tools:\n  - {name: Shell, type: function, description: Runs., file: t.py, function: run}\n"


@pytest.mark.parametrize(
    ("tools", "files", "found"),
    [
        ('"*", "!shell"', {"agent.yaml": AGENT + SHELL}, ["agent.yaml:8:12 error policy/tool"]),
        ('"!shell", "*"', {"agent.yaml": AGENT + SHELL}, []),
        (
            '"search"',
            {"agent.yaml": AGENT + SHELL.replace("Shell", "${T}")},
            ["agent.yaml:8:12 warning policy/unverifiable"],
        ),
        (
            '"*", "!run"',
            adk.agent("tools: [{name: desk.tools.run}]\n"),
            ["shop/root_agent.yaml:3:16 error policy/tool"],
        ),
        ('"desk.*"', adk.agent("tools: [{name: desk.tools.run}]\n"), []),
        (
            "",
            {"a.toml": 'name = "a"\ncapabilities = ["b"]\ntools = ["c"]\nsystem_prompt = "Go."\n'},
            ["a.toml:3:10 error policy/tool"],
        ),
    ],
)
def test_tools(tools, files, found, lint):
    assert lint({"deflint.toml": f"[policy]\ntools = [{tools}]\n", **files}, select=["policy"]) == found


@pytest.mark.parametrize(
    ("models", "help"),
    [
        ('"openai/*", "!gpt-4x"', 'use another, or have "!gpt-4x" taken out of "models" under [policy]'),
        ('"google/*", "!gemini-1*"', 'use one that matches "google/*", or have it added to "models" under [policy]'),
        ('"!gemini-1*"', 'to allow all but the exceptions, start "models" under [policy] with "*"'),
    ],
)
def test_help_for_a_list_with_exceptions(models, help, check):
    assert [
        f.help for f in check({"deflint.toml": f"[policy]\nmodels = [{models}]\n", "agent.yaml": AGENT}).findings
    ] == [help]
