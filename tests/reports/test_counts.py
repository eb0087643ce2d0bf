"""The short forms of a report, and the run that checks nothing."""

import json

import pytest

from support import AGENT, HOT_AGENT, git, write_files

FILES = {"a.yaml": HOT_AGENT + "descripton: x\nauthr: y\n"}
SUMMARY = "Checked 1 file (1 holodeck): 3 errors.\n"


def test_concise_has_one_line_for_each_finding(cli):
    run = cli("check", "--format", "concise", files=FILES)
    assert [line.partition("] ")[0] for line in run.out.splitlines()] == [
        "a.yaml:5:16: error[holodeck/invalid-value",
        "a.yaml:8:1: error[holodeck/unknown-key",
        "a.yaml:9:1: error[holodeck/unknown-key",
    ]
    assert 'did you mean "description"?' in run.out
    assert (run.status, run.err) == (1, SUMMARY)


def test_statistics_count_each_rule_the_most_first(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    run = cli("check", "--statistics", files=FILES)
    counts = [line.split("\t")[:2] for line in run.out.splitlines()]
    assert counts == [["2", "holodeck/unknown-key  "], ["1", "holodeck/invalid-value"]]
    assert (run.status, run.err) == (1, SUMMARY)
    first, _ = json.loads(cli("check", "--statistics", "--format=json").out)["rules"]
    assert first == {"count": 2, "rule": "holodeck/unknown-key", "fixable": 2}
    assert cli("check", "--statistics", "--format=sarif").status == 2


def test_the_summary_counts_each_suppressed_finding_once(cli):
    config = "providers:\n  a: {provider: openai, name: m, top_p: 3}  # deflint: ignore[holodeck/invalid-value]\n"
    files = {"a.yaml": AGENT, "b.yaml": AGENT.replace("helper", "other"), "config.yml": config}
    assert cli("check", files=files).out == "Checked 3 files (3 holodeck): no findings, 1 suppressed.\n"
    assert json.loads(cli("check", "--format=json").out)["summary"]["suppressed"] == 1
    assert "suppressed" not in cli("check", "--ignore", "holodeck/invalid-value").out


@pytest.mark.parametrize(
    ("settings", "arguments", "status"),
    [
        ("", [], 0),
        ("", ["--fail-on-empty"], 1),
        ("", ["--fail-on-empty", "--fail-on=never", "notes.txt"], 1),
        ("fail-on-empty = true", [], 1),
        ("fail-on-empty = true", ["--no-fail-on-empty"], 0),
        ("fail-on-empty = true", ["--hook", "notes.txt"], 0),
        ("fail-on-empty = true", ["--quiet-unrecognised", "notes.txt"], 0),
        ("fail-on-empty = true", ["--hook", "."], 1),
    ],
)
def test_fail_on_empty(cli, settings, arguments, status):
    git("init", "-q")
    write_files(".", {"deflint.toml": settings, "notes.txt": "x"})
    git("add", ".")
    run = cli("check", *arguments)
    assert run.status == status
    assert ("nothing was checked and fail-on-empty is on" in run.err) == bool(status)
    assert cli("check", "--fail-on-empty", files={"a.yaml": AGENT}).status == 0
