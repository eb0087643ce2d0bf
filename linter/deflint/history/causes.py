"""Which findings come from files that a commit lacks: those that go away when the files are put back.

So no dialect has to say what its definitions depend on.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from deflint.base.paths import shown_path
from deflint.base.source import Disk, Source
from deflint.base.values import quote
from deflint.engine.run import Progress, in_order, run
from deflint.history.revision import Revision
from deflint.history.views import Restored

if TYPE_CHECKING:
    from deflint.config import Options
    from deflint.history.commit import Parent
    from deflint.history.git import Repository
    from deflint.model.findings import Finding, Result

_MAX_TRIES = 40
"""How many checks may be spent on telling which file each finding is about."""


class MissingFiles:
    def __init__(self, source: Source, options: Options, progress: Progress, index: str | None) -> None:
        self._source, self._options, self._progress = source, options, progress
        self._is_partial = os.path.basename(index or "").startswith("next-index")
        self._tries = _MAX_TRIES

    def explain_untracked(self, result: Result, named: Sequence[str], untracked: Collection[str]) -> Result:
        """The result, with "run git add" as the help of the findings that it would mend."""
        mended = _not_in(self._check(named, Disk(), untracked), result.findings)
        causes = dict(self._causes(mended, Disk(), untracked))
        return _with(result, [_advised(finding, self._to_add(causes[finding])) for finding in mended])

    def add_broken(self, result: Result, everything: Result, repository: Repository, parent: Parent) -> Result:
        """Add those of the whole project's findings that the deletions since a parent cause."""
        counted = parent.answers_for
        findings = [f for f in everything.findings if counted is None or f.location.path in counted]
        if not findings and not everything.crashes:
            return result
        deleted = parent.deleted
        commit = repository.commit(parent.revision) or parent.revision
        with closing(Revision(repository, commit)) as then:
            before = self._check([os.curdir], then, deleted)
            causes = dict(self._causes(_not_in(before, findings), then, deleted))
        moved = {old: new for new, old in repository.renames(commit).items()} if causes else {}
        broken = [
            _advised(finding, self._to_restore(path, moved.get(path or ""), deleted, parent.revision))
            for finding, path in causes.items()
        ]
        paths = {finding.location.path for finding in broken}
        return _with(result, broken)._replace(
            files=sorted({*result.files, *(file for file in everything.files if file.path in paths)}),
            rules={**everything.rules, **result.rules},
            crashes=sorted({*result.crashes, *set(everything.crashes).difference(before.crashes)}),
        )

    def _check(self, paths: Sequence[str], restore_from: Source, restored: Collection[str]) -> Result:
        return run(paths, self._options, Restored(self._source, restore_from, restored), self._progress)

    def _causes(
        self, findings: Sequence[Finding], restore_from: Source, lacking: Collection[str]
    ) -> Iterator[tuple[Finding, str | None]]:
        """For each finding, the file or folder whose absence brings it about, if that can be told."""
        unclear = []
        for finding in findings:
            written = os.path.normpath(os.path.join(os.path.dirname(finding.location.path), finding.site[-1]))
            if written in lacking:
                yield finding, written
            else:
                unclear.append(finding)
        yield from self._bisect(unclear, restore_from, set(lacking), sorted(lacking))

    def _bisect(
        self, findings: Sequence[Finding], restore_from: Source, lacking: set[str], suspects: Sequence[str]
    ) -> Iterator[tuple[Finding, str | None]]:
        middle = len(suspects) // 2
        for half in (suspects[:middle], suspects[middle:]) if middle else ():
            if findings and self._tries > 0:
                self._tries -= 1
                files = sorted({finding.location.path for finding in findings})
                rest = _not_in(self._check(files, restore_from, lacking.difference(half)), findings)
                yield from self._bisect([f for f in findings if f not in rest], restore_from, lacking, half)
                findings = rest
        common = os.path.commonpath(suspects)
        yield from ((finding, None if self._source.kind(common) else common) for finding in findings)

    def _to_add(self, path: str | None) -> str:
        if path is None:
            return 'a file that this needs is not in the commit; run git add on what "git status" lists'
        also = ', and name it after "git commit" too' if self._is_partial else ""
        return f"{quote(shown_path(path))} is on disk but not in the commit; run git add {_typed(path)}{also}"

    def _to_restore(self, path: str | None, moved_to: str | None, deleted: dict[str, str], revision: str) -> str:
        if path is None:
            return "this change deletes a file that this needs; do without it, or restore it"
        if self._source.kind(path) == "link":
            return f"this change points {quote(shown_path(path))} elsewhere; correct the link"
        if isinstance(self._source, Disk) and os.path.isfile(path):
            return self._to_add(path)
        if moved_to:
            return f"this change moves {quote(shown_path(path))} to {quote(shown_path(moved_to))}; follow it here"
        command = f"git checkout {revision[:12]} -- {_typed(deleted.get(path, path))}"
        return f"this change deletes {quote(shown_path(path))}; do without it, or run {command}"


def _typed(path: str) -> str:
    shown = shown_path(path)
    return shlex.quote(f"./{shown}" if shown.startswith(("-", ":")) else shown)


def _advised(finding: Finding, help: str) -> Finding:
    """The rule's own help and fix take the path for a slip, which it is not."""
    return finding._replace(help=help, repair=None)


def _not_in(other: Result, findings: Sequence[Finding]) -> list[Finding]:
    """Messages are not compared, since they may list the files around. A warning that became an error is news."""
    by_level = sorted(other.findings, key=lambda finding: finding.level.rank)
    ranks = {(f.rule, f.location, f.subject): f.level.rank for f in by_level}
    return [f for f in findings if ranks.get((f.rule, f.location, f.subject), -1) < f.level.rank]


def _with(result: Result, findings: Sequence[Finding]) -> Result:
    return result._replace(findings=in_order([*result.findings, *findings]))
