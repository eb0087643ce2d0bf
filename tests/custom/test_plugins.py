"""`plugins` in the settings."""

import json
import sys
from functools import partial

import pytest

from deflint.config.catalog import Catalog
from support import AGENT, HOT_AGENT, places, write_files

SETTINGS = 'plugins = ["acme.py"]\n'
RULE = '''from deflint.api import *

@rule("acme/name", WARNING, on=Definition)
def name(definition):
    """The name lacks our prefix.

    Billing goes by it.
    """
    if (definition.dialect, definition.kind) == ("holodeck", "agent"):
        yield Problem(definition.node["name"], "no prefix")
'''
DIALECT = '''from deflint.api import *

class Bot(Definition):
    dialect, kind = "bots", "agent"

class Bots(Dialect):
    name, title, suffixes = "bots", "Bots", (".bot",)
    options = {"target": {"enum": ["1", "2"]}}

    def recognise(self, file):
        return True

    def load(self, file):
        return [Bot(file.read(TOML).root)]

    def rules(self):
        @rule("bots/old", ERROR, on=Bot)
        def old(bot):
            """Version 2 has no mode."""
            if bot.file.options("bots").get("target") == "2":
                yield Problem(bot.node["mode"], "gone")

        return [old]

    def schemas(self):
        return {"bots": {"type": "object"}}

DIALECT = Bots()
'''
FOUND = ["agent.yaml:1:7 warning acme/name"]
WITH_RULE = {"deflint.toml": SETTINGS, "acme.py": RULE, "agent.yaml": AGENT}
WITH_DIALECT = {"deflint.toml": SETTINGS + '[bots]\ntarget = "2"\n', "acme.py": DIALECT, "a.bot": "mode = 1\n"}


@pytest.fixture
def check(check):
    return partial(check, plugins=True)


@pytest.fixture
def cli(cli):
    return lambda command, *arguments, **files: cli(command, "--plugins", *arguments, **files)


@pytest.fixture(autouse=True)
def forget_modules():
    yield
    for name in [name for name in sys.modules if name.startswith("acme")]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("acme", {"acme.py": RULE}),
        ("tools/rules.py", {"tools/rules.py": "from acme_shared import *", "tools/acme_shared.py": RULE}),
        ("acme", {"acme/__init__.py": "from .naming import name", "acme/naming.py": RULE}),
        ("acme.rules", {"acme/rules.py": "from .naming import name", "acme/naming.py": RULE}),
        ("acme.py", {"acme.py": "\ufeff" + RULE.replace("\n", "\r\n")}),
    ],
)
def test_files_modules_and_packages_load(lint, name, files):
    path = list(sys.path)
    assert lint({"deflint.toml": f'plugins = ["{name}"]', "agent.yaml": AGENT, **files}) == FOUND
    assert sys.path == path


def test_installed_module_loads(lint, tmp_path, monkeypatch):
    write_files(tmp_path, {"site/acme.py": RULE})
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert lint({"pyproject.toml": '[tool.deflint]\nplugins = ["acme"]', "agent.yaml": AGENT}) == FOUND


def test_rule_can_join_one_of_our_dialects(lint):
    files = {**WITH_RULE, "acme.py": RULE.replace("acme/name", "holodeck/acme")}
    assert lint(files, select=["holodeck"]) == ["agent.yaml:1:7 warning holodeck/acme"]
    assert lint({}, ignore=["holodeck"]) == []


def test_each_folder_has_its_own_plugins_and_an_edit_counts(lint):
    files = {
        f"{folder}/{name}": text.replace("acme/", f"{folder}/") for folder in "ab" for name, text in WITH_RULE.items()
    }
    assert lint({**files, "c/agent.yaml": AGENT}) == [
        "a/agent.yaml:1:7 warning a/name",
        "b/agent.yaml:1:7 warning b/name",
    ]
    assert lint({"a/acme.py": RULE}, "a") == ["a/agent.yaml:1:7 warning acme/name"]


