"""`--hook`: the commit that is being made, or the commits that are being pushed.

A runner names the files that were added or changed. What the commit deletes or leaves out has to be asked of git.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from deflint.base.paths import find_root, shown_path
from deflint.base.source import Disk, Kind, Source
from deflint.engine.run import Progress, run
from deflint.history.git import ChangedPath, Repository
from deflint.history.views import Staged, Tracked
from deflint.model.tree import lone_file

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
    """`named`, `source` and `options` are what to check it with."""

    def __init__(self, repository: Repository, named: Sequence[str], options: Options) -> None:
        """Raises UsageError if git does not answer."""
        self._repository = repository
        # "git commit -a" and "git commit PATH" make the commit from an index of their own.
        self._index = os.environ.get("GIT_INDEX_FILE")
        self.source: Source
        settings: Source
        if tip := _pushed_tip(repository):
            from deflint.history.revision import Revision

            old = repository.commit(os.environ.get("PRE_COMMIT_FROM_REF", ""))
            base = old and (repository.common_ancestor(old, tip) or old)
            changes = repository.changes(base, tip)
            self._parents = [Parent(base, changes)] if base else []
            self.source = settings = Revision(repository, tip)
        else:
            self._parents = self._committed_onto()
            changes = list(self._parents[0].changes) if self._parents else []
            deleted = {path for parent in self._parents for path, entry in parent.deleted.items() if path == entry}
            staged = Staged(repository, deleted, {"GIT_INDEX_FILE": self._index} if self._index else {})
            # Whoever names an untracked file is trying the hook by hand, and means the disk.
            is_trial = any(map(staged.lacks, map(os.path.abspath, named)))
            self.source, settings = (Disk(), Disk()) if is_trial else (staged, Tracked(repository.root, staged))
        self.options = options._replace(settings_source=settings)
        # A runner passes no link, and nothing that the disk lacks. Under --dialect, only it knows which files to force.
        is_complete = options.dialect or os.curdir in named
        own = () if is_complete else (change.path for change in changes if change.path == change.entry)
        passed_over = [path for path in own if os.path.islink(path) or (tip and not os.path.isfile(path))]
        self.named = [
            *(path for path in named if self._kind(path) or not os.path.lexists(path)),
            *(path for path in passed_over if self._kind(path) == "file"),
        ]

    @classmethod
    def here(cls, named: Sequence[str], options: Options, *, only_pushed: bool = False) -> Commit | None:
        repository = Repository(find_root(os.path.realpath(os.curdir), is_folder=True), "--hook")
        if not os.path.exists(os.path.join(repository.root, ".git")) or (only_pushed and not _pushed_tip(repository)):
            return None
        return cls(repository, named, options)

    @property
    def is_first(self) -> bool:
        return not self._parents

    def _kind(self, path: str) -> Kind | None:
        return self.source.kind(self.source.resolve(os.path.abspath(path)))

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
        """The named files, and whatever the deletions break. `baseline` filters the search for the latter."""
        source, options = self.source, self.options
        unfiltered = run(self.named, options, source, progress)
        result = known.remove_from(unfiltered, progress, source)
        # A clean commit need not hear what was hidden.
        result = result._replace(notices=[*result.notices, *self._unused()] if result.findings else unfiltered.notices)
        deleting = [parent for parent in self._parents if parent.deleted]
        left_out = source.untracked if result.findings and isinstance(source, Staged) else ()
        if not deleting and not left_out:
            return result
        from deflint.history.causes import MissingFiles

        missing = MissingFiles(source, options, progress, self._index)
        if left_out:
            result = missing.explain_untracked(result, self.named, left_out)
        if deleting:
            everything = baseline.remove_from(run([os.curdir], options, source, progress))
            for parent in deleting:
                result = missing.add_broken(result, everything, self._repository, parent)
        return result

    def _unused(self) -> Iterator[str]:
        """A notice for each settings file or baseline that is on the disk alone."""
        settings = self.options.settings_source
        for name in map(shown_path, sorted(settings.hidden) if isinstance(settings, Tracked) else ()):
            is_named = self.options.config and os.path.samefile(name, self.options.config)
            if not is_named and (not name.endswith("pyproject.toml") or "deflint" in lone_file(name).text):
                yield f"{name} is not in the commit, so it does not count; run git add {name}"


def _pushed_tip(repository: Repository) -> str | None:
    """The last of the commits that a runner is pushing, or was asked to check. A first push has no range."""
    return repository.commit(os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH", ""))
