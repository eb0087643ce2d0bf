import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.placings import planted
from integrations.samples import reported
from support import AGENT, HOT_AGENT, git, write_files

NAME = ".deflint-baseline.json"
TWO = {"a/agent.yaml": HOT_AGENT, "b/agent.yaml": AGENT + "colour: red\n"}


@pytest.fixture
def new(cli):
    return lambda *arguments, files=None: reported(cli("check", "--format", "json", *arguments, files=files))


def entries(path):
    return [(file, row["rule"]) for file, rows in json.loads(path.read_bytes())["files"].items() for row in rows]


def test_check_uses_the_baseline_and_says_so(cli, new, folder):
    assert cli("baseline", files=TWO).out.endswith(f"{NAME} has 2 entries: 2 added, 0 removed.\n")
    assert entries(folder / NAME) == [
        ("a/agent.yaml", "holodeck/invalid-value"),
        ("b/agent.yaml", "holodeck/unknown-key"),
    ]
    done = cli("check")
    assert (done.status, done.err) == (0, f"deflint: {NAME} hides 2 known findings\n")
    assert len(new("--no-baseline")) == 2
    assert json.loads(cli("check", "--format", "sarif").out)["runs"][0]["results"] == []


def test_moved_lines_change_neither_the_verdict_nor_the_file(cli, new, folder):
    cli("baseline", files=TWO)
    before = (folder / NAME).read_bytes()
    assert new(files={"a/agent.yaml": "# Moved.\r\n" + HOT_AGENT.replace("\n", "\r\n")}) == []
    cli("baseline")
    assert (folder / NAME).read_bytes() == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"agent.yaml": HOT_AGENT.replace(": 3", ": 4")}, "agent.yaml:5:16 holodeck/invalid-value"),
        ({"agent.yaml": HOT_AGENT.replace("temperature", "top_p")}, "agent.yaml:5:10 holodeck/invalid-value"),
        ({"other.yaml": HOT_AGENT}, "other.yaml:5:16 holodeck/invalid-value"),
        ({"agent.yaml": HOT_AGENT + "tools: [1, 1]\n"}, "agent.yaml:8:12 holodeck/wrong-type"),
    ],
)
def test_an_entry_hides_one_finding_and_no_other(cli, new, files, expected):
    cli("baseline", files={"agent.yaml": HOT_AGENT + "tools: [1]\n"})
    assert new(files=files) == [expected]


def test_stale_entries_are_reported_and_pruned(cli, folder):
    cli("baseline", files=TWO)
    (folder / "b/agent.yaml").unlink()
    done = cli("check", files={"a/agent.yaml": AGENT})
    assert done.status == 0
    assert "a/agent.yaml: stale baseline entry" in done.err
    assert "has 2 stale entries; run: deflint baseline --prune" in done.err
    cli("baseline", "--prune", files={"c/agent.yaml": HOT_AGENT})
    assert entries(folder / NAME) == []


@pytest.mark.parametrize(
    "arguments", [["b"], ["b/agent.yaml"], ["--select", "holodeck/unknown-key"], ["--ignore", "holodeck/invalid-value"]]
)
def test_a_partial_run_judges_only_what_it_covers(cli, folder, arguments):
    cli("baseline", files=TWO)
    done = cli("check", *arguments, files=dict.fromkeys(TWO, AGENT))
    assert "b/agent.yaml: stale" in done.err
    assert "a/agent.yaml" not in done.err
    cli("baseline", *arguments)
    assert entries(folder / NAME) == [("a/agent.yaml", "holodeck/invalid-value")]


def test_a_syntax_error_or_an_exclude_on_a_named_file_makes_nothing_stale(cli):
    cli("baseline", files=TWO)
    assert "stale" not in cli("check", files={"a/agent.yaml": HOT_AGENT + "x: [\n"}).err
    assert "stale" not in cli("check", "--force-exclude", "b/agent.yaml", files={"deflint.toml": 'exclude = ["b"]'}).err


def test_a_schema_is_not_covered_by_naming_its_folder(cli):
    schema = '{"type": "object", "anyOf": []}'
    cli("baseline", files={"agent.yaml": AGENT + "response_format: schemas/s.json\n", "schemas/s.json": schema})
    assert "hides" in cli("check").err
    assert "stale" not in cli("check", "schemas").err


def test_the_baseline_is_at_the_root_and_works_from_any_folder(cli, new, commit, folder, monkeypatch):
    commit(TWO)
    monkeypatch.chdir(folder / "a")
    cli("baseline")
    assert entries(folder / NAME) == [("a/agent.yaml", "holodeck/invalid-value")]
    assert new() == []
    monkeypatch.chdir(folder.parent)
    assert new("project") == ["project/b/agent.yaml:7:1 holodeck/unknown-key"]


def test_a_folder_can_have_its_own(cli, new, folder):
    cli("baseline", "a", "--baseline", f"a/{NAME}", files=TWO)
    cli("baseline")
    assert entries(folder / "a" / NAME) == [("agent.yaml", "holodeck/invalid-value")]
    assert entries(folder / NAME) == [("b/agent.yaml", "holodeck/unknown-key")]
    assert new() == []


def test_another_name_is_used_only_on_request(cli, new):
    cli("baseline", "--baseline", "ci/known.json", files=TWO)
    assert len(new()) == 2
    assert new("--baseline", "ci/known.json") == []
    assert "no such baseline file" in cli("check", "--baseline", "other.json").err
    assert "contradict" in cli("check", "--baseline", "ci/known.json", "--no-baseline").err