def test_two_packages_of_one_name_are_not_mixed_up(cli):
    files = {"deflint.toml": 'plugins = ["acme"]', "acme/__init__.py": RULE, "agent.yaml": AGENT}
    outcome = cli("check", files={f"{folder}/{name}": text for folder in "ab" for name, text in files.items()})
    assert outcome.status == 2
    assert 'b/deflint.toml:1:12: the plug-in "acme" is hidden by another module' in outcome.err


def test_rule_is_listed_explained_and_described_in_sarif(cli, lint):
    files = {**WITH_RULE, "acme.py": RULE + 'print("loaded")\n'}
    outcome = cli("check", "--format", "sarif", files=files)
    (described,) = json.loads(outcome.out)["runs"][0]["tool"]["driver"]["rules"]
    assert (described["id"], described["fullDescription"]["text"]) == ("acme/name", "Billing goes by it.")
    assert outcome.err == "loaded\n"
    assert cli("explain", "acme/name").out.startswith(
        "acme/name (warning)\n\nThe name lacks our prefix.\n\nBilling goes by it.\n"
    )
    assert cli("rules", "acme").out.split()[:2] == ["acme/name", "warning"]
    assert lint({"deflint.toml": SETTINGS + '[rules]\nacme = "error"'}) == ["agent.yaml:1:7 error acme/name"]
    assert lint({"agent.yaml": "# deflint: ignore[acme/name]\n" + AGENT}) == []


def test_dialect_takes_options_targets_and_team_rules(cli, lint):
    assert lint(WITH_DIALECT) == ["a.bot:1:8 error bots/old"]
    assert lint({}, targets={"bots": "1"}) == []
    assert cli("files").out == "a.bot\tbots\tagent\n"
    assert json.loads(cli("schema", "bots").out)["type"] == "object"
    assert "bots" in json.loads(cli("schema", "settings").out)["properties"]
    team = SETTINGS + '[[schemas]]\nname = "x"\nschema = "x.json"\ndialect = "bots"\n'
    assert lint({"deflint.toml": team, "x.json": '{"required": ["owner"]}'}) == ["a.bot:1:1 error team/x"]
    refused = cli("check", files={"deflint.toml": SETTINGS + '[bots]\ntraget = "2"\n'})
    assert refused.status == 2
    assert 'deflint.toml:3:1: unknown key "traget" in "bots"; did you mean "target"?' in refused.err


def test_no_plugins_runs_nothing_and_tolerates_their_names(cli, folder):
    files = {
        "deflint.toml": SETTINGS
        + '[bots]\ntarget = "2"\n[rules]\n"acme/name" = "error"\n[[overrides]]\npaths = ["*.bot"]\ndialect = "bots"\n'
        + '[[schemas]]\nname = "x"\nschema = "x.json"\ndialect = "bots"\n',
        "acme.py": 'open("ran", "w").close()',
        "x.json": '{"required": ["owner"]}',
        "a.bot": "mode = 1\n",
        "agent.yaml": "# deflint: ignore[acme/name]\n" + HOT_AGENT,
    }
    outcome = cli("check", "--no-plugins", "--format", "json", files=files)
    assert [(f["rule"], f["line"], f["column"]) for f in json.loads(outcome.out)["findings"]] == [
        ("holodeck/invalid-value", 6, 16)
    ]
    for command in ("files", "rules", "schema"):
        assert cli(command, "--no-plugins").status == 0
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (None, "does not exist"),
        ("\ndef (", "cannot be loaded: acme.py:2: SyntaxError: invalid syntax"),
        ("\n\nimport acme_absent", "cannot be loaded: acme.py:3: ModuleNotFoundError: No module named 'acme_absent'"),
        ("raise SystemExit(0)", "cannot be loaded: acme.py:1: SystemExit: 0"),
        ("", "defines no rule and no DIALECT"),
        (RULE.replace("acme/name", "name"), 'has a rule id that is not of the form "prefix/name"'),
        (RULE.replace("acme/name", "team/name"), 'defines "team/name", but that prefix is reserved'),
        (RULE.replace("WARNING", '"warning"'), 'must give "acme/name" the level ERROR'),
        (RULE.replace("on=Definition", 'on="holodeck"'), 'must give "acme/name" Definition'),
        (DIALECT.replace("Bots()", "Bots"), "must set DIALECT to an instance"),
        (DIALECT.replace('(".bot",)', '(".bot")'), 'must give its dialect a tuple as "suffixes"'),
        (DIALECT.replace("[old]", "[new]"), "cannot be loaded: acme.py:23: NameError"),
    ],
    ids=lambda value: (value or "")[:30],
)
def test_broken_plugin_is_bad_settings(cli, code, expected):
    outcome = cli("check", files={"deflint.toml": SETTINGS, **({} if code is None else {"acme.py": code})})
    assert (outcome.status, outcome.out) == (2, "")
    assert f'deflint.toml:1:12: the plug-in "acme.py" {expected}' in outcome.err


