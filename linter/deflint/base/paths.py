"""Where a project starts, and how its paths are shown."""

import os


def find_root(path: str, is_folder: bool) -> str:
    """The git root, else the working directory if the path is in it, else the path's own folder."""
    start = folder = path if is_folder else os.path.dirname(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            working = os.path.realpath(os.curdir)
            return working if os.path.join(start, "").startswith(os.path.join(working, "")) else start
    return folder


def shown_path(path: str) -> str:
    """An absolute path as a person would type it from the working directory."""
    try:
        path = os.path.relpath(path)
    except ValueError:  # On another Windows drive.
        return path
    return path.replace(os.sep, "/")
