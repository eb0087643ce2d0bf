"""In a work tree, git says which files a folder holds."""

import json
import os
import subprocess

import pytest

from support import AGENT, HOT_AGENT, REPOSITORY, git, needs_posix, write_files

HOT = "5:16 error holodeck/invalid-value"
ONLY_AGENTS = "*\n!*/\n!agent.yaml\n"
FIXABLE = AGENT.replace("gpt-4x\n", "gpt-4x\n  temprature: 0.2\n")
UNIQUELY_NAMED = (REPOSITORY / "examples/clean/caxton/sowing-calendar.toml").read_text("utf-8")


@pytest.fixture(autouse=True)
def plain_git(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def checkout(path, files):
    """Make a repository that tracks these files, ignored or not."""
    write_files(path, files)
    for command in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "One"]):
        git(*command, cwd=path)


@pytest.fixture
def asked(monkeypatch):
    """The command lines of the processes that are started."""
    lines, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda line, **options: lines.append(line) or start(line, **options))
    return lines


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_gitignore_that_lists_what_to_keep(lint, is_repository):
    agent = HOT_AGENT.replace("inline: Answer briefly.", "file: prompt.md")
    if is_repository:
        git("init", "-q")
    assert lint({".gitignore": ONLY_AGENTS + "!*.md\n", "a/b/agent.yaml": agent, "a/other.yaml": HOT_AGENT}) == [
        f"a/b/agent.yaml:{HOT}",
        "a/b/agent.yaml:7:9 error holodeck/missing-file",
    ]


def test_a_tracked_file_counts_under_an_ignored_folder(lint):
    checkout(".", {".gitignore": "out/\n", "out/é/kept.yaml": HOT_AGENT})
    assert lint({"out/é/made.yaml": HOT_AGENT, "new.yaml": HOT_AGENT}) == [f"new.yaml:{HOT}", f"out/é/kept.yaml:{HOT}"]
    assert lint({}, "out") == [f"out/é/kept.yaml:{HOT}", f"out/é/made.yaml:{HOT}"]


def test_a_tracked_file_is_not_ignored_for_rules_either(folder):
    from deflint.api import Options, open_file

    checkout(".", {".gitignore": "*.py\n", "kept.py": ""})
    write_files(".", {"made.py": ""})
    root = open_file("kept.py", Options()).parent
    assert [root.join(name).is_ignored for name in ("kept.py", "made.py", "absent.py")] == [False, True, True]


def test_the_clones_own_excludes_count_unless_the_folder_is_named(lint):
    git("init", "-q")
    assert lint({".git/info/exclude": "mine/\nb.yaml\n", "mine/a.yaml": HOT_AGENT, "b.yaml": HOT_AGENT}) == []
    assert lint({}, "mine") == [f"mine/a.yaml:{HOT}"]


def test_a_name_that_the_disk_spells_differently_is_found(lint, folder):
    checkout(".", {".gitignore": "*\n", "Caf\u00e9/agent.yaml": HOT_AGENT})
    (folder / "Caf\u00e9").rename("cafe\u0301")
    assert len(lint({})) == 1


def test_a_tracked_file_that_is_gone_from_the_disk_is_not_missed(cli, folder):
    checkout(".", {"a/agent.yaml": HOT_AGENT, "b.yaml": AGENT})
    (folder / "a/agent.yaml").unlink()
    done = cli("check")
    assert (done.status, done.err) == (0, "")


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("command", [["worktree", "add", "-q"], ["clone", "-q", "."]], ids=["worktree", "clone"])
def test_a_nested_checkout_is_another_project(cli, lint, folder, monkeypatch, command, has_git):
    checkout(".", {"calendar.toml": UNIQUELY_NAMED, "agent.yaml": FIXABLE})
    git(*command, ".worktrees/f")
    if not has_git:
        monkeypatch.setenv("PATH", str(folder))
    assert lint({}) == lint({}, ".worktrees/f") == ["agent.yaml:5:3 error holodeck/unknown-key"]
    assert cli("check", "--fix").status == 0
    assert (folder / ".worktrees/f/agent.yaml").read_text() == FIXABLE
    assert cli("check", "--fix", ".worktrees/f").status == 0


