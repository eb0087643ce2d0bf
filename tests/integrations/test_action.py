import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

from integrations.runner import run_action
from support import AGENT, HOT_AGENT, REPOSITORY, git, write_files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses file names that Windows does not have")
UPLOAD = "github/codeql-action/upload-sarif"
SOURCE = (REPOSITORY / "action.yml").read_text("utf-8")


@pytest.fixture
def action(release, shared_folder, folder):
    temp = shared_folder / "runner temp"
    temp.mkdir(exist_ok=True)

    def run(inputs=None, event=None, workspace=folder, **variables):
        with FileLock(shared_folder / "runner.lock"):  # The first run installs.
            return run_action(release, workspace, temp, inputs or {}, event, **variables)

    return run


def annotated(job):
    return [f"{each.name} {each.properties.get('file')}:{each.properties.get('line')}" for each in job.annotations]


def in_sarif(job):
    results = json.loads(Path(job.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]
    return [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results]


def test_inputs_are_declared_used_and_passed_only_through_the_environment():
    action = yaml.safe_load(SOURCE)
    steps, script = action["runs"]["steps"], (REPOSITORY / "action" / "check.py").read_text("utf-8")
    assert set(re.findall(r"inputs\.([\w-]+)", SOURCE)) == action["inputs"].keys()
    assert not any("${{" in step.get("run", "") for step in steps)
    assert all(re.search(r"@[0-9a-f]{40}$", step["uses"]) for step in steps if "uses" in step)
    passed = {key: value for step in steps for key, value in step.get("env", {}).items() if key.startswith("INPUT_")}
    names = {key.removeprefix("INPUT_").lower().replace("_", "-"): value for key, value in passed.items()}
    assert all(value == f"${{{{ inputs.{name} }}}}" and f'"{name}"' in script for name, value in names.items())
    assert set(re.findall(r'(?:given|is_on|optional_path)\("([\w-]+)"\)', script)) <= names.keys()


def test_with_no_inputs_one_run_gives_everything(action, commit):
    shadows = dict.fromkeys(["json.py", "venv.py", "pip.py", "deflint.py"], "raise SystemExit('shadowed')")
    commit({**{f"a{n:02}/agent.yaml": HOT_AGENT for n in range(12)}, "_b.yaml": AGENT + "name: again\n", **shadows})
    job = action()
    assert job.status == 1, job.log
    assert annotated(job) == [*(f"error a{n:02}/agent.yaml:5" for n in range(12)), "warning _b.yaml:7"]
    assert "temperature: 3" in job.log
    assert job.summary.count("| error |") == 12
    assert {name: job.outputs[name] for name in ("errors", "warnings", "notes", "files", "exit-code")} == {
        "errors": "12",
        "warnings": "1",
        "notes": "0",
        "files": "13",
        "exit-code": "1",
    }
    assert len(in_sarif(job)) == 13
    assert job.used == {"actions/setup-python": {"python-version": "3.13", "update-environment": "False"}}
    assert job.exported == git("status", "--porcelain", "--ignored").stdout == ""


def test_a_clean_project_passes_with_the_locked_versions(action, commit, shared_folder):
    commit({"agent.yaml": AGENT})
    job = action()
    assert (job.status, job.annotations, in_sarif(job)) == (0, [], []), job.log
    assert "no findings" in job.summary
    (python,) = shared_folder.glob("runner temp/deflint-*/bin/python")
    installed = subprocess.check_output([python, "-I", "-m", "pip", "freeze"], text=True).lower().splitlines()
    pins = {re.sub(r"[._](?=.*==)", "-", line) for line in installed if "==" in line}
    assert pins
    assert pins <= set((REPOSITORY / "requirements.lock").read_text().split())


@pytest.mark.parametrize("is_repository", [True, False])
def test_paths_stay_right_from_a_subfolder(action, folder, is_repository):
    files = {
        "svc/my agents/a.yaml": HOT_AGENT,
        "svc/-b.yaml": HOT_AGENT,
        "svc/c.yaml": HOT_AGENT,
        "svc/d.yaml": HOT_AGENT,
        "svc/e.yaml": HOT_AGENT,
    }
    write_files(folder, {**files, "svc/ci.toml": '[rules]\n"holodeck/invalid-value" = "note"\n'})
    if is_repository:
        git("init", "-q")
    job = action(
        {"working-directory": "svc", "paths": "my agents\n-b.yaml c.yaml\n", "config": "ci.toml", "fail-on": "note"}
    )
    assert annotated(job) == ["notice svc/-b.yaml:5", "notice svc/c.yaml:5", "notice svc/my agents/a.yaml:5"]
    assert (job.status, in_sarif(job)[2]) == (1, "svc/my%20agents/a.yaml")


def test_a_checkout_below_the_workspace(action, commit, folder):
    commit({"a/agent.yaml": HOT_AGENT})
    job = action({"working-directory": "project", "upload-sarif": "true", "fail-on": "never"}, workspace=folder.parent)
    assert (job.status, annotated(job)) == (0, ["error a/agent.yaml:5"])
    assert job.used[UPLOAD]["checkout_path"] == str(folder)


@pytest.fixture
def base(commit):
    """The hash of main, with one finding. The checked-out branch adds another."""
    first = commit({"old.yaml": HOT_AGENT})
    git("update-ref", "refs/remotes/origin/main", first)
    git("switch", "-c", "topic")
    commit({"new.yaml": HOT_AGENT})
    return first


@pytest.mark.parametrize("kind", ["pull_request", "merge_group", "push", "new branch", "forced push"])
def test_new_findings_only_still_uploads_the_full_scan(action, base, kind):
    push = {"ref": "refs/heads/topic", "repository": {"default_branch": "main"}}
    event = {
        "pull_request": {"pull_request": {"base": {"sha": base}}},
        "merge_group": {"merge_group": {"base_sha": base}},
        "push": {"before": base},
        "new branch": {"before": "0" * 40, **push},
        "forced push": {"before": "1" * 40, **push},
    }[kind]
    inputs = {"new-findings-only": "true", "upload-sarif": "true"}
    job = action(inputs, event, GITHUB_BASE_REF="main" if kind == "pull_request" else "", GITHUB_EVENT_NAME=kind)
    assert (job.status, annotated(job), job.outputs["errors"]) == (1, ["error new.yaml:5"], "1")
    assert "hides 1 older finding" in job.summary
    assert in_sarif(job) == ["new.yaml", "old.yaml"]
    assert job.used.get(UPLOAD, {}).get("sarif_file") == (None if kind == "merge_group" else job.outputs["sarif-file"])


def test_summary_links_to_lines_and_says_what_became_of_the_agents(action, base, commit):
    head = commit({"old.yaml": HOT_AGENT.replace("gpt-4x", "o9"), "a (b).yaml": HOT_AGENT})
    site = {"GITHUB_SERVER_URL": "https://git.example.com", "GITHUB_REPOSITORY": "o/r", "GITHUB_SHA": head}
    summary = action({"new-findings-only": "true"}, {"before": base}, **site).summary
    blob = f"https://git.example.com/o/r/blob/{head}"
    assert f"| error | [a (b).yaml:5:16]({blob}/a%20%28b%29.yaml#L5) |" in summary
    assert f"| altered | helper: model openai/gpt-4x to openai/o9 | [old.yaml:1]({blob}/old.yaml#L1) |" in summary


def test_every_pull_request_with_the_history_gets_its_agents_and_waivers(action, base, commit, folder):
    commit({"deflint.toml": 'exclude = ["old.yaml"]\n'})
    event = {"pull_request": {"base": {"sha": base}}}
    summary = action({}, event, GITHUB_BASE_REF="main").summary
    assert re.search(
        r'(?s)\| added \| helper.*## Waivers.*\| exclude \| excludes "old.yaml" \| deflint.toml:1', summary
    )
    git("clone", "--depth", "1", folder.as_uri(), "../shallow")
    job = action({}, event, folder.parent / "shallow", GITHUB_BASE_REF="main")
    assert (job.status, "## Agents" in job.summary, "fetch-depth: 0" in job.summary) == (1, False, True)


def test_an_event_without_a_change_shows_everything(action, base):
    job = action({"new-findings-only": "true"}, {"schedule": "0 0 * * *"})
    assert len(job.annotations) == 2
    assert "no change to compare" in job.summary


def test_a_shallow_checkout_is_told_what_to_do(action, base, folder):
    git("clone", "--depth", "1", folder.as_uri(), "../shallow")
    event = {"pull_request": {"base": {"sha": base}}}
    job = action({"new-findings-only": "true"}, event, folder.parent / "shallow", GITHUB_BASE_REF="main")
    assert job.status == 2
    assert "fetch-depth: 0" in job.annotations[0].message
    assert "fetch-depth: 0" in job.summary


@pytest.mark.parametrize("checked_out", ["main", "another", "topic"])
def test_pull_request_target_must_have_the_pull_request_checked_out(action, base, commit, checked_out):
    event = {"pull_request": {"base": {"sha": base}, "head": {"sha": git("rev-parse", "HEAD").stdout.strip()}}}
    git("switch", *(["-c", "another", "main"] if checked_out == "another" else [checked_out]))
    default = commit() if checked_out == "another" else base
    variables = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_SHA": default}
    job = action({"new-findings-only": "true"}, event, **variables)
    if checked_out == "topic":
        assert (job.status, annotated(job)) == (1, ["error new.yaml:5"])
    else:
        assert (job.status, "pull_request_target" in job.annotations[0].message) == (2, True)
    job = action({"fail-on": "never", "upload-sarif": "true"}, event, **variables)
    expected = (0, True, False) if checked_out == "topic" else (2, False, True)
    assert (job.status, UPLOAD in job.used, "not the pull request" in job.summary) == expected


@pytest.mark.parametrize("inputs", [{"paths": "sub"}, {"working-directory": "sub"}])
def test_a_submodules_files_are_placed_and_compared_as_the_repository_has_them(action, commit, folder, inputs):
    write_files(folder, {"sub/old.yaml": HOT_AGENT})
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "One"]):
        git(*command, cwd="sub")
    before = commit()
    write_files(folder, {"sub/new.yaml": HOT_AGENT})
    job = action({**inputs, "upload-sarif": "true", "new-findings-only": "true"}, {"before": before})
    assert (annotated(job), in_sarif(job)) == (["error sub/new.yaml:5"], ["sub/new.yaml", "sub/old.yaml"])
    assert (job.used[UPLOAD]["checkout_path"], "sub/new.yaml:5" in job.summary) == (str(folder), True)


