"""Settings that build on others, and `deflint settings`."""

import tomllib

import pytest

from support import AGENT, HOT_AGENT, git

UP = 'extend = "../deflint.toml"\n'
POLICY = '[policy]\nmodels = ["openai/*"]\n'
TYPO = HOT_AGENT + "descripton: x\n"
PLUGIN = """
from deflint.api import WARNING, Definition, Problem, rule

@rule("acme/always", WARNING, on=Definition)
def always(definition):
    yield Problem(definition.node, "seen")
"""


def test_levels_merge_and_the_extending_file_outranks_its_base(lint):
    base = '[rules]\n"holodeck/invalid-value" = "note"\n"holodeck/unknown-key" = "note"\n'
    files = {"deflint.toml": base, "a/deflint.toml": UP + '[rules]\n"holodeck/unk" = "warning"\n', "a/agent.yaml": TYPO}
    expected = ["a/agent.yaml:5:16 note holodeck/invalid-value", "a/agent.yaml:8:1 warning holodeck/unknown-key"]
    assert lint(files) == lint({}, "a/agent.yaml") == expected


def test_a_base_keeps_its_patterns_schemas_and_plugins(lint):
    base = """
    plugins = ["acme.py"]
    overrides = [{ paths = ["a/hot/**"], rules = { holodeck = "off" } }]
    schemas = [{ name = "owned", schema = "owned.json", dialect = "holodeck", paths = ["a/hot/**"] }]
    """
    files = {"deflint.toml": base, "acme.py": PLUGIN, "owned.json": '{"required": ["author"]}'}
    files |= {"a/deflint.toml": UP + 'plugins = ["../acme.py"]\n', "a/hot/agent.yaml": HOT_AGENT}
    assert lint(files, plugins=True) == [
        "a/hot/agent.yaml:1:1 warning acme/always",
        "a/hot/agent.yaml:1:1 error team/owned",
    ]


def test_the_patterns_of_a_base_to_one_side_start_from_the_extending_file(lint):
    files = {"pyproject.toml": '[tool.deflint]\nextend = "ci/base.toml"\nexclude = ["!old/b.yaml"]\n'}
    files |= {"ci/base.toml": 'exclude = ["old/*.yaml"]\n', "old/a.yaml": HOT_AGENT, "old/b.yaml": HOT_AGENT}
    assert lint(files) == ["old/b.yaml:5:16 error holodeck/invalid-value"]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"deflint.toml": 'extend = "gone.toml"'}, 'deflint.toml:1:10: "gone.toml" is not a file'),
        ({"deflint.toml": 'extend = "b.toml"', "b.toml": 'extend = "deflint.toml"'}, "b.toml:1:10: "),
        ({"deflint.toml": 'extend = "p/pyproject.toml"', "p/pyproject.toml": ""}, "has no [tool.deflint]"),
        ({"deflint.toml": 'extend = "b.toml"', "b.toml": "exlude = []"}, "b.toml:1:1: "),
        ({"deflint.toml": 'extend = ["b.toml"]'}, 'deflint.toml:1:1: "extend" must be a string'),
        ({"deflint.toml": UP, "../deflint.toml": ""}, "outside the repository"),
    ],
)
def test_a_bad_base_is_refused_at_its_place(cli, files, complaint):
    git("init", "-q")
    run = cli("check", files=files)
    assert run.status == 2
    assert complaint in run.err


LAYERS = {
    "deflint.toml": 'exclude = ["old"]\nfail-on-empty = true\nrules = { "adk/unknown-key" = "note", caxton = "off" }\n'
    + POLICY,
    "a/deflint.toml": UP
    + 'exclude = ["été"]\nrules = { adk = "off" }\npolicy = { hosts = [] }\n'
    + 'overrides = [{ paths = ["lab.yaml"], policy = { models = ["*"] } }]\n',
    "a/lab.yaml": AGENT,
}


def test_settings_names_the_file_of_each_value(cli):
    assert cli("settings", "a/lab.yaml", files=LAYERS).out.splitlines() == [
        "# From a/deflint.toml, which extends deflint.toml",
        "fail-on-empty = true  # deflint.toml",
        "exclude = [",
        '  "old",  # deflint.toml',
        '  "été",  # a/deflint.toml',
        "]",
        "",
        "[rules]",
        'caxton = "off"  # deflint.toml',
        'adk = "off"  # a/deflint.toml',
        "",
        "[policy]",
        'models = ["*"]  # a/deflint.toml',
        "hosts = []  # a/deflint.toml",
    ]


def test_settings_of_a_folder_lists_its_overrides(cli):
    shown = tomllib.loads(cli("settings", "a", files=LAYERS).out)
    assert shown["policy"] == {"models": ["openai/*"], "hosts": []}
    assert shown["overrides"] == [{"paths": ["lab.yaml"], "policy": {"models": ["*"]}}]


def test_settings_without_extend_keeps_only_the_outer_exclude_and_policy(cli):
    run = cli("settings", "a", files={**LAYERS, "a/deflint.toml": ""})
    assert tomllib.loads(run.out) == {"exclude": ["old"], "policy": {"models": ["openai/*"]}}


def test_settings_says_when_there_are_none(cli):
    assert cli("settings").out == "# No settings file applies, so the defaults hold.\n"
    assert cli("settings", "gone").status == 2
