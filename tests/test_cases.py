"""The labelled cases. `expect.json` says what must be found; `report.json` is a snapshot of the whole report."""

import json
import shutil

import pytest

import deflint
from deflint.api import Options, open_file
from deflint.config.catalog import built_in_dialects
from deflint.report import render
from deflint.report.common import as_json
from support import CASES, places

ALL_CASES = sorted(path.parent for path in CASES.glob("*/*/expect.json"))
each_case = pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=pytest.mark.dated if case.parent.name == "models" else ()) for case in ALL_CASES],
    ids=lambda case: f"{case.parent.name}/{case.name}",
)


JOIN = b"%JOIN%"
"""Splits a made-up key, so that secret scanners leave the stored case alone."""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copy_case(case, folder):
    shutil.copytree(case, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("expect.json", "report.json"))
    for path, data in contents(folder).items():
        if JOIN in data:
            path.write_bytes(data.replace(JOIN, b""))


def is_at(finding, fault):
    location = finding.location
    spots = [fault, *fault.get("or", [])]
    return any(s["file"] == location.project_path and s["lines"][0] <= location.line <= s["lines"][1] for s in spots)


@each_case
def test_case_holds(case, folder, cli, request):
    expected = json.loads((case / "expect.json").read_text(encoding="utf-8"))
    copy_case(case, folder)
    result = deflint.check()

    for fault in expected["faults"]:
        found = [f.rule for f in result.findings if is_at(f, fault) and f.level == fault["level"]]
        assert found, fault["why"]
        assert fault.get("rule", found[0]) in found
    errors = [fault for fault in expected["faults"] if fault["level"] == "error"]
    assert [f for f in result.findings if f.level == "error" and not any(is_at(f, fault) for fault in errors)] == []
    if expected.get("quiet"):
        warnings = [f for f in result.findings if f.level == "warning"]
        assert [f for f in warnings if not any(is_at(f, fault) for fault in expected["faults"])] == []
    assert expected.get("recognised") in (None, bool(result.files))
    assert [f.rule for f in result.findings if f.rule in expected.get("absent", [])] == []
    if "agents" in expected:
        left = [(one["file"], one["model"]) for one in json.loads(cli("agents", "--format", "json").out)["agents"]]
        assert expected["agents"] or not left
        for agent in expected["agents"]:
            wanted = {agent["file"], agent["model"], *agent.get("or", [])}
            found = [one for one in left if wanted.issuperset(one)]
            assert found, agent
            left.remove(found[0])
    for secret in expected.get("never_shown", []):
        for form in ("text", "json", "sarif", "markdown"):
            run = cli("check", "--format", form)
            assert secret not in run.out + run.err, form
    if expected.get("untouched"):
        before = contents(folder)
        cli("check", "--fix")
        assert contents(folder) == before

    snapshot, report = case / "report.json", json.loads(render("json", result))
    del report["unrecognised"], report["notices"], report["summary"]["baselined"]  # These are about a command line.
    if request.config.getoption("--update-snapshots"):
        snapshot.write_text(as_json(report), encoding="utf-8", newline="\n")
    assert report == json.loads(snapshot.read_bytes())


@each_case
@pytest.mark.untraced
def test_naming_every_file_equals_naming_the_folder(case, folder):
    copy_case(case, folder)
    every_file = sorted(path for path in folder.rglob("*") if path.is_file())
    assert places(deflint.check(every_file)) == places(deflint.check())


@each_case
@pytest.mark.untraced
def test_rules_are_independent(case, folder):
    copy_case(case, folder)
    everything = places(deflint.check())
    for rule in {place.split()[-1] for place in everything}:
        assert places(deflint.check(select=[rule])) == [place for place in everything if place.split()[-1] == rule]
        assert places(deflint.check(ignore=[rule])) == [place for place in everything if place.split()[-1] != rule]


@each_case
@pytest.mark.untraced
def test_no_file_is_claimed_by_two_dialects(case, folder):
    copy_case(case, folder)
    project = open_file(str(next(path for path in folder.rglob("*") if path.is_file())), Options()).project
    for file in (project.file(str(path)) for path in folder.rglob("*") if path.is_file()):
        offered = [dialect for dialect in built_in_dialects() if file.suffix in dialect.suffixes]
        assert len([dialect.name for dialect in offered if dialect.recognise(file)]) <= 1, file
