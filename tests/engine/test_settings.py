import json

import pytest

from support import AGENT, HOT_AGENT, git, write_files

LEAKY = HOT_AGENT.replace("  temperature", "  api_key: 4f9Qx7Lm2Zp8\n  temperature")
KEY, HOT = "agent.yaml:5:12 warning common/credential", "agent.yaml:6:16 error holodeck/invalid-value"


def test_rule_levels_by_id_outrank_those_by_prefix(lint):
    settings = '[rules]\n"holodeck/credential" = "error"\nholodeck = "off"\n'
    assert lint({"agent.yaml": LEAKY, "deflint.toml": settings}) == [KEY.replace("warning", "error")]


def test_settings_in_pyproject_with_a_bom_and_crlf(lint):
    settings = '\ufeff[tool.deflint.rules]\r\n"holodeck/invalid-value" = "note"'
    assert lint({"agent.yaml": LEAKY, "pyproject.toml": settings}) == [KEY, HOT.replace("error", "note")]


def test_nearest_settings_win_whether_the_file_or_a_folder_is_named(lint):
    files = {"a/agent.yaml": HOT_AGENT, "b/agent.yaml": HOT_AGENT, "b/deflint.toml": "", "a/pyproject.toml": "[project"}
    files["deflint.toml"] = '[rules]\nholodeck = "off"\n'
    assert lint(files) == lint({}, "a/agent.yaml", "b/agent.yaml") == ["b/agent.yaml:5:16 error holodeck/invalid-value"]


def test_settings_above_the_repository_are_not_read(lint, folder):
    write_files(folder.parent, {"deflint.toml": '[rules]\nholodeck = "off"\n'})
    assert lint({"agent.yaml": LEAKY}) == []
    git("init", "-q")
    assert lint({}) == [KEY, HOT]


def test_config_option_replaces_the_nearest_settings(lint):
    files = {"agent.yaml": LEAKY, "deflint.toml": "broken", "ci.toml": '[rules]\n"holodeck/credential" = "off"\n'}
    assert lint(files, config="ci.toml") == [HOT]


def test_overrides_assign_dialects_rules_and_options(lint):
    settings = """
    [[overrides]]
    paths = ["bots/*.conf"]
    dialect = "holodeck"
    rules = { "holodeck/missing-key" = "warning" }
    holodeck = { target = "0.7" }
    """
    files = {"bots/a.conf": "name: a\ninstructions: {inline: x}\n", "b.conf": "name: a\n", "deflint.toml": settings}
    assert lint(files) == ["bots/a.conf:1:1 warning holodeck/missing-key"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"select": ["holodeck/cred"]}, [KEY]),
        ({"ignore": ["holodeck/credential"]}, [HOT]),
        ({"select": ["holodeck"], "ignore": ["holodeck/invalid-value"]}, [KEY]),
        ({"select": ["holodeck/credential"], "ignore": ["holodeck"]}, [KEY]),
        ({"select": ["holodeck/credential"], "ignore": ["holodeck/credential"]}, []),
    ],
)
def test_select_and_ignore(lint, options, expected):
    assert lint({"agent.yaml": LEAKY}, **options) == expected


def test_selecting_a_rule_by_id_turns_it_back_on(lint):
    assert lint(
        {"agent.yaml": LEAKY, "deflint.toml": '[rules]\nholodeck = "off"\n'}, select=["holodeck/credential"]
    ) == [KEY]


@pytest.mark.parametrize(("level", "status"), [("error", 0), ("warning", 1), ("note", 1), ("never", 0)])
def test_fail_on(cli, level, status):
    assert (
        cli("check", "--fail-on", level, "--ignore", "holodeck/invalid-value", files={"agent.yaml": LEAKY}).status
        == status
    )


def test_target_option_outranks_the_settings(cli):
    files = {"agent.yaml": "name: a\ninherit_global: true\n", "deflint.toml": '[holodeck]\ntarget = "0.7"\n'}
    assert cli("check", files=files).status == 1
    assert cli("check", "--target", "holodeck=contract-1.0").status == 0


