"""`deflint.check`, and the names that are public."""

import json
import typing
from pathlib import Path

import pytest

import deflint
import deflint.api
from support import AGENT, HOT_AGENT, places, write_files

HOT = ["agent.yaml:5:16 error holodeck/invalid-value"]


@pytest.fixture(autouse=True)
def project(folder):
    write_files(folder, {"agent.yaml": HOT_AGENT, "clean/agent.yaml": AGENT, "notes.txt": "name: x\n"})


@pytest.mark.parametrize("paths", [".", "agent.yaml", Path("agent.yaml"), ["clean", Path("agent.yaml")]])
def test_paths_come_in_any_form(paths, capsys):
    assert places(deflint.check(paths)) == HOT
    assert capsys.readouterr() == ("", "")


def test_generator_of_paths_may_be_empty():
    assert places(deflint.check(Path().glob("*.yaml"))) == HOT
    nothing = deflint.check(Path().glob("*.toml"))
    assert (nothing.findings, nothing.files) == ([], [])


def test_result_agrees_with_the_command(cli):
    (finding,), (reported,) = deflint.check().findings, json.loads(cli("check", "--format", "json").out)["findings"]
    assert {
        key: getattr(finding.location, key) for key in ("file", "line", "column", "end_column")
    }.items() <= reported.items()
    assert (finding.rule, finding.level, finding.message) == (reported["rule"], reported["level"], reported["message"])


def test_options_take_effect(folder):
    write_files(folder, {"other.toml": '[rules]\nholodeck = "note"\n'})
    assert (
        places(deflint.check(ignore=["holodeck/invalid-value"]))
        == places(deflint.check(select=["holodeck/syntax"]))
        == []
    )
    lowered = deflint.check("agent.yaml", config=Path("other.toml"))
    assert (lowered.reaches(deflint.Level.NOTE), lowered.reaches(deflint.Level.WARNING)) == (True, False)
    assert deflint.check("notes.txt").unrecognised == [str(folder / "notes.txt")]
    assert [file.dialect for file in deflint.check("notes.txt", dialect="holodeck").files] == ["holodeck"]


def test_one_selector_may_be_a_plain_string():
    assert places(deflint.check(select="holodeck/invalid-value")) == HOT


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paths": "none.yaml"}, "none.yaml: no such file"),
        ({"select": ["holodeck/provder"]}, 'did you mean "holodeck/provider"'),
        ({"dialect": "x"}, 'unknown dialect "x"'),
        ({"targets": {"holodeck": "9"}}, 'not "9"'),
        ({"config": "none.toml"}, "no such settings file"),
    ],
)
def test_bad_usage_raises(options, message):
    with pytest.raises(deflint.UsageError, match=message):
        deflint.check(**options)


@pytest.mark.parametrize("module", [deflint, deflint.api])
def test_every_public_name_exists(module):
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_entry_is_typed():
    assert typing.get_type_hints(deflint.check)["return"] is deflint.Result
    assert Path(deflint.__file__).with_name("py.typed").exists()
