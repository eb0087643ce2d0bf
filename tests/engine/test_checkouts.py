"""The verdict does not depend on how, or on which system, a repository was checked out."""

import ntpath
import os
import shutil
from types import SimpleNamespace

import pytest

from deflint.base.source import Disk
from deflint.config import Options
from deflint.engine.run import run
from deflint.model import files
from support import AGENT, HOT_AGENT, git, needs_posix, places, write_files


def needing(path):
    return AGENT.replace("inline: Answer briefly.", f"file: {path}")


def commit(folder, contents):
    write_files(folder, contents)
    for command in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-q", "-m", "A change"]):
        git(*command, cwd=folder)
    return folder


@pytest.fixture
def origin(tmp_path):
    return tmp_path / "origin"


SPREAD = {
    "app/agent.yaml": needing("../prompts/a.md"),
    "app/wrong/agent.yaml": needing("../../prompts/b.md"),
    "prompts/a.md": "Be brief.",
    "other/deep/agent.yaml": HOT_AGENT.replace("name: gpt", "nmae: gpt"),
}
MISSING = "app/wrong/agent.yaml:6:9 error holodeck/missing-file"


@pytest.mark.parametrize("manner", [["app"], ["--sparse-index", "app"], ["--no-cone", "/app/"]])
def test_files_outside_a_sparse_checkout_are_read_from_git(folder, cli, lint, manner):
    commit(folder, SPREAD)
    whole = lint({})
    git("sparse-checkout", "set", *manner)
    assert MISSING in whole
    assert (lint({}), lint({}, "app/agent.yaml")) == (whole, [])
    assert cli("agents", "--since", "HEAD").out.startswith("No agent was")
    assert cli("check", "--fix", "--unsafe-fixes").status == 1
    assert not (folder / "other").exists()


def test_files_that_a_partial_clone_has_not_fetched_are_unknown(origin, folder, cli, lint):
    git("config", "uploadpack.allowFilter", "true", cwd=commit(origin, SPREAD))
    git("clone", "-q", "--filter=blob:none", origin.as_uri(), ".")
    cli("baseline")
    git("sparse-checkout", "set", "app")
    done = cli("check", "--no-baseline")
    assert (done.status, done.err) == (0, "deflint: prompts: skipped, because it is not checked out\n")
    assert "other/deep" not in cli("check").err
    assert cli("agents", "--since", "HEAD").out.startswith("No agent was")


def test_a_file_in_a_submodule_that_is_not_initialised_is_unknown(origin, tmp_path, cli):
    prompts = commit(tmp_path / "prompts", {"a.md": "Be brief."})
    commit(origin, {"agent.yaml": needing("shared/a.md")})
    git("-c", "protocol.file.allow=always", "submodule", "add", str(prompts), "shared", cwd=origin)
    git("clone", "-q", str(commit(origin, {})), ".")
    for arguments in ([], ["--hook", "agent.yaml"]):
        done = cli("check", *arguments)
        assert (done.status, done.err) == (0, "deflint: shared: skipped, because it is not checked out\n")
    assert cli("check", "shared").err == "deflint: error: shared: not checked out\n"


@needs_posix
def test_a_link_that_git_wrote_as_a_file_is_followed(origin, folder, lint):
    write_files(origin, {"agent.yaml": needing("linked/a.md"), "b/agent.yaml": needing("gone.md"), "real/a.md": "Hi."})
    (origin / "linked").symlink_to("real")
    (origin / "b/gone.md").symlink_to("../nowhere.md")
    git("clone", "-q", "-c", "core.symlinks=false", str(commit(origin, {})), ".")
    assert lint({}) == ["b/agent.yaml:6:9 error holodeck/missing-file"]
    assert lint({"b/gone.md": "A prompt in the place of the link."}) == []


def test_a_tracked_file_that_was_deleted_is_missing(folder, lint):
    commit(folder, SPREAD)
    git("sparse-checkout", "set", "app", "prompts")
    shutil.rmtree("prompts")
    assert lint({}, "app/agent.yaml") == ["app/agent.yaml:6:9 error holodeck/missing-file"]


class FoldingDisk(Disk):
    """As on Windows and macOS, for a tree whose names are all in lower case."""

    def _stored(self, path):
        return os.getcwd() + path[len(os.getcwd()) :].lower() if path.startswith(os.getcwd()) else path

    def kind(self, path):
        return super().kind(self._stored(path))

    def entries(self, folder):
        return super().entries(self._stored(folder))

    def read(self, path, limit):
        return super().read(self._stored(path), limit)


@pytest.mark.parametrize(
    ("path", "is_found"), [("prompts/a.md", True), ("prompts/A.md", False), ("Prompts/a.md", False)]
)
def test_a_path_in_the_wrong_case_is_missing_on_every_disk(folder, path, is_found):
    write_files(folder, {"agent.yaml": needing(path), "prompts/a.md": "Be brief."})
    result = run(["."], Options(), FoldingDisk())
    assert places(result) == ([] if is_found else ["agent.yaml:6:9 error holodeck/missing-file"])
    assert is_found or '"prompts/a.md"' in result.findings[0].help


@pytest.mark.parametrize(
    ("written", "is_usual"),
    [("../p/a.md", True), ("..\\p\\a.md", False), ("../p/a.md.", False), ("../p /a.md", False)],
)
def test_windows_reads_a_written_path_as_linux_does(monkeypatch, written, is_usual):
    folder = files.File(SimpleNamespace(file=str), "C:\\r\\app", "app")
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, sep="\\"))
    joined = folder.join(written)
    opened = "\\".join(part.rstrip(". ") for part in joined.split("\\"))  # As Windows does.
    assert (opened == "C:\\r\\p\\a.md") == is_usual
