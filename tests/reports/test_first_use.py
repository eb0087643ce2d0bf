"""What a newcomer types first: explain, --help, and the options that they know from ruff."""

import json
import re

import pytest

from deflint.cli import _commands
from deflint.config.catalog import Catalog
from support import AGENT, HOT_AGENT

TYPO = AGENT + "descripton: Helps.\n"


def test_explain_takes_a_short_name_and_prefers_the_dialect_in_use(cli):
    assert cli("explain", "semver").out == cli("explain", "caxton/semver").out
    assert cli("explain", "template-balance").out.startswith("common/template-balance")
    shown = cli("explain", "unknown-key", files={"a/agent.yaml": AGENT}).out
    assert shown.startswith("holodeck/unknown-key (error")
    assert "crewai/unknown-key" in shown.partition("The same name")[2]
    assert 'did you mean "*/unknown-key"?' in cli("explain", "unkown-key").err


@pytest.mark.parametrize("rule", ["holodeck/unknown-key", "caxton/semver", "objectstack/unknown-key", "policy/model"])
def test_explain_marks_the_fault_and_its_comment_suppresses_it(cli, lint, rule):
    shown, files = cli("explain", rule).out, dict(Catalog().find(rule).bad)
    ((line, indent),) = re.findall(r"(?m)^    (.*)\n    ( *)\^+ ", shown)
    (before,) = lint(files, select=[rule])
    name, number, column = before.split()[0].split(":")
    assert (files[name].splitlines()[int(number) - 1], len(indent) + 1) == (line, int(column))
    comment = re.search(r"(?m)^    (\S+ deflint: ignore.*)", shown)[1]
    assert lint({name: files[name].replace(line, f"{comment}\n{line}")}, select=[rule]) == []


def test_explain_offers_no_comment_for_a_file_that_takes_none(cli):
    shown = cli("explain", "langgraph/unknown-key").out
    assert ("deflint: ignore" in shown, '"langgraph/unknown-key" = "off"' in shown) == (False, True)


@pytest.mark.parametrize("command", ["explain semver", "check"])
def test_color_outranks_the_environment_before_or_after_the_command(cli, monkeypatch, command):
    monkeypatch.setenv("NO_COLOR", "1")
    for line in (f"{command} --color always", f"--color=always {command}"):
        assert "\x1b[" in cli(*line.split(), files={"agent.yaml": HOT_AGENT}).out
    monkeypatch.delenv("NO_COLOR")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert ["\x1b[" in cli(*command.split(), f"--color={when}").out for when in ("never", "auto")] == [False, True]


def test_help_cuts_nothing_short_and_hides_the_flags_of_hooks(cli):
    shown = cli("--help").out
    assert not re.search(r"(?m)\.\.\.$", shown.partition("Commands:")[2])
    assert all(f"\n  {name} " in shown for name in _commands())
    assert not re.search("--hook|--appended-names|--quiet-unrecognised", cli("check", "--help").out)


@pytest.mark.parametrize("form", ["text", "concise", "github"])
def test_quiet_prints_findings_and_nothing_else(cli, form):
    run = cli("check", "-q", "--format", form, "agent.yaml", "a.txt", files={"agent.yaml": TYPO, "a.txt": ""})
    assert (run.status, "descripton" in run.out, "Checked" in run.out, run.err) == (1, True, False, "")
    assert vars(cli("check", "-q", "--format", form, "--fix")) == {"status": 0, "out": "", "err": ""}
    assert "no such file" in cli("check", "-q", "gone").err


@pytest.mark.parametrize(
    ("options", "checked"),
    [
        ("", "a/x b/x b/y"),
        ("--exclude a", "b/x b/y old/x"),
        ("--exclude a,b/x.yaml --exclude old", "b/y"),
        ("--extend-exclude x.yaml", "b/y"),
        ("--extend-exclude ./b/ --extend-exclude ../project/a/*.yaml", ""),
        ("--exclude a a/x.yaml", "a/x"),
        ("--exclude a --force-exclude a/x.yaml", ""),
    ],
)
def test_exclude_replaces_the_settings_and_extend_exclude_adds(cli, options, checked):
    files = {f"{name}.yaml": AGENT for name in ("a/x", "b/x", "b/y", "old/x")} | {"deflint.toml": 'exclude = ["old"]'}
    assert re.findall(r"(?m)^(\S+)\.yaml", cli("files", *options.split(), files=files).out) == checked.split()


def test_exclude_needs_no_settings_and_refuses_a_bad_pattern(cli):
    assert cli("check", "--exclude", "old", files={"old/agent.yaml": HOT_AGENT}).status == 0
    assert '"a\\\\" is not a valid path pattern' in cli("check", "--exclude", "a\\").err


def test_statistics_line_up(cli):
    files = {f"a{number}.yaml": HOT_AGENT for number in range(10)} | {"b.yaml": TYPO}
    rows = [row.split("\t") for row in cli("check", "--statistics", files=files).out.splitlines()]
    assert [row[:2] for row in rows] == [["10", "holodeck/invalid-value"], [" 1", "holodeck/unknown-key  "]]


def test_a_fix_that_does_what_the_help_says_gets_no_line_of_its_own(cli):
    assert '= help: did you mean "description"? [--fix]\n\n' in cli("check", files={"agent.yaml": TYPO}).out


def test_json_tells_clean_from_not_checked(cli):
    cli("baseline", files={"agent.yaml": HOT_AGENT, "notes.yaml": "a: 1\n"})
    report = json.loads(cli("check", "--format=json", "agent.yaml", "notes.yaml").out)
    assert (report["findings"], report["unrecognised"], report["summary"]["baselined"]) == ([], ["notes.yaml"], 1)
    assert report["notices"] == [".deflint-baseline.json hides 1 known finding"]
