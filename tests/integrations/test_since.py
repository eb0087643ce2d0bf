import os
import re
import shlex
import shutil
from contextlib import closing

import pytest

from deflint.base.source import Disk
from deflint.history.git import Repository
from deflint.history.revision import Revision
from integrations.samples import PROMPTED, reported
from support import AGENT, HOT_AGENT, git, write_files

needs_links = pytest.mark.skipif(os.name == "nt", reason="needs symlinks")


@pytest.fixture
def new(cli):
    return lambda *arguments, files=None: reported(
        cli("check", "--format", "json", "--since", "main", *arguments, files=files)
    )


def test_only_new_findings_are_reported_and_moved_lines_are_not_new(commit, new, cli):
    commit({"a/agent.yaml": HOT_AGENT})
    assert new(files={"a/agent.yaml": "# Moved.\r\n\r\n" + HOT_AGENT.replace("\n", "\r\n")}) == []
    done = cli("check", "--since", "main")
    assert (done.status, done.err) == (0, "deflint: --since main hides 1 older finding\n")
    assert new(files={"a/agent.yaml": HOT_AGENT + "colour: red\n", "b/agent.yaml": HOT_AGENT}) == [
        "a/agent.yaml:8:1 holodeck/unknown-key",
        "b/agent.yaml:5:16 holodeck/invalid-value",
    ]


def test_another_wrong_value_is_new(commit, new):
    commit({"agent.yaml": HOT_AGENT})
    assert new(files={"agent.yaml": HOT_AGENT.replace(": 3", ": 4")}) == ["agent.yaml:5:16 holodeck/invalid-value"]


def test_of_two_like_findings_the_added_one_is_new(commit, new):
    commit({"agent.yaml": AGENT + "tools:\n  - 1  # old\n"})
    assert new(files={"agent.yaml": AGENT + "tools:\n  - 1  # new\n  - 1  # old\n"}) == [
        "agent.yaml:8:5 holodeck/wrong-type"
    ]


def test_a_deleted_prompt_breaks_its_untouched_agent(commit, new, folder):
    commit({"agent.yaml": PROMPTED, "prompt.md": "Be brief."})
    (folder / "prompt.md").unlink()
    assert new() == ["agent.yaml:6:9 holodeck/missing-file"]


def test_a_warning_that_became_an_error_is_new(commit, new):
    commit({"agent.yaml": PROMPTED, ".gitignore": "prompt.md\n"})
    assert new() == []
    assert new(files={".gitignore": ""}) == ["agent.yaml:6:9 holodeck/missing-file"]


def test_the_merge_base_counts_not_the_tip(commit, new):
    commit({"a/agent.yaml": HOT_AGENT})
    git("branch", "topic")
    commit({"a/agent.yaml": AGENT, "b/agent.yaml": HOT_AGENT})
    git("switch", "topic")
    commit({"b/agent.yaml": HOT_AGENT})
    assert new() == ["b/agent.yaml:5:16 holodeck/invalid-value"]


@pytest.mark.parametrize("paths", [[], ["né w"], ["né w/agent.yaml"]])
@pytest.mark.parametrize("state", ["untracked", "staged", "committed"])
def test_a_renamed_file_is_not_new(commit, new, folder, state, paths):
    commit({"old/agent.yaml": HOT_AGENT})
    git("switch", "-c", "topic")
    (folder / "old").rename(folder / "né w")
    write_files(folder, {"né w/agent.yaml": HOT_AGENT + "colour: red\n"})
    if state != "untracked":
        git("add", "-A") if state == "staged" else commit()
    assert new(*paths) == ["né w/agent.yaml:8:1 holodeck/unknown-key"]


def test_a_deleted_file_excuses_no_unrelated_one(commit, new, folder):
    commit({"a.yaml": HOT_AGENT})
    (folder / "a.yaml").unlink()
    other = "name: other\nmodel:\n  provider: ollama\n  name: llama\n  temperature: 3\ninstructions: {inline: Hello.}\n"
    assert new(files={"b.yaml": other}) == ["b.yaml:5:16 holodeck/invalid-value"]


