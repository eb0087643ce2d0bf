"""Run git on a repository. Nothing is written to it."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence

from deflint.base.errors import UsageError

SUBMODULE, SYMLINK = b"160000", b"120000"
# Git sets these for a hook. They would tie every command to one repository, submodules' too.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class NotOwnedError(UsageError):
    """Git refuses a repository that belongs to another user."""


class Git:
    def __init__(self, root: str, purpose: str = "deflint", place: Sequence[str] = ()) -> None:
        """Messages name `purpose` as what needs git. `place` holds git's options for a repository kept elsewhere."""
        self.root = root
        self.purpose = purpose
        self._place = place or ("-C", root)
        self._blobs: subprocess.Popen[bytes] | None = None

    def path(self, name: bytes) -> str:
        """The absolute path for a name in git's output."""
        return os.path.join(self.root, *os.fsdecode(name).split("/"))

    def start(self, *arguments: str, stderr: int = subprocess.PIPE, **variables: str) -> subprocess.Popen[bytes]:
        environment = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
        # If the repository is broken, one above it must not answer in its place.
        environment |= {"GIT_CEILING_DIRECTORIES": os.path.dirname(self.root), "LC_ALL": "C", **variables}
        try:
            return subprocess.Popen(
                # A file monitor is a command in the repository's configuration, run whenever the index is read.
                ["git", *self._place, "-c", "core.fsmonitor=", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=environment,
            )
        except OSError as error:
            raise UsageError(f"{self.purpose} needs git, which cannot be run: {error.strerror}") from None

    def run(self, *arguments: str, may_fail: bool = False, feed: bytes = b"", **variables: str) -> tuple[bytes, bytes]:
        """What git prints, and its warnings. With `may_fail`, a failure gives nothing. Raises UsageError."""
        with self.start(*arguments, stderr=subprocess.PIPE, **variables) as process:
            answer, complaint = process.communicate(feed)
        if not process.returncode:
            return answer, complaint
        if b"safe.directory" in complaint:
            import shlex

            command = shlex.join(
                ["git", "config", "--global", "--add", "safe.directory", self.root.replace(os.sep, "/")]
            )
            raise NotOwnedError(
                f"{self.purpose}: the repository belongs to another user; if you trust it, run: {command}"
            )
        if not may_fail:
            raise UsageError(f"{self.purpose}: git says: {' '.join(complaint.decode(errors='replace').split())}")
        return b"", b""

    def stored(self, name: str, *, shared: bool = False) -> str:
        """The path of one of git's own files. `shared` is for those that linked work trees have in common."""
        folder = _follow(self.root, ".git") or os.path.join(self.root, ".git")
        return os.path.join((shared and _follow(folder, "commondir")) or folder, name)

    def content(self, object_name: str, limit: int) -> bytes:
        """At most `limit` bytes of a blob or a tree. Raises OSError."""
        if self._blobs is None:
            self._blobs = self.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        requests, answers = self._blobs.stdin, self._blobs.stdout
        assert requests and answers  # noqa: PT018
        requests.write(object_name.encode() + b"\n")
        requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            self.close()
            raise OSError(0, "git does not have its content")
        size = int(header[2])
        data = answers.read(min(size, limit))
        if size > limit:
            self.close()  # Quicker than reading past the rest.
        else:
            answers.read(1)
        return data

    def close(self) -> None:
        if self._blobs:
            self._blobs.kill()
            self._blobs.communicate()
            self._blobs = None

    __del__ = close


def is_blob(data: bytes, object_name: str) -> bool:
    import hashlib

    digest = hashlib.sha1 if len(object_name) == 40 else hashlib.sha256
    return digest(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest() == object_name


def _follow(folder: str, name: str) -> str | None:
    """The folder that a file of git's points to."""
    if not os.path.isfile(path := os.path.join(folder, name)):
        return None
    with open(path, "rb") as stream:
        return os.path.join(folder, os.fsdecode(stream.read(4096).removeprefix(b"gitdir: ").rstrip(b"\r\n")))
