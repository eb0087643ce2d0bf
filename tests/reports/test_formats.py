import json
from xml.etree import ElementTree

import pytest

from deflint.model.findings import Crash, Level
from deflint.report import FORMATS, markdown, render
from reports.actions_log import commands
from support import AGENT, HOT_AGENT, git, needs_posix

PROJECT = {"a/agent.yaml": AGENT + "name: again\n", "b/agent.yaml": HOT_AGENT, "c/agent.yaml": AGENT}


def test_json(cli):
    report = json.loads(cli("check", "--format", "json", files=PROJECT).out)
    finding = report["findings"][1]
    assert report["version"] == 1
    counts = {"errors": 1, "warnings": 1, "notes": 0, "suppressed": 0, "baselined": 0}
    assert report["summary"] == {"files": 3, "dialects": {"holodeck": 3}, **counts}
    assert [
        finding[key] for key in ("rule", "level", "file", "line", "column", "end_line", "end_column", "error_type")
    ] == ["holodeck/invalid-value", "error", "b/agent.yaml", 5, 16, 5, 17, "schema_validation_error"]
    assert "temperature" in finding["message"]
    assert "details" in finding


def test_sarif(cli):
    (run,) = json.loads(cli("check", "--format", "sarif", files=PROJECT).out)["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert [artifact["location"]["uri"] for artifact in run["artifacts"]] == list(PROJECT)
    assert [rules[result["ruleIndex"]]["id"] for result in results] == [result["ruleId"] for result in results]
    assert results[1]["locations"][0]["physicalLocation"]["region"] == {
        "startLine": 5,
        "startColumn": 16,
        "endLine": 5,
        "endColumn": 17,
    }
    assert results[0]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 1
    assert list(results[0]["partialFingerprints"]) == ["deflint/v1"]


def test_sarif_doubles_braces_and_carries_fixes(cli):
    agent = AGENT.replace("provider", "provder") + '"{0}": 1\n'
    fixable, braces = json.loads(cli("check", "--format", "sarif", files={"agent.yaml": agent}).out)["runs"][0][
        "results"
    ]
    assert '"{{0}}"' in braces["message"]["text"]
    assert fixable["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 3, "startColumn": 3, "endLine": 3, "endColumn": 10},
            "insertedContent": {"text": "provider"},
        }
    ]


def test_sarif_keeps_within_githubs_limits(check, monkeypatch):
    monkeypatch.setattr("deflint.report.sarif._MAX_RESULTS", 1)
    result = check(PROJECT)
    rules = {id: rule._replace(doc="Short.\n\nx" + "{" * 900) for id, rule in result.rules.items()}
    (run,) = json.loads(render("sarif", result._replace(rules=rules)))["runs"]
    assert [entry["level"] for entry in run["results"]] == ["error"]
    assert run["tool"]["driver"]["rules"][0]["fullDescription"]["text"] == "x" + "{" * 1022


