"""`deflint init` on projects as people have them."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from pre_commit.clientlib import load_config

from deflint.config.catalog import built_in_dialects
from deflint.init.toml_files import settings_text
from support import AGENT, HOT_AGENT, git, write_files

REPO = "https://github.com/acme/deflint"
FROM = ("--repo", REPO, "--rev", "v1.0")
HOOKS = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/deflint.yml"
OURS = f"  - repo: {REPO}\n    rev: v1.0\n    hooks:\n      - id: deflint\n"
OURS_FLUSH = f"- repo: {REPO}\n  rev: v1.0\n  hooks:\n  - id: deflint\n"
OURS_WIDE = f"-   repo: {REPO}\n    rev: v1.0\n    hooks:\n    -   id: deflint\n"
THEIRS = "  - repo: meta\n    hooks:\n      - id: identity\n"
WITH_BLOCK = THEIRS + "        exclude: |\n          (?x)a\n\n          # b\n"
each_saving = pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


def test_new_project_gets_everything_once(cli, folder, lint):
    findings = lint({"bots/agent.yaml": HOT_AGENT})
    first = cli("init", "--workflow", *FROM)
    assert (first.status, first.err) == (0, "")
    assert first.out.startswith("Found HoloDeck (1 file).\ndeflint.toml: added the settings\n")
    written = contents(folder)
    assert tomllib.loads(written["deflint.toml"]) == {"fail-on-empty": True, "exclude": []}
    assert written[HOOKS] == "repos:\n" + OURS
    assert load_config(HOOKS)["repos"][0]["hooks"][0]["id"] == "deflint"
    assert yaml.safe_load(written[WORKFLOW])["jobs"]["deflint"]["steps"][-1] == {"uses": "acme/deflint@v1.0"}
    assert lint({}) == findings

    second = cli("init", "--workflow", "--repo", "https://example.invalid/other")
    assert (second.status, second.out.count("already"), contents(folder)) == (0, 3, written)


def test_workflow_fits_githubs_schema(cli):
    cli("init", "--workflow", *FROM)
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.github-workflows", WORKFLOW]
    assert subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize("origin", [("--repo", REPO, "--rev", "1" * 40), ("--repo", "https://example.invalid/a")])
def test_workflow_passes_zizmor(cli, origin):
    cli("init", "--workflow", *origin)
    zizmor = shutil.which("zizmor", path=os.path.dirname(sys.executable))
    done = subprocess.run([zizmor, "--offline", "--persona=pedantic", WORKFLOW], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_workflow_that_follows_a_tag_says_so(cli):
    assert "A tag can be moved" in cli("init", "--workflow", *FROM).out


def test_hook_and_workflow_are_optional(cli, folder):
    assert cli("init", "--no-hook").out == "Found no agent definition files yet.\ndeflint.toml: added the settings\n"
    assert {name: tomllib.loads(text) for name, text in contents(folder).items()} == {"deflint.toml": {"exclude": []}}


def test_errors_bring_the_advice_of_a_baseline(cli):
    advice = 'There is 1 error today: "deflint check" shows it. To fail only on new ones, run: deflint baseline\n'
    assert cli("init", "--no-hook", files={"agent.yaml": HOT_AGENT}).out.endswith(advice)
    cli("baseline")
    assert "baseline" not in cli("init", "--no-hook").out


@pytest.mark.parametrize("branch", ["main", "trunk", "1.0"])
def test_workflow_runs_once_for_a_change_and_has_the_history(cli, folder, branch):
    git("init", "-q", "-b", branch)
    git("commit", "-q", "--allow-empty", "-m", "Start")
    if branch == "main":
        git("switch", "-c", "topic")
    cli("init", "--workflow", *FROM)
    workflow = yaml.safe_load(contents(folder)[WORKFLOW])
    assert workflow[True] == {"pull_request": None, "merge_group": None, "push": {"branches": [branch]}}
    assert workflow["jobs"]["deflint"]["steps"][0]["with"]["fetch-depth"] == 0


def test_files_go_to_the_top_of_the_repository(cli, folder, monkeypatch):
    git("init")
    write_files(folder, {"bots/agent.yaml": AGENT})
    monkeypatch.chdir("bots")
    assert "../deflint.toml: added" in cli("init", *FROM).out
    assert sorted(contents(folder)) == [HOOKS, "bots/agent.yaml", "deflint.toml"]


@pytest.mark.parametrize("name", ["deflint.toml", "pyproject.toml"])
def test_settings_for_every_dialect_are_valid_once_the_comment_marks_are_gone(cli, name):
    text = settings_text(built_in_dialects(), in_pyproject=name == "pyproject.toml")
    run = cli("settings", files={name: re.sub(r"(?m)^# (?=\[|\S+ = )", "", text)})
    assert {"policy", "rules", "holodeck"} <= tomllib.loads(run.out).keys()


@each_saving
@pytest.mark.parametrize("text", ["", "[project]\nname  =  'é'  # Ours.", "[tool.a]\nb = 1\n\n[c]\n[tool.d]\n\n"])
def test_pyproject_only_grows(cli, folder, saved, text):
    before = saved("# Keep.\n" + text)
    assert cli("init", "--no-hook", files={"pyproject.toml": before, "agent.yaml": AGENT}).status == 0
    after = contents(folder)["pyproject.toml"]
    assert after.startswith(before)
    assert after == saved(after.removeprefix("\ufeff").replace("\r\n", "\n"))
    assert tomllib.loads(after.removeprefix("\ufeff"))["tool"]["deflint"] == {"fail-on-empty": True, "exclude": []}
    assert "pyproject.toml: already has the settings" in cli("init", "--no-hook").out
    assert contents(folder) == {"pyproject.toml": after, "agent.yaml": AGENT}


@each_saving
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"---\n# Ours.\nrepos:\n{THEIRS}", f"---\n# Ours.\nrepos:\n{THEIRS}{OURS}"),
        (f"repos:\n{THEIRS[:-1]}", f"repos:\n{THEIRS}{OURS}"),
        (f"repos:\n{THEIRS}\n# CI.\nci: {{a: 'b'}}\n", f"repos:\n{THEIRS}{OURS}\n# CI.\nci: {{a: 'b'}}\n"),
        (f"repos:\n{THEIRS}\n{THEIRS}", f"repos:\n{THEIRS}\n{THEIRS}\n{OURS}"),
        (f"repos:\n{THEIRS}      # - id: old\n...\n", f"repos:\n{THEIRS}      # - id: old\n{OURS}...\n"),
        (f"repos:\n{WITH_BLOCK}", f"repos:\n{WITH_BLOCK}{OURS}"),
        ("repos:\n- repo: meta\n  hooks: []\n", f"repos:\n- repo: meta\n  hooks: []\n{OURS_FLUSH}"),
        ("repos:\n-   repo: meta\n    hooks: []\n", f"repos:\n-   repo: meta\n    hooks: []\n{OURS_WIDE}"),
        ("repos: []  # None yet.\nfail_fast: yes\n", f"repos:  # None yet.\n{OURS}fail_fast: yes\n"),
        ("repos:\nfail_fast: yes\n", f"repos:\n{OURS}fail_fast: yes\n"),
        ("fail_fast: yes\n", f"fail_fast: yes\nrepos:\n{OURS}"),
        ("# To do.\n", f"# To do.\nrepos:\n{OURS}"),
    ],
)
def test_hook_is_added_in_the_files_own_style(cli, folder, saved, before, after):
    for _ in range(2):
        assert cli("init", *FROM, files={} if (folder / HOOKS).exists() else {HOOKS: saved(before)}).status == 0
        assert contents(folder)[HOOKS] == saved(after)


def test_preks_own_file_gets_the_hook(cli, folder):
    before = '[[repos]]\nrepo = "builtin"  # Ours.\nhooks = [{ id = "check-yaml" }]\n'
    assert "prek install" in cli("init", *FROM, files={"prek.toml": before}).out
    cli("init", *FROM)
    ours = f'\n[[repos]]\nrepo = "{REPO}"\nrev = "v1.0"\nhooks = [{{ id = "deflint" }}]\n'
    assert contents(folder)["prek.toml"] == before + ours
    assert not (folder / HOOKS).exists()


@pytest.mark.parametrize("hook", ["id: deflint-project", "{id: agents, entry: uv run deflint check}"])
def test_other_ways_of_running_deflint_count(cli, folder, hook):
    files = {
        "deflint.toml": "",
        HOOKS: f"repos:\n- repo: local\n  hooks:\n  - {hook}\n",
        ".github/workflows/ci.yaml": "jobs:\n  a:\n    steps:\n      - run: deflint check\n",
    }
    assert cli("init", "--workflow", *FROM, files=files).status == 0
    assert contents(folder) == files


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (HOOKS, b"repos:\n  - [\n", "it cannot be read (line 2"),
        (HOOKS, b"repos: [{repo: meta, hooks: []}]\n", "not a list with an entry on each line"),
        (HOOKS, b"{repos: []}\n", "takes no further lines"),
        (HOOKS, b"- repo: meta\n", 'does not hold a "repos" list'),
        (HOOKS, b"repos:\n- repo: meta\n  a: |\n    no line end", "takes no further lines"),
        (HOOKS, b"# caf\xe9\nrepos: []\n", "not UTF-8"),
        (HOOKS, "repos: []\n".encode("utf-16"), "not UTF-8"),
        ("pyproject.toml", b"[project\n", "it cannot be read (line 1"),
        ("pyproject.toml", b"tool = {a = 1}\n", "takes no further table"),
        ("prek.toml", b"repos = []\n", "takes no further table"),
    ],
)
def test_file_that_cannot_be_edited_safely_is_left_alone(cli, folder, name, content, reason):
    outcome = cli("init", "--workflow", *FROM, files={name: content})
    assert (outcome.status, (folder / name).read_bytes()) == (1, content)
    message, *by_hand = outcome.err.splitlines()
    assert message.startswith(f"deflint: {name}: left alone, because ")
    assert reason in message
    assert any("deflint" in line for line in by_hand)
    assert (folder / WORKFLOW).exists()


def test_bad_settings_stop_it_before_any_change(cli, folder):
    outcome = cli("init", *FROM, files={"deflint.toml": "exclud = []\n"})
    assert (outcome.status, list(contents(folder))) == (2, ["deflint.toml"])
    assert 'deflint.toml:1:1: unknown key "exclud"' in outcome.err


def test_plugins_are_not_run(cli):
    assert cli("init", *FROM, files={"deflint.toml": 'plugins = ["a.py"]\n', "a.py": "raise SystemExit"}).status == 0


def test_obstacle_is_named(cli):
    outcome = cli("init", "--workflow", *FROM, files={".github": "", "deflint.toml/a": ""})
    assert outcome.status == 1
    assert "deflint.toml: left alone, because it is not a regular file" in outcome.err
    assert f"{WORKFLOW}: left alone, because it cannot be written" in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_link_and_mode_survive_and_nothing_outside_is_written(cli, folder):
    write_files(folder, {"shared/hooks.yaml": "repos: []\n", "../elsewhere.toml": ""})
    os.chmod("shared/hooks.yaml", 0o640)
    os.symlink("shared/hooks.yaml", HOOKS)
    os.symlink("../elsewhere.toml", "pyproject.toml")
    cli("init", *FROM)
    assert (os.path.islink(HOOKS), os.stat(HOOKS).st_mode & 0o777) == (True, 0o640)
    assert contents(folder)["shared/hooks.yaml"] == "repos:\n" + OURS
    assert (folder / "../elsewhere.toml").read_text() == ""
