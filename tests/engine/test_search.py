"""A narrowed or remembered search finds what a walk of the whole project would."""

import os
from contextlib import closing

import pytest

from deflint.base.git import Git
from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.history.git import Repository
from deflint.history.revision import Revision
from deflint.history.views import Staged
from deflint.server.snapshot import Buffer, Snapshot
from deflint.workspace import Workspace
from support import AGENT, CASES, git, write_files

TREE = {
    "a/hit.py": "needle",
    "a/miss.py": "hay",
    "a/b/HIT.PY": "needle",
    "a-z/hit.py": "needle",
    "a/hit.txt": "needle",
    "a/ignored.py": "needle",
    "a/excluded/hit.py": "needle",
    "a/node_modules/hit.py": "needle",
    "a/env/pyvenv.cfg": "",
    "a/env/hit.py": "needle",
    ".gitignore": "ignored.py\n",
    "deflint.toml": 'exclude = ["a/excluded/**"]\n',
}


def project_on(source, root=os.curdir):
    return Workspace(os.path.abspath(root), source, SettingsFinder(Options()))


def needles(source, below=""):
    project = project_on(source)
    top = project.file(project.root).join(below)
    return [file.project_path for file in project.files_with_suffix(".py", below=top, holding=["needle"])]


def commit_all(cwd=os.curdir):
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "One"]):
        git(*command, cwd=cwd)
    return git("rev-parse", "HEAD", cwd=cwd).stdout.strip()


@pytest.fixture
def reads(monkeypatch):
    names, read = [], Disk.read
    monkeypatch.setattr(
        Disk, "read", lambda self, path, limit: names.append(os.path.basename(path)) or read(self, path, limit)
    )
    return names


def staged():
    return Staged(Git(os.getcwd()), (), {})


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
@pytest.mark.parametrize("source", [Disk, staged])
def test_git_finds_what_it_does_not_read_too(folder, monkeypatch, reads, source):
    write_files(folder, {**TREE, "sub/hit.py": "needle", "hidden.py": "hay", "needle.py": "", "needle/miss.py": ""})
    (folder / "link.py").symlink_to("a/hit.txt")
    commit_all(folder / "sub")
    commit_all()
    git("update-index", "--assume-unchanged", "hidden.py")
    write_files(folder, {"hidden.py": "needle", "untracked.py": "needle"})
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    top = ["hidden.py", "link.py", "needle.py", *["untracked.py"] * (source is Disk)]
    assert needles(source()) == [*top, "a/hit.py", "a/b/HIT.PY", "a-z/hit.py", "sub/hit.py"]
    assert "miss.py" not in reads


@pytest.mark.parametrize("settings", ["deflint.toml", "a/deflint.toml"])
def test_a_search_finds_a_file_that_is_assigned_whatever_its_suffix(folder, lint, settings):
    assigning = '[[overrides]]\npaths = ["*.agent"]\ndialect = "holodeck"\n'
    write_files(folder, {settings: assigning, "a/one.agent": AGENT + "response_format: reply.json\n"})
    commit_all()
    assert lint({"a/reply.json": '{"type": "dict"}'}, "a/reply.json") == [
        "a/reply.json:1:10 error holodeck/response-format-schema"
    ]


@pytest.mark.parametrize("room", [0, 100])
def test_a_narrowed_search_skips_what_the_walk_skips(folder, monkeypatch, room):
    monkeypatch.setattr("deflint.model.tree._MAX_TEXT", room)
    write_files(folder, TREE)
    (folder / "a/wide.py").write_text("needle", encoding="utf-16")
    assert needles(Disk()) == ["a/hit.py", "a/wide.py", "a/b/HIT.PY", "a-z/hit.py"]
    assert needles(Disk(), "a") == ["a/hit.py", "a/wide.py", "a/b/HIT.PY"]
    assert [needles(Disk(), name) for name in ("a/excluded", "a/node_modules", "a/env", "absent")] == [[]] * 4