def test_annotations_are_the_default_under_actions_with_errors_first(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    error, warning = commands(cli("check", files=PROJECT).out)
    assert (error.name, warning.name) == ("error", "warning")
    assert error.properties == {
        "file": "b/agent.yaml",
        "line": "5",
        "endLine": "5",
        "col": "16",
        "endColumn": "17",
        "title": "holodeck/invalid-value",
    }
    assert error.message.startswith("b/agent.yaml:5:16: ")


def test_a_note_is_a_notice_and_a_long_message_is_cut(check):
    result = check({"agent.yaml": HOT_AGENT})
    note = result.findings[0]._replace(level=Level.NOTE, message="%" * 9000)
    (command,) = commands(render("github", result._replace(findings=[note])))
    assert command.name == "notice"
    assert len(command.message) <= 4096


def test_gitlab_fingerprints_are_unique_and_survive_moved_lines(cli):
    twice = HOT_AGENT + "tools: [1, 1]\n"
    before, after = (
        json.loads(cli("check", "--format", "gitlab", files={"a.yaml": lead + twice, "b.yaml": twice}).out)
        for lead in ("", "# A comment.\n")
    )
    assert len({entry["fingerprint"] for entry in before}) == len(before) == 6
    assert [entry["fingerprint"] for entry in before] == [entry["fingerprint"] for entry in after]
    assert (after[0]["check_name"], after[0]["severity"]) == ("holodeck/invalid-value", "major")
    assert after[0]["location"] == {"path": "a.yaml", "lines": {"begin": 6, "end": 6}}


def test_junit_has_a_case_for_each_finding_crash_and_clean_file(check):
    result = check(PROJECT)
    crash = Crash(result.files[0].path, "some/rule", "KeyError: 1")
    report = ElementTree.fromstring(
        render("junit", result._replace(findings=[*result.findings, result.findings[1]], crashes=[crash]))
    )
    assert [(case.get("name"), [part.tag for part in case]) for case in report.iter("testcase")] == [
        ("holodeck/duplicate-key at a/agent.yaml:7:1", ["failure"]),
        ("some/rule on a/agent.yaml", ["error"]),
        ("holodeck/invalid-value at b/agent.yaml:5:16", ["failure"]),
        ("holodeck/invalid-value at b/agent.yaml:5:16 (2)", ["failure"]),
        ("c/agent.yaml", []),
    ]
    assert [report.get(name) for name in ("tests", "failures", "errors")] == ["5", "3", "1"]
    assert report[1][0][0].text.startswith("error at b/agent.yaml:5:16: ")


def test_markdown_is_cut_by_bytes_and_says_so(check):
    result = check(PROJECT)
    crowded = result._replace(findings=[result.findings[0]._replace(message="語" * 50)] * 99 + [result.findings[1]])
    report = markdown.render(crowded, False, most_bytes=2000)
    assert 1500 < len(report.encode()) <= 2000
    assert "| error | b/agent.yaml:5:16 | holodeck/invalid-value |" in report
    assert report.endswith(f"\n{99 - report.count('| warning |')} more did not fit here.\n")


def test_markdown_makes_no_link_or_emoji_of_a_value(cli):
    report = cli(
        "check", "--format", "markdown", files={"agent.yaml": AGENT + '"http://a.test www.b.test :tada: x_y": 1\n'}
    ).out
    assert r"http\://a.test www\.b.test \:tada: x_y" in report


@pytest.mark.parametrize("name", ["sarif", "github", "gitlab", "junit", "markdown"])
def test_reports_for_ci_start_their_paths_at_the_repository_root(cli, folder, monkeypatch, name):
    git("init", "-q")
    from_root = cli("check", "--format", name, "b", files=PROJECT).out
    monkeypatch.chdir(folder / "b")
    assert "b/agent.yaml" in from_root
    assert cli("check", "--format", name).out == from_root


def test_several_reports_in_one_run(cli, folder):
    done = cli("check", *(f"--report={name}:out/new/{name}" for name in FORMATS), files=PROJECT)
    assert done.status == 1
    for name in FORMATS:
        assert (folder / "out" / "new" / name).read_text("utf-8") == cli("check", "--format", name).out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["xml:out"], "FORMAT:FILE"),
        (["json"], "FORMAT:FILE"),
        (["json:a"], "cannot write the report a"),
        (["json:x", "--diff"], "--diff writes no report"),
    ],
)
def test_a_bad_report_request(cli, arguments, complaint):
    done = cli("check", "--report", *arguments, files=PROJECT)
    assert done.status == 2
    assert complaint in done.err


@pytest.mark.parametrize(
    "name", ["a/agent.yaml", "deflint.toml", ".deflint-baseline.json", "tools.py", "prompt.md", "list.json"]
)
def test_a_report_replaces_none_of_the_users_files(cli, folder, name):
    files = {"deflint.toml": "exclude = []", "tools.py": "x = 1", "prompt.md": "## deflinter", "list.json": "[1]"}
    cli("baseline", files={**PROJECT, **files})
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    done = cli("check", "--fix", "--report", "json:new.json", "--report", f"json:{name}")
    assert (done.status, f"{name} exists and is not a report" in done.err) == (2, True)
    assert name.startswith(".") or cli("baseline", "--baseline", name).status == 2
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


@pytest.mark.parametrize("files", [PROJECT, {"agent.yaml": AGENT}, {}], ids=["faulty", "clean", "empty"])
def test_a_report_replaces_an_earlier_one(cli, files):
    reports = [f"--report={name}:{name}.out" for name in FORMATS]
    assert cli("check", *reports, files=files).status == cli("check", *reports).status != 2


@needs_posix
def test_a_report_to_a_stream_adds_to_the_log_behind_it(cli, folder):
    with open("log", "a") as log:
        print("Earlier.", file=log, flush=True)
        cli("check", f"--report=text:/dev/fd/{log.fileno()}", files={"agent.yaml": AGENT})
    assert (folder / "log").read_text() == "Earlier.\nChecked 1 file (1 holodeck): no findings.\n"