@pytest.mark.parametrize("has_git", [True, False])
def test_a_submodule_is_checked_but_fixed_only_when_named(cli, lint, folder, monkeypatch, has_git):
    checkout("sub", {"agent.yaml": FIXABLE, ".gitignore": "made.yaml\n"})
    checkout(".", {".gitmodules": '[submodule "sub"]\n\tpath = sub\n', ".gitignore": "agent.yaml\n"})
    if not has_git:
        monkeypatch.setenv("PATH", str(folder))
    assert lint({"sub/made.yaml": HOT_AGENT}) == ["sub/agent.yaml:5:3 error holodeck/unknown-key"]
    done = cli("check", "--fix")
    assert (done.status, "--fix" in done.out, (folder / "sub/agent.yaml").read_text()) == (1, False, FIXABLE)
    assert "Checked 1 file (1 holodeck): 1 error." in cli("check", ".", "sub").out
    assert cli("check", "--fix", ".", "sub").status == 0


def test_checkouts_in_a_plain_folder_are_checked_apart_and_not_fixed(cli, lint):
    for name in ("one", "two"):
        checkout(name, {"calendar.toml": UNIQUELY_NAMED, "a.yaml": FIXABLE, ".gitignore": "*.yaml\n"})
    assert cli("check", "--fix").status == 1
    assert lint({}) == [f"{name}/a.yaml:5:3 error holodeck/unknown-key" for name in ("one", "two")]


def test_a_broken_repository_is_walked_as_a_plain_folder(lint, folder):
    checkout(folder.parent, {".gitignore": "project/\n"})
    files = {".git/HEAD": "", ".gitignore": "b.yaml\n", "a.yaml": HOT_AGENT, "b.yaml": HOT_AGENT}
    assert lint(files) == [f"a.yaml:{HOT}"]


def test_git_is_asked_once_and_only_for_a_search(cli, folder, asked):
    checkout(".", {"a/agent.yaml": FIXABLE, "calendar.toml": UNIQUELY_NAMED})
    asked.clear()
    assert (cli("check", "a/agent.yaml").status, asked) == (1, [])
    assert (cli("check", "--fix").status, len(asked)) == (0, 1)


@pytest.fixture
def foreign(monkeypatch):
    """Call this to have git take every repository for another user's."""
    return lambda: monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


@pytest.mark.parametrize("layout", ["plain", "split index", "linked"])
def test_another_users_repository_is_checked_as_git_sees_it(lint, folder, monkeypatch, foreign, layout):
    checkout(".", {".gitignore": "out/\n", "out/agent.yaml": HOT_AGENT})
    write_files(".", {".git/info/exclude": "mine.yaml\n"})
    if layout == "split index":
        git("update-index", "--split-index")
    if layout == "linked":
        git("worktree", "add", "-q", "../linked")
        monkeypatch.chdir("../linked")
    write_files(".", {"mine.yaml": HOT_AGENT, "new.yaml": HOT_AGENT})
    foreign()
    assert lint({}) == [f"new.yaml:{HOT}", f"out/agent.yaml:{HOT}"]


def test_since_says_how_to_trust_another_users_repository(cli, folder, monkeypatch, foreign):
    checkout(".", {"agent.yaml": HOT_AGENT})
    foreign()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder.parent / "gitconfig"))
    done = cli("check", "--since", "HEAD")
    assert (done.status, "another user" in done.err) == (2, True)
    subprocess.run(done.err.partition("run: ")[2], shell=True, check=True)
    assert cli("check", "--since", "HEAD").status == 0


@needs_posix
@pytest.mark.parametrize("is_foreign", [True, False])
def test_no_command_in_a_repositorys_configuration_runs(lint, folder, foreign, is_foreign):
    checkout(".", {"agent.yaml": HOT_AGENT})
    git("config", "core.fsmonitor", "touch ran; false")
    git("ls-files")
    (folder / "ran").unlink()
    if is_foreign:
        foreign()
    assert (lint({}), (folder / "ran").exists()) == ([f"agent.yaml:{HOT}"], False)


def test_since_reads_what_the_old_commit_tracked(cli):
    checkout(".", {".gitignore": "out/\n", "out/agent.yaml": HOT_AGENT})
    assert json.loads(cli("check", "--since", "HEAD", "--format", "json").out)["findings"] == []


def test_the_server_notices_a_changed_gitignore(folder):
    from deflint.config import Options
    from deflint.engine.run import run
    from deflint.server.watching import WatchedDisk

    checkout(".", {".gitignore": "", "agent.yaml": AGENT})
    run(["."], Options(), disk := WatchedDisk())
    assert not disk.has_changed()
    (folder / ".gitignore").write_text("out/\n")
    assert disk.has_changed()