def test_paths_keep_their_backslashes(action, folder):
    write_files(folder, dict.fromkeys(["a\\new.yaml", "b\\my c.yaml", "my d.yaml"], HOT_AGENT))
    job = action({"paths": 'a\\new.yaml "b\\my c.yaml"\nmy\\ d.yaml'})
    assert annotated(job) == ["error a\\new.yaml:5", "error b\\my c.yaml:5", "error my d.yaml:5"]


def test_python_is_told_where_its_library_is(action, folder):
    """Outside GitHub's own machines, the Python of setup-python does not start otherwise."""
    home = folder.parent / "tool cache" / "x64"
    wanted = f"{home}/lib:/theirs"
    script = f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = "{wanted}" ] || exit 127\nexec "{sys.executable}" "$@"\n'
    plugin = "import os, pathlib\npathlib.Path('seen').write_text(os.environ['LD_LIBRARY_PATH'])\nRULES = []\n"
    write_files(home, {"bin/python": script})
    write_files(folder, {"deflint.toml": 'plugins = ["spy.py"]\n', "spy.py": plugin})
    (home / "bin/python").chmod(0o755)
    job = action({"plugins": "true"}, python=home / "bin/python", LD_LIBRARY_PATH="/theirs")
    assert ((folder / "seen").read_text(), job.exported) == (wanted, "")