@pytest.mark.parametrize("body", ["yield 1 / 0", 'yield "no problem"'])
def test_rule_that_raises_is_named_and_the_others_run(cli, monkeypatch, body):
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    outcome = cli("check", files={**WITH_RULE, "acme.py": f"{RULE}    {body}\n", "agent.yaml": HOT_AGENT})
    assert outcome.status == 3
    assert "agent.yaml:5:16" in outcome.out
    assert "internal error in acme/name on agent.yaml" in outcome.err


def test_two_plugins_cannot_share_a_rule_id(cli):
    run = cli("check", files={"deflint.toml": 'plugins = ["a.py", "b.py"]\n', "a.py": RULE, "b.py": RULE})
    assert (run.status, 'defines "acme/name", which already exists' in run.err) == (2, True)


def test_plugin_keeps_a_rule_id_that_deflint_has_too(check):
    plugin = RULE.replace("acme/name", "holodeck/invalid-value")
    result = check({"deflint.toml": SETTINGS, "acme.py": plugin, "agent.yaml": HOT_AGENT})
    assert places(result) == ["agent.yaml:1:7 warning holodeck/invalid-value"]
    assert result.notices == ['a plug-in defines "holodeck/invalid-value", so deflint\'s own is off']


@pytest.mark.parametrize("name", [*Catalog().dialects, "common", "policy", "team", "rules", "extend", "paths"])
def test_a_dialect_with_a_name_of_deflints_is_told_to_change_it(cli, name):
    run = cli("check", files={"deflint.toml": SETTINGS, "acme.py": DIALECT.replace("bots", name)})
    assert (run.status, f'the dialect "{name}", but that name is taken; rename the dialect' in run.err) == (2, True)


@pytest.mark.parametrize("rule", ["caxton/semver", "dify/syntax", "langgraph/unknown-key"])
def test_every_built_in_dialect_is_asked_before_a_plugins(check, rule):
    plugin = DIALECT.replace('(".bot",)', '(".toml", ".yml", ".yaml", ".json")').replace(
        "True", 'file.name != "deflint.toml"'
    )
    files = {"deflint.toml": SETTINGS, "acme.py": plugin, **Catalog().find(rule).bad}
    assert rule in [finding.rule for finding in check(files).findings]


def test_opt_in_rule_runs_only_when_named_in_full(lint):
    found = ["agent.yaml:1:7 warning acme/name"]
    plugin = RULE.replace("on=Definition", "on=Definition, opt_in=True")
    assert lint({"deflint.toml": SETTINGS, "acme.py": plugin, "agent.yaml": AGENT}) == []
    assert (lint({}, select=["acme"]), lint({}, select=["acme/name"])) == ([], found)
    assert lint({"deflint.toml": SETTINGS + '[rules]\nacme = "error"\n'}) == []
    assert lint({"deflint.toml": SETTINGS + '[rules]\n"acme/name" = "warning"\n'}) == found
