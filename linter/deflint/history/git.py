"""Ask git about a repository's history."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from deflint.base.errors import UsageError
from deflint.base.git import SUBMODULE, SYMLINK, Git
from deflint.base.values import quote

_RAW = ("--raw", "-z", "--no-renames", "--ignore-submodules=none")
_IN_CI = 'In CI, set "fetch-depth: 0" on actions/checkout, or "GIT_DEPTH: 0" in GitLab'


class ChangedPath(NamedTuple):
    path: str
    is_deletion: bool
    """Whether what was there is gone: also if a link now points elsewhere, or has taken a file's place."""
    entry: str
    """The path in the index: the same, or that of the submodule which holds it."""


class Repository(Git):
    def __init__(self, root: str, purpose: str = "--since", place: Sequence[str] = ()) -> None:
        super().__init__(root, purpose, place)

    def _ask(self, *arguments: str, may_fail: bool = False, index: str | None = None, feed: bytes = b"") -> bytes:
        return self.run(*arguments, may_fail=may_fail, feed=feed, **({"GIT_INDEX_FILE": index} if index else {}))[0]

    def commit(self, ref: str) -> str | None:
        """The hash of the commit that a ref names, if this clone has it."""
        if not ref or ref.startswith("-") or "\0" in ref:
            return None
        return (
            self._ask("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}", may_fail=True).decode().strip() or None
        )

    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository").strip() == b"true"

    def common_ancestor(self, one: str, other: str) -> str | None:
        return self._ask("merge-base", one, other, may_fail=True).decode().strip() or None

    def holds(self, ref: str, earlier: str) -> bool:
        """Whether a commit is in a ref's history."""
        tip, commit = self.commit(ref), self.commit(earlier)
        return bool(tip and commit and self.common_ancestor(tip, commit) == commit)

    def merge_base(self, ref: str) -> str:
        """The commit at which HEAD parted from a ref. Raises UsageError, which says what to fetch."""
        if not os.path.lexists(os.path.join(self.root, ".git")):
            raise UsageError(f"--since needs a git repository, and {self.root} is not in one")
        is_shallow, commit = self.is_shallow(), self.commit(ref)
        if commit and (base := self.common_ancestor(commit, "HEAD")):
            return base
        if not self.commit("HEAD"):
            raise UsageError("--since needs a commit to compare with, and this branch has none yet")
        if is_shallow:
            command = self._fetch_command(ref, "--unshallow")
            raise UsageError(
                f"--since: this shallow clone does not reach back to {quote(ref)}; run: {command}. {_IN_CI}"
            )
        if commit:
            raise UsageError(f"--since: {quote(ref)} and HEAD have no commit in common")
        if self.commit(f"origin/{ref}"):
            advice = f"did you mean {quote(f'origin/{ref}')}?"
        else:
            advice = f"if the name is right, run: {self._fetch_command(ref)}"
        raise UsageError(f"--since: there is no branch, tag or commit {quote(ref)} here; {advice}")

    def _fetch_command(self, ref: str, *flags: str) -> str:
        import shlex

        # A clone of one branch fetches no other unless it is named, along with where to store it.
        remotes = os.fsdecode(self._ask("remote")).split()
        name = re.split(r"[~^]|@\{", ref)[0]
        remote, _, branch = name.partition("/")
        if remote in remotes:
            wanted = [remote, f"+{branch}:refs/remotes/{name}"]
        elif not remotes or self.commit(name) or not re.fullmatch(r"\w[\w./-]*", name):
            wanted = []
        else:
            remote = "origin" if "origin" in remotes else remotes[0]
            wanted = [remote, name if re.fullmatch(r"[0-9a-f]{40,64}", name) else f"{name}:{name}"]
        return shlex.join(["git", "fetch", *flags, *wanted])

    def touched_since(self, commit: str) -> list[str]:
        """The files and submodules of a commit or the index that may differ between that commit and the disk."""
        arguments = "diff-index", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", commit, "--"
        return list(map(self.path, self.run(*arguments, GIT_OPTIONAL_LOCKS="0")[0].split(b"\0")[:-1]))

    def submodule(self, path: str) -> Repository | None:
        """The one that is checked out at a path, or that git still keeps after its removal from there."""
        if os.path.lexists(os.path.join(path, ".git")):
            return Repository(path, self.purpose)
        name = os.path.relpath(path, self.root)
        kept = self.stored(os.path.join("modules", name))
        if os.path.lexists(path) or name.startswith(os.pardir) or not os.path.isdir(kept):
            return None
        return Repository(path, self.purpose, ("--git-dir", kept, "--work-tree", kept))

    def staged(self, ref: str, index: str | None) -> list[ChangedPath] | None:
        """How an index differs from a commit. None if there is no such commit."""
        try:
            return self._changes(self._ask("diff-index", "--cached", *_RAW, ref, "--", index=index))
        except UsageError:
            if self.commit(ref):
                raise
            return None

    def changes(self, old: str | None, new: str) -> list[ChangedPath]:
        """How a commit differs from an older one, or from nothing."""
        old = old or self._ask("hash-object", "-t", "tree", "--stdin").decode().strip()
        return self._changes(self._ask("diff-tree", "-r", *_RAW, old, new, "--"))

    def _changes(self, raw: bytes) -> list[ChangedPath]:
        found, fields = [], raw.split(b"\0")
        for details, name in zip(fields[:-1:2], fields[1::2], strict=True):
            old_mode, new_mode, *commits, status = details[1:].split()
            is_deletion = status == b"D" or (new_mode == SYMLINK and status != b"A")
            found.append(ChangedPath(path := self.path(name), is_deletion, path))
            if old_mode == new_mode == SUBMODULE and (inner := self.submodule(path)):
                old, new = (inner.commit(commit.decode()) for commit in commits)
                found += [change._replace(entry=path) for change in inner.changes(old, new)] if old and new else []
        return found

    def renames(self, commit: str) -> dict[str, str]:
        """For each file that has moved since a commit, where it was."""
        import shutil
        import tempfile

        # Git sees a move only once the new name is in the index, so untracked files are entered in a copy of it.
        # Their object name is a stand-in: an entry without a timestamp is read from the work tree.
        untracked = self._ask("ls-files", "--others", "--exclude-standard", "-z").split(b"\0")[:-1]
        additions = b"".join(b"100644 %s\t%s\0" % (commit.encode(), name) for name in untracked if name[-1:] != b"/")
        with tempfile.TemporaryDirectory() as folder:
            copy = os.path.join(folder, "index")
            original = os.fsdecode(self._ask("rev-parse", "--git-path", "index").removesuffix(b"\n"))
            with contextlib.suppress(FileNotFoundError):
                shutil.copy2(os.path.join(self.root, original), copy)
            self._ask("update-index", "--no-split-index", "-z", "--index-info", index=copy, feed=additions)
            listing = self._ask(
                "diff-index", "-M", "-l0", "--diff-filter=R", "--name-status", "-z", commit, "--", index=copy
            )
        fields = listing.split(b"\0")
        return {self.path(new): self.path(old) for old, new in zip(fields[1::3], fields[2::3], strict=True)}