def test_with_since_both_apply(cli, new, commit):
    commit({"a/agent.yaml": HOT_AGENT})
    cli("baseline", "b", files=TWO)
    assert new("--since", "main", files={"c.yaml": HOT_AGENT}) == ["c.yaml:5:16 holodeck/invalid-value"]


def test_branches_that_fix_different_files_merge(cli, commit, folder):
    cli("baseline", files={f"{name}/agent.yaml": HOT_AGENT for name in "abcd"})
    commit()
    for branch, name in (("one", "a"), ("two", "c")):
        git("switch", "-c", branch, "main")
        cli("baseline", files={f"{name}/agent.yaml": AGENT})
        commit()
    git("merge", "one")
    assert [file for file, _ in entries(folder / NAME)] == ["b/agent.yaml", "d/agent.yaml"]


@pytest.mark.parametrize("command", ["check", "baseline"])
@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"version": 2}', "has version 2, but this deflint reads version 1; upgrade"),
        ('{\n<<<<<<< HEAD\n"a"\n=======\n>>>>>>> x\n}', "merge conflicts"),
        ("", "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("[]", "not a baseline"),
        ('{"version": 1, "files": {"a": [{"rule": [], "id": "x"}]}}', "not a baseline"),
    ],
)
def test_a_bad_baseline_is_refused_and_left_alone(cli, folder, command, content, complaint):
    done = cli(command, files={**TWO, NAME: content})
    assert done.status == 2
    assert complaint in done.err
    assert (folder / NAME).read_text() == content


def test_a_plain_check_imports_none_of_this(folder):
    write_files(folder, TWO)
    program = "import sys; from deflint.cli import invoke; invoke(['check']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "deflint.report.text" in modules
    assert [
        name
        for name in modules
        if name.startswith(("deflint.history.baseline", "deflint.history.git", "deflint.report.sarif", "xml."))
    ] == []


@pytest.mark.parametrize("arguments", [[], ["--no-baseline", "--since", "main"]], ids=["baseline", "since"])
def test_fixes_touch_only_what_is_reported(cli, commit, folder, arguments):
    old = AGENT + "descripton: Helps.\n"
    cli("baseline", files={"agent.yaml": old})
    commit()
    diff = cli("check", "--diff", *arguments, files={"agent.yaml": old + "autor: Billing\n"}).out
    assert [line for line in diff.splitlines()[2:] if line[0] == "+"] == ["+author: Billing"]
    assert cli("check", "--fix", *arguments).status == 0
    assert (folder / "agent.yaml").read_text() == old + "author: Billing\n"
    cli("check", "--fix", "--no-baseline")
    assert "description" in (folder / "agent.yaml").read_text()


MASKED_LESS = Path(__file__).with_name("baselines_that_masked_less.jsonl").read_bytes().splitlines()
"""Written by release 0.1, for the placings whose entries are different today."""


@pytest.mark.parametrize("stored", [*map(json.loads, MASKED_LESS)], ids=lambda stored: stored["placing"])
def test_an_entry_from_when_less_was_masked_still_hides_its_finding_and_is_rewritten(cli, folder, stored):
    files = {**planted(stored["placing"], stored["value"]), NAME: json.dumps(stored["baseline"])}
    done = cli("check", "--fail-on", "note", files=files)
    assert (done.status, "stale" in done.err) == (0, False)
    assert re.search(r": 0 added, 0 removed, [12] masked\.", cli("baseline", "--prune").out)
    assert stored["value"][:5] not in (folder / NAME).read_text()
    assert cli("baseline").out.endswith(": 0 added, 0 removed.\n")


def test_a_stale_entry_does_not_show_a_credential_that_has_left_the_file(cli):
    rows = [{"rule": "holodeck/wrong-type", "id": "0", "message": '"PIN" must be a string, not the number 8472910356'}]
    done = cli("check", files={"agent.yaml": AGENT, NAME: json.dumps({"version": 1, "files": {"agent.yaml": rows}})})
    assert 'stale baseline entry: "PIN" must be a string, not the number ******** [' in done.err


@pytest.mark.parametrize("model", ["claude-3-5-sonnet-20240620", "gpt-4o-mini-2024-07-18", "ollama/llama3.1:70b"])
def test_a_stale_entry_shows_the_name_of_a_model(cli, model):
    rows = [{"rule": "common/retired-model", "id": "0", "message": f'the model "{model}" was retired on 2025-10-22'}]
    done = cli("check", files={"agent.yaml": AGENT, NAME: json.dumps({"version": 1, "files": {"agent.yaml": rows}})})
    assert f"stale baseline entry: {rows[0]['message']} [" in done.err


def test_an_entry_from_when_a_uuid_was_shown_still_hides_its_finding(cli):
    path = "p/3f2b8c1e-9a4d-4e7b-b6c2-1d5e8f0a7c93/a.md"
    rows = [
        {"rule": "holodeck/missing-file", "id": "63bf9ae9ac9cc8fd008f", "message": f'the file "{path}" does not exist'}
    ]
    agent = AGENT.replace("inline: Answer briefly.", f"file: {path}")
    done = cli("check", files={"agent.yaml": agent, NAME: json.dumps({"version": 1, "files": {"agent.yaml": rows}})})
    assert (done.status, "stale" in done.err) == (0, False)
