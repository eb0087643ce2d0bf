"""Where a project starts, and how its paths are shown."""

import os
from collections.abc import Iterator

LONGEST_LINK = 4096


def upwards(path: str) -> Iterator[str]:
    """A path, and then each folder around it."""
    yield path
    while path != (path := os.path.dirname(path)):
        yield path


DEPENDENCY_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj"),
        *("node_modules", "bower_components", ".pnpm-store", ".yarn", ".next", ".turbo", "vendor"),
        *(".venv", "site-packages", "__pypackages__", "__pycache__", ".tox", ".nox", ".eggs"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".terraform"),
    }
)


def holds(folder: str, path: str) -> bool:
    """Whether a path is the folder or lies in it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def find_root(path: str, is_folder: bool) -> str:
    """The git root, else the working directory if the path is in it, else the path's own folder."""
    start = folder = path if is_folder else os.path.dirname(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            working = os.path.realpath(os.curdir)
            return working if holds(working, start) else start
    return folder


def outermost_root(root: str, workspace: str | None = None) -> str:
    """The root of the repository that holds a submodule, but none above `workspace` or the working directory's own."""
    limit = os.path.realpath(workspace) if workspace else find_root(os.path.realpath(os.curdir), is_folder=True)
    while root != limit and root.startswith(os.path.join(limit, "")):
        from deflint.base.source import Disk

        outer = find_root(root, is_folder=False)
        if root not in (Disk().listing(outer) or ()):
            break
        root = outer
    return root


def shown_path(path: str) -> str:
    """An absolute path as a person would type it from the working directory."""
    try:
        inside = path.removeprefix(os.getcwd() + os.sep)  # The usual case, and far quicker.
        path = os.path.relpath(path) if inside in (path, "") else inside
    except ValueError:  # On another Windows drive.
        return path
    return path.replace(os.sep, "/")
