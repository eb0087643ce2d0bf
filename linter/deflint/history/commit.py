"""`--hook`: the commit that is being made, or the commits that are being pushed.

A runner names the files that were added or changed. What the commit deletes or leaves out has to be asked of git.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from deflint.base.paths import find_root
from deflint.base.source import Disk, Source
from deflint.engine.run import Progress, run
from deflint.history.git import ChangedPath, Repository
from deflint.history.views import Staged

if TYPE_CHECKING:
    from deflint.config import Options
    from deflint.history.known import KnownFindings
    from deflint.model.findings import Result


class Parent(NamedTuple):
    revision: str
    changes: Sequence[ChangedPath]
    answers_for: set[str] | None = None
    """The only files whose findings count against this parent."""

    @property
    def deleted(self) -> dict[str, str]:
        """Each path with the one that git knows it under: its own, or its submodule's."""
        return {change.path: change.entry for change in self.changes if change.is_deletion}


class Commit:
    def __init__(self, repository: Repository, named: Sequence[str], options: Options) -> None:
        """Raises UsageError if git does not answer."""
        self._repository, self._named, self._options = repository, named, options
        # "git commit -a" and "git commit PATH" make the commit from an index of their own.
        self._index = os.environ.get("GIT_INDEX_FILE")
        self._parents = self._pushed_onto() or self._committed_onto()
        deleted = {path for parent in self._parents for path, entry in parent.deleted.items() if path == entry}
        self._staged = Staged(repository, deleted, {"GIT_INDEX_FILE": self._index} if self._index else {})
        # Whoever names an untracked file is trying the hook by hand, and means the disk.
        self._source: Source = Disk() if any(map(self._staged.lacks, map(os.path.abspath, named))) else self._staged

    @classmethod
    def here(cls, named: Sequence[str], options: Options) -> Commit | None:
        root = find_root(os.path.realpath(os.curdir), is_folder=True)
        return cls(Repository(root, "--hook"), named, options) if os.path.exists(os.path.join(root, ".git")) else None

    @property
    def is_first(self) -> bool:
        return not self._parents

    def _pushed_onto(self) -> list[Parent]:
        old, new = (self._repository.commit(os.environ.get(f"PRE_COMMIT_{end}_REF", "")) for end in ("FROM", "TO"))
        if not old or not new:
            return []
        base = self._repository.common_ancestor(old, new) or old
        return [Parent(base, self._repository.changes(base, new))]

    def _committed_onto(self) -> list[Parent]:
        staged = self._repository.staged("HEAD", self._index)
        if staged is None:
            return []
        parents = [Parent("HEAD", staged)]
        if os.path.exists(self._repository.stored("MERGE_HEAD")):
            # What this branch deleted long ago is news only to the files that the other brings.
            theirs = self._repository.staged("MERGE_HEAD", self._index) or []
            parents.append(Parent("MERGE_HEAD", theirs, {change.path for change in staged}))
        return parents

    def check(self, known: KnownFindings, baseline: KnownFindings, progress: Progress) -> Result:
        """The named files, and whatever the deletions break. `baseline` sifts the search for the latter."""
        everything_named = run(self._named, self._options, self._source, progress)
        result = known.remove_from(everything_named, progress, self._source)
        if not result.findings:  # A clean commit need not hear what was hidden.
            result = result._replace(notices=everything_named.notices)
        deleting = [parent for parent in self._parents if parent.deleted]
        has_left_out = result.findings and self._source is self._staged and self._staged.untracked
        if not deleting and not has_left_out:
            return result
        from deflint.history.causes import MissingFiles

        missing = MissingFiles(self._source, self._options, progress, self._index)
        if has_left_out:
            result = missing.explain_untracked(result, self._named, self._staged.untracked)
        if deleting:
            everything = baseline.remove_from(run([os.curdir], self._options, self._source, progress))
            for parent in deleting:
                result = missing.add_broken(result, everything, self._repository, parent)
        return result
