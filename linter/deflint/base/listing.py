"""The files of a work tree, as git lists them."""

from __future__ import annotations

import os
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from deflint.base.errors import UsageError
from deflint.base.git import Git, NotOwnedError


class Listing:
    """Holds the absolute paths of some files, and of the folders around them."""

    def __init__(
        self, root: str, tracked: bytes, untracked: Sequence[bytes] = (), unread: Sequence[bytes] = ()
    ) -> None:
        """`tracked` is as `git ls-files -z` gives it. `unread` are the folders that git could not open."""
        self.untracked, self._root, self._tracked = untracked, root, tracked
        self._start = len(os.path.join(root, ""))
        self._names = sorted(_folded(os.fsdecode(tracked + b"\0".join([*untracked, *unread]))).split("\0"))

    @cached_property
    def tracked(self) -> Listing:
        return Listing(self._root, self._tracked)

    def __contains__(self, path: object) -> bool:
        name = self._name_of(str(path))
        return not name or self._first_from(name) == name or self._first_from(f"{name}/").startswith(f"{name}/")

    def doubtful(self, folder: str, names: Iterable[str]) -> list[str]:
        """A folder's names less those that are plainly listed files. Far quicker than asking about each."""
        prefix = self._name_of(os.path.join(folder, ""))
        return [name for name in names if self._first_from(listed := prefix + name.lower()) != listed]

    def _name_of(self, path: str) -> str:
        return _folded(path[self._start :].replace(os.sep, "/"))

    def _first_from(self, name: str) -> str:
        position = bisect_left(self._names, name)
        return self._names[position] if position < len(self._names) else ""


def _folded(text: str) -> str:
    """On macOS and Windows, the disk and the index can differ over a name's case and its accents."""
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).casefold()


def list_files(git: Git, *options: str, **variables: str) -> tuple[bytes, bytes]:
    # In a partial clone git might fetch, with whatever command the repository's configuration names.
    return git.run("ls-files", "-z", *options, may_fail=False, feed=b"", GIT_ALLOW_PROTOCOL="", **variables)


def work_tree(root: str) -> Listing | None:
    """What git tracks or would offer to add. None if git cannot say."""
    with suppress(UsageError, OSError):
        try:
            return _tracked_or_offered(Git(root))
        except NotOwnedError:
            return _of_another_user(Git(root))
    return None


def _tracked_or_offered(git: Git) -> Listing:
    tagged, warnings = list_files(git, "-t", "--cached", "--others", "--exclude-standard")
    # The walk is to come upon an unreadable folder too, and say so.
    unread = re.findall(rb"could not open directory '(.*)/'", warnings)
    others, *_ = re.split(rb"\0(?!\? )", tagged := b"\0" + tagged, maxsplit=1)  # Git lists them first.
    untracked = [name for name in others.split(b"\0? ")[1:] if name[-1:] != b"/"]  # Or a checkout that is no submodule.
    tracked = re.sub(rb"\0. ", b"\0", tagged[len(others) :])
    return Listing(git.root, tracked, untracked, unread)


def _of_another_user(git: Git) -> Listing:
    """Git is given the index and the excludes in an empty repository, so it never reads the other's configuration."""
    import shutil
    import tempfile

    own = os.path.dirname(git.stored("index"))
    with tempfile.TemporaryDirectory() as empty:
        for name in ("objects", "refs", "info"):
            os.mkdir(os.path.join(empty, name))
        with open(os.path.join(empty, "HEAD"), "wb") as stream:
            stream.write(b"ref: refs/heads/none\n")
        for name in ("info/exclude", "index", *(name for name in os.listdir(own) if name.startswith("sharedindex."))):
            if os.path.isfile(original := git.stored(name, shared=name == "info/exclude")):
                shutil.copyfile(original, os.path.join(empty, name))
        return _tracked_or_offered(Git(git.root, place=("-C", git.root, "--git-dir", empty, "--work-tree", ".")))