def test_a_baseline_applies_to_the_upload_too(action, cli):
    cli("baseline", "--baseline", "known.json", files={"agent.yaml": HOT_AGENT, "b.yaml": AGENT})
    write_files(".", {"b.yaml": AGENT + "colour: red\n"})
    job = action({"baseline": "known.json", "select": "holodeck", "ignore": "holodeck/unknown-key, holodeck/syntax"})
    assert (job.status, job.annotations, in_sarif(job)) == (0, [], [])


def test_plugins_run_only_on_request(action, folder):
    plugin = "import pathlib\npathlib.Path('ran').touch()\nRULES = []\n"
    write_files(folder, {"agent.yaml": AGENT, "deflint.toml": 'plugins = ["house_rules"]\n', "house_rules.py": plugin})
    job = action()
    assert (job.status, "plug-ins are left out" in job.summary) == (0, True)
    assert not (folder / "ran").exists()
    action({"plugins": "true"})
    assert (folder / "ran").exists()


def test_names_values_and_inputs_stay_text(action, folder):
    name = "::error::a,b%0A\n::warning::x ##[error]y.yaml"
    write_files(folder, {name: HOT_AGENT.replace(": 3", ": 3  # ##[error]forged")})
    assert annotated(action()) == [f"error {name}:5"]
    job = action({"paths": '"$(touch${IFS}ran)`touch ran`##[warning]x"\n::notice::y'})
    assert (job.status, annotated(job)) == (2, ["error None:None"])
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        ({"fail-on": "fatal"}, '"fail-on" must be one of error, warning, note, never'),
        ({"new-findings-only": "yes"}, "must be true or false"),
        ({"working-directory": "gone"}, '"working-directory" must be a folder'),
        ({"config": "bad.toml"}, "bad.toml:1:1: "),
    ],
)
def test_a_bad_input_fails_with_its_cause_and_uploads_nothing(action, folder, inputs, complaint):
    write_files(folder, {"bad.toml": "exclde = []\n"})
    job = action({**inputs, "upload-sarif": "true"})
    assert (job.status, job.outputs["exit-code"]) == (2, "2")
    assert complaint in job.annotations[0].message
    assert UPLOAD not in job.used


def test_recognising_nothing_fails_unless_the_input_or_the_setting_allows_it(action, commit):
    commit({"notes.txt": "No agents."})
    job = action()
    assert (job.status, annotated(job)) == (1, ["error None:None"])
    assert ("fail-on-empty: false" in job.summary, action({"fail-on-empty": "false"}).status) == (True, 0)
    commit({"deflint.toml": "fail-on-empty = false\n"})
    assert (action().status, action({"fail-on-empty": "true"}).status) == (0, 1)
