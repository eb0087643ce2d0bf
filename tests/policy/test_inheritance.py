"""A policy reaches every file below it, whatever settings lie between."""

import tomllib

import pytest

from support import AGENT, git, write_files

POLICY = '[policy]\nmodels = ["anthropic/*"]\n'
BREACH = ["team/agent.yaml:4:9 error policy/model"]


@pytest.mark.parametrize("paths", [(), ("team/agent.yaml",)])
@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        (POLICY, "", BREACH),
        (POLICY, "[policy]\nhosts = []\n", BREACH),
        (POLICY, 'extend = "../base.toml"\n', BREACH),
        (POLICY, '[policy]\nmodels = ["openai/*"]\n', []),
        ('[[overrides]]\npaths = ["team/*.yaml"]\npolicy = { models = [] }\n', "", BREACH),
        (POLICY + '[rules]\npolicy = "note"\n', "", [BREACH[0].replace("error", "note")]),
        (POLICY + '[rules]\npolicy = "off"\n', '[rules]\n"policy/model" = "error"\n', BREACH),
    ],
)
def test_nested_settings_inherit_it_key_by_key(lint, outer, inner, expected, paths):
    files = {"deflint.toml": outer, "base.toml": "", "team/deflint.toml": inner, "team/agent.yaml": AGENT}
    assert lint(files, *paths, select=["policy"]) == expected


@pytest.mark.parametrize("own", [{}, {"team/deflint.toml": ""}])
def test_a_submodule_inherits_it_but_another_checkout_does_not(check, folder, own):
    def rules(*paths):
        return [finding.rule for finding in check({}, *paths, select=["policy"]).findings]

    write_files(folder, {"deflint.toml": POLICY, "team/agent.yaml": AGENT, "clone/agent.yaml": AGENT, **own})
    for checkout in (".", "team", "clone"):
        git("init", "-q", checkout)
    git("add", ".", cwd="team")
    git("commit", "-qm", "Start", cwd="team")
    git("submodule", "add", "./team", "team")
    assert (rules(), rules("team/agent.yaml"), rules("clone")) == (["policy/model"], ["policy/model"], [])


def test_settings_in_both_files_of_a_folder_are_refused(cli):
    files = {"pyproject.toml": POLICY.replace("[p", "[tool.deflint.p"), "deflint.toml": "", "agent.yaml": AGENT}
    run = cli("check", files=files)
    assert (run.status, "deflint.toml and pyproject.toml both hold settings" in run.err) == (2, True)
    assert "policy/model" in cli("check", files={"deflint.toml": 'extend = "pyproject.toml"\n'}).out
    assert cli("check", files={"deflint.toml": "", "pyproject.toml": "# deflint\n[project]\n"}).status == 0


def test_replacements_merge_and_settings_shows_what_is_inherited(cli):
    outer = 'policy = { tools = ["*"], replace = { "a/b" = "a/c", "a/d" = "a/e" } }\nrules = { adk = "off" }\n'
    files = {"deflint.toml": outer, "team/deflint.toml": '[policy.replace]\n"a/d" = "a/f"\n'}
    shown = cli("settings", "team", files=files).out
    assert tomllib.loads(shown) == {"policy": {"tools": ["*"], "replace": {"a/b": "a/c", "a/d": "a/f"}}}
    assert '"a/b" = "a/c"  # deflint.toml\n"a/d" = "a/f"  # team/deflint.toml' in shown
