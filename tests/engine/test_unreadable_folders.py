"""What lies in a folder that cannot be read is unknown, not absent."""

import errno
import os
import shutil
import subprocess

import pytest

from deflint.base.source import Disk
from support import AGENT, DEFLINT, git, needs_posix, write_files

FILES = {
    "agent.yaml": AGENT.replace("inline: Answer briefly.", "file: locked/deep/prompt.md"),
    "locked/deep/prompt.md": "Be brief.",
    "locked/agent.yaml": AGENT,
}
NOTICE = "deflint: locked: skipped, because the folder cannot be read: Permission denied\n"


@pytest.fixture
def locked(folder, monkeypatch):
    """Permissions do not bind root, as which CI often runs."""
    write_files(folder, FILES)
    for name, below in (("lstat", os.sep), ("scandir", "")):

        def refuse(path, call=getattr(os, name), below=below, **options):  # noqa: B008
            if str(path).startswith(f"{folder / 'locked'}{below}"):
                raise PermissionError(errno.EACCES, "Permission denied")
            return call(path, **options)

        monkeypatch.setattr(os, name, refuse)


@pytest.mark.parametrize("path", [".", "agent.yaml"])
def test_a_file_in_it_is_not_missing(cli, locked, path):
    done = cli("check", path)
    assert (done.status, done.err) == (0, NOTICE)


@pytest.mark.parametrize("path", ["locked", "locked/agent.yaml", "locked/deep"])
def test_naming_it_is_an_error_with_the_cause(cli, locked, path):
    done = cli("check", path)
    assert (done.status, done.out, done.err) == (2, "", f"deflint: error: {path}: cannot be read: Permission denied\n")


@needs_posix
def test_with_real_permissions_in_a_work_tree(folder):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("cannot make permissions bind root")
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    write_files(folder, FILES | {"private/agent.yaml": AGENT})
    git("init", "-q")
    for name in ("locked", "private"):
        (folder / name).chmod(0)
    done = subprocess.run([*bound, DEFLINT, "check"], capture_output=True, text=True)
    for name in ("locked", "private"):
        (folder / name).chmod(0o700)
    assert (done.returncode, done.stderr) == (0, NOTICE + NOTICE.replace("locked", "private"))


@pytest.mark.parametrize(
    ("method", "name", "what"),
    [("read", "locked/agent.yaml", "file"), ("read", "locked/deep/prompt.md", "file"), ("entries", "locked", "folder")],
)
def test_a_run_that_cannot_read_what_git_tracks_has_no_verdict(cli, folder, monkeypatch, method, name, what):
    def refuse(disk, path, *rest, call=getattr(Disk, method)):  # noqa: B008
        if path == str(folder / name):
            raise PermissionError(errno.EACCES, "Permission denied")
        return call(disk, path, *rest)

    write_files(folder, FILES)
    git("init", "-q")
    git("add", ".")
    monkeypatch.setattr(Disk, method, refuse)
    done = cli("check")
    assert (done.status, done.err) == (2, f"deflint: error: {name}: the {what} cannot be read: Permission denied\n")
    done = cli("check", files={"deflint.toml": 'exclude = ["locked"]'})
    assert (done.status, done.err) == (0, "")