def test_unrecognised_file_points_to_the_dialect_option_which_then_works(cli):
    run = cli("check", "--format", "json", "bot.yaml", files={"bot.yaml": "instructions: Be brief.\n"})
    assert (run.status, json.loads(run.out)["summary"]["files"]) == (0, 0)
    assert "bot.yaml" in run.err
    assert "--dialect" in run.err
    assert "bot.yaml:1:15: error[holodeck/wrong-type]" in cli("check", "--dialect", "holodeck", "bot.yaml").out


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("exclud = []\n", 'deflint.toml:1:1: unknown key "exclud"; did you mean "exclude"?'),
        ('exclude = "a"\n', 'deflint.toml:1:11: "exclude" must be a list'),
        ('exclude = ["a\\\\"]\n', "deflint.toml:1:12: "),
        ("[rules\n", "deflint.toml:1:6: invalid TOML"),
        (
            '[rules]\n"holodeck/provder" = "off"\n',
            'deflint.toml:2:1: no rule matches "holodeck/provder"; did you mean "holodeck/provider"?',
        ),
        ('[rules]\nholodeck = "warn"\n', 'did you mean "warning"?'),
        ("[holodeck]\ntarget = 0.7\n", 'deflint.toml:2:10: "target" must be'),
        ('[[overrides]]\ndialect = "holodeck"\n', 'missing required key "paths"'),
        ("[tool.deflint]\n", "belongs in pyproject.toml"),
        (b"\xff\xfe", "save it as UTF-8"),
    ],
)
def test_bad_settings_exit_2_with_the_place(cli, settings, words):
    run = cli("check", files={"agent.yaml": AGENT, "deflint.toml": settings})
    assert (run.status, run.out) == (2, "")
    assert words in run.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "nowhere.yaml"], "nowhere.yaml: no such file or folder"),
        (["check", ""], "no such file"),
        (["check", "--select", "provider-x"], "no rule matches"),
        (["check", "--dialect", "holodek"], 'did you mean "holodeck"?'),
        (["check", "--target", "holodeck"], "DIALECT=VERSION"),
        (["check", "--target", "holodeck=2"], '"contract-1.0"'),
        (["check", "--config", "nowhere.toml"], "no such settings file"),
        (["check", "--report", "pdf:x"], "FORMAT:FILE"),
        (["check", "-"], "--stdin-filename"),
        (["check", "--unsafe-fixes"], "--fix"),
        (["check", "--nonsense"], "--nonsense"),
        (["explain", "holodeck/provder"], 'did you mean "holodeck/provider"?'),
        (["agent.yaml"], "deflint check agent.yaml"),
    ],
)
def test_bad_usage_exits_2(cli, arguments, words):
    run = cli(*arguments, files={"agent.yaml": AGENT})
    assert (run.status, run.out) == (2, "")
    assert words in run.err


def test_rules_and_explain(cli):
    listed = json.loads(cli("rules", "holodeck/", "--format", "json").out)
    assert {"id": "holodeck/provider", "level": "error"}.items() <= next(
        r for r in listed if r["id"] == "holodeck/provider"
    ).items()
    explained = cli("explain", "holodeck/provider").out
    assert explained.index("provider: azure-openai") < explained.index("provider: azure_openai")


def test_a_bug_exits_3_names_file_and_rule_and_spares_the_rest(cli, monkeypatch):
    from deflint_rules.holodeck.rules import values

    monkeypatch.delenv("DEFLINT_TRACEBACK")
    monkeypatch.setattr(values, "as_int", lambda value: 1 / 0)
    run = cli("check", files={"a/agent.yaml": AGENT + "execution: {llm_timeout: 5}\n", "b/agent.yaml": HOT_AGENT})
    assert run.status == 3
    assert "holodeck/suspicious-value on a/agent.yaml: ZeroDivisionError" in run.err
    assert "b/agent.yaml:5:16: error[holodeck/invalid-value]" in run.out


TYPOS = {
    "agent.yaml": AGENT + "descripton: x\n",
    "root_agent.yaml": "name: a\nmodel: gemini-2.5-flash\ninstruction: Help.\ndescripton: x\n",
}
ADK_TYPO, HOLODECK_TYPO = "root_agent.yaml:4:1 error adk/unknown-key", "agent.yaml:7:1 error holodeck/unknown-key"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"select": ["*/unknown-key"]}, [HOLODECK_TYPO, ADK_TYPO]),
        ({"select": ["*/unknown-*"], "ignore": ["adk/unknown-key"]}, [HOLODECK_TYPO]),
        ({"select": ["*/unknown-key"], "ignore": ["holodeck"]}, [HOLODECK_TYPO, ADK_TYPO]),
        ({"select": ["adk/unknown-key"], "ignore": ["*/unknown-key"]}, [ADK_TYPO]),
        ({"ignore": ["*/unknown-key"]}, []),
    ],
)
def test_a_star_names_one_rule_in_every_dialect(lint, options, expected):
    assert lint(TYPOS, **options) == expected


def test_a_star_works_in_settings_and_comments(lint):
    settings = '[rules]\n"adk/unknown-key" = "note"\n"*/unknown-key" = "warning"\nholodeck = "off"\n'
    expected = [HOLODECK_TYPO.replace("error", "warning"), ADK_TYPO.replace("error", "note")]
    assert lint({**TYPOS, "deflint.toml": settings}) == expected
    assert lint({"agent.yaml": AGENT + "descripton: x  # deflint: ignore[*/unknown-key]\n"}) == expected[1:]


def test_a_misspelt_name_after_a_star_gets_a_guess(cli):
    run = cli("check", "--select", "*/unknwn-key")
    assert run.status == 2
    assert 'did you mean "*/unknown-key"?' in run.err
