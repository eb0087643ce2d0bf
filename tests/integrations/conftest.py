import os
import shutil

import pytest
from filelock import FileLock

from support import REPOSITORY, git, write_files


@pytest.fixture(autouse=True)
def plain_git(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


@pytest.fixture
def commit(folder):
    """Make `folder` a repository on the branch main. Calling this writes files and commits everything."""
    git("init", "-q", "-b", "main")

    def run(files=None):
        write_files(folder, files or {})
        git("add", "-A")
        git("commit", "-q", "--allow-empty", "-m", "A change")
        return git("rev-parse", "HEAD").stdout.strip()

    return run


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all of a run's workers, so that a slow install happens once."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base).resolve()


@pytest.fixture
def release(shared_folder):
    """A repository that holds the product as it is in the work tree now, committed or not."""
    clone = shared_folder / "deflint release"
    with FileLock(shared_folder / "release.lock"):
        if not clone.exists():
            for name in ("linter", "rules", "action"):
                shutil.copytree(REPOSITORY / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
            for name in (
                "action.yml",
                ".pre-commit-hooks.yaml",
                "pyproject.toml",
                "requirements.lock",
                "README.md",
                "LICENSE",
            ):
                shutil.copy(REPOSITORY / name, clone)
            for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Release"]):
                git(*command, cwd=clone)
    return clone