def test_an_overlay_is_read_only_where_it_differs(folder, reads):
    write_files(folder, TREE)
    disk = Disk()
    changes = {"a/hit.py": b"hay", "new/hit.py": b"needle", "a/ignored.py": b"needle", "a/env/x.py": b"needle"}
    assert needles(Overlay(disk, changes)) == ["a/b/HIT.PY", "a-z/hit.py", "new/hit.py"]
    reads.clear()
    assert needles(disk) == ["a/hit.py", "a/b/HIT.PY", "a-z/hit.py"]
    assert needles(Overlay(disk, changes)) == ["a/b/HIT.PY", "a-z/hit.py", "new/hit.py"]
    assert "miss.py" not in reads


def test_a_revision_is_read_only_where_it_differs(folder, reads):
    write_files(folder, TREE)
    head, disk = commit_all(), Disk()
    write_files(folder, {"a/hit.py": "hay", "untracked.py": "needle"})
    (folder / "a-z/hit.py").unlink()
    assert needles(disk) == ["untracked.py", "a/b/HIT.PY"]
    reads.clear()
    with closing(Revision(Repository(str(folder)), head, disk)) as then:
        assert needles(then) == ["a/hit.py", "a/b/HIT.PY", "a-z/hit.py"]
    assert "miss.py" not in reads


def test_a_changed_submodule_is_searched_again(folder):
    write_files(folder, {"sub/hit.py": "needle"})
    commit_all(folder / "sub")
    head, disk = commit_all(), Disk()
    write_files(folder, {"sub/hit.py": "hay"})
    assert needles(disk) == []
    with closing(Revision(Repository(str(folder)), head, disk)) as then:
        assert needles(then) == ["sub/hit.py"]


def test_a_revision_asks_git_only_for_files_that_differ_from_the_disk(folder, monkeypatch):
    write_files(folder, {"same": "one\n", "crlf": "two\n", "hidden": "three\n"})
    head = commit_all()
    git("update-index", "--assume-unchanged", "hidden")
    write_files(folder, {"crlf": "two\r\n", "hidden": "other\n"})
    with closing(Revision(Repository(str(folder)), head)) as then:
        assert then.read(str(folder / "hidden"), 99) == b"three\n"
        monkeypatch.setattr(Repository, "content", None)
        assert [then.read(str(folder / name), 99) for name in ("same", "crlf")] == [b"one\n", b"two\n"]


def test_an_edit_sees_a_new_file_without_reading_the_others_again(folder, reads):
    write_files(folder, {"reply.json": "", "other.yaml": "a: 1\n"})
    buffers = [Buffer((folder / "reply.json").as_uri(), 1, '{"type": "dict"}')]
    first = Snapshot(buffers, Options(), "utf-16")
    reads.clear()
    second = Snapshot(buffers, Options(), "utf-16", first.disk)
    assert (second.findings, "other.yaml" in reads) == ({}, False)
    write_files(folder, {"agent.yaml": AGENT + "response_format: reply.json\n"})
    os.utime(folder, ns=(0, 0))  # The clock may not have moved since the folder was listed.
    (found,) = Snapshot(buffers, Options(), "utf-16", second.disk).findings[str(folder / "reply.json")]
    assert (found.rule, found.location.line, found.location.column) == ("holodeck/response-format-schema", 1, 10)


@pytest.mark.untraced
def test_a_first_look_turns_away_no_file_of_its_dialect():
    project = project_on(Disk(), CASES)
    files = [project.file(str(path)) for path in CASES.rglob("*")]
    ours = [(file, dialect) for file in files if (dialect := project.dialect_of(file))]
    unassigned = [(file, dialect) for file, dialect in ours if not project.assigned_dialect(file)]
    assert len(unassigned) > 100
    assert [file for file, dialect in unassigned if not dialect.may_recognise(file)] == []