def test_a_named_path_need_not_exist_at_the_base(commit, new, folder, monkeypatch):
    commit()
    assert new("x", files={"x/agent.yaml": HOT_AGENT}) == ["x/agent.yaml:5:16 holodeck/invalid-value"]
    monkeypatch.chdir(folder / "x")
    assert new() == new("agent.yaml") == ["agent.yaml:5:16 holodeck/invalid-value"]


def test_todays_settings_judge_both_sides(commit, new):
    commit({"agent.yaml": HOT_AGENT, "deflint.toml": 'exclude = ["agent.yaml"]\n'})
    assert new(files={"deflint.toml": ""}) == []


def test_nothing_is_written(commit, new, folder):
    def snapshot():
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}

    commit({"a/agent.yaml": HOT_AGENT, "b/agent.yaml": HOT_AGENT})
    (folder / "a").rename(folder / "c")
    os.utime(folder / "b/agent.yaml", (1, 1))
    before = snapshot()
    assert new() == []
    assert snapshot() == before


@needs_links
def test_links_are_followed_as_they_were(commit, new, folder):
    (folder / "prompt.md").symlink_to("texts/one.md")
    commit({"agent.yaml": PROMPTED, "texts/one.md": "Be brief."})
    (folder / "prompt.md").unlink()
    (folder / "prompt.md").symlink_to("texts/two.md")
    assert new() == ["agent.yaml:6:9 holodeck/missing-file"]


@needs_links
def test_a_revision_answers_as_the_disk_does(commit, folder):
    write_files(folder, {"a/b/x\n.txt": "text", "empty": ""})
    links = {"up": "a/b/..", "a/back": "../up/b", "loop": "loop", "out": str(folder.parent), "gone": "no/where"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    head, disk = commit(), Disk()
    with closing(Revision(Repository(str(folder)), head)) as revision:
        for name in (*links, "a/back/x\n.txt", "out/project/up", "empty", "empty/below", "absent"):
            real = revision.resolve(str(folder / name))
            assert (real, revision.kind(real)) == (disk.resolve(str(folder / name)), disk.kind(real))
        assert revision.entries(str(folder / "a")) == disk.entries(str(folder / "a"))
        assert [revision.read(str(folder / "a/b/x\n.txt"), limit) for limit in (2, 9, 4)] == [b"te", b"text", b"text"]
        assert revision.read(str(folder / "empty"), 9) == b""


def test_a_submodule_is_read_at_its_old_commit(commit, new, folder):
    write_files(folder, {"sub/agent.yaml": HOT_AGENT})
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "One"]):
        git(*command, cwd=folder / "sub")
    commit()
    assert new(files={"sub/agent.yaml": HOT_AGENT + "colour: red\n"}) == ["sub/agent.yaml:8:1 holodeck/unknown-key"]


@pytest.mark.parametrize("ref", ["origin/main", "main", "HEAD~1"])
def test_a_shallow_clone_is_told_what_to_fetch_and_that_works(commit, cli, folder, monkeypatch, ref):
    commit({"agent.yaml": HOT_AGENT})
    git("switch", "-c", "topic")
    commit()
    git("clone", "--depth", "1", folder.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    done = cli("check", "--since", ref)
    assert (done.status, done.out) == (2, "")
    assert "shallow" in done.err
    assert "fetch-depth: 0" in done.err
    git(*shlex.split(re.search(r"run: git (.*)\. In CI", done.err)[1]))
    assert cli("check", "--since", ref).status == 0


def test_other_obstacles_are_named(commit, cli, folder, monkeypatch):
    def complaint(ref):
        done = cli("check", f"--since={ref}")
        assert done.status == 2
        return done.err

    assert "none yet" in complaint("main")
    commit()
    for ref in ("mian", "", "--output=x", "main:agent.yaml"):
        assert "no branch, tag or commit" in complaint(ref)
    git("switch", "--orphan", "other")
    commit({"x": ""})
    assert "no commit in common" in complaint("main")
    monkeypatch.setenv("PATH", str(folder))
    assert "needs git" in complaint("main")
    shutil.move(folder / ".git", folder.parent / "moved")
    assert "needs a git repository" in complaint("main")


def test_files_that_resemble_each_other_each_keep_their_own_past(commit, new, folder):
    commit({f"old/{n}/agent.yaml": HOT_AGENT.replace(": 3", f": {n}") for n in range(3, 7)})
    (folder / "old").rename(folder / "new")
    assert new() == []
