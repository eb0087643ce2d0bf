"""The labelled cases. `expect.json` says what must be found; `positions.txt` pins every finding exactly."""

import json
import shutil

import pytest

import deflint
from support import CASES, places

ALL_CASES = sorted(path.parent for path in CASES.glob("*/*/expect.json"))
each_case = pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: f"{case.parent.name}/{case.name}")


def copy_case(case, folder):
    shutil.copytree(case, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("expect.json", "positions.txt"))


def is_at(finding, fault):
    location = finding.location
    spots = [fault, *fault.get("or", [])]
    return any(s["file"] == location.project_path and s["lines"][0] <= location.line <= s["lines"][1] for s in spots)


@each_case
def test_case_holds(case, folder, request):
    expected = json.loads((case / "expect.json").read_text(encoding="utf-8"))
    copy_case(case, folder)
    result = deflint.check()

    for fault in expected["faults"]:
        found = [f.rule for f in result.findings if is_at(f, fault) and f.level == fault["level"]]
        assert found, fault["why"]
        assert fault.get("rule", found[0]) in found
    errors = [fault for fault in expected["faults"] if fault["level"] == "error"]
    assert [f for f in result.findings if f.level == "error" and not any(is_at(f, fault) for fault in errors)] == []
    assert expected.get("recognised") in (None, bool(result.files))

    pinned = case / "positions.txt"
    if request.config.getoption("--update-positions"):
        pinned.unlink(missing_ok=True)
        if result.findings:
            pinned.write_text("".join(f"{place}\n" for place in places(result)), encoding="utf-8")
    assert places(result) == (pinned.read_text(encoding="utf-8").splitlines() if pinned.exists() else [])


@each_case
def test_naming_every_file_equals_naming_the_folder(case, folder):
    copy_case(case, folder)
    every_file = sorted(path for path in folder.rglob("*") if path.is_file())
    assert places(deflint.check(every_file)) == places(deflint.check())


@each_case
def test_rules_are_independent(case, folder):
    copy_case(case, folder)
    everything = places(deflint.check())
    for rule in {place.split()[-1] for place in everything}:
        assert places(deflint.check(select=[rule])) == [place for place in everything if place.split()[-1] == rule]
        assert places(deflint.check(ignore=[rule])) == [place for place in everything if place.split()[-1] != rule]
