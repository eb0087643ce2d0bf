"""`--since`: which of today's findings the merge base has too."""

from __future__ import annotations

import difflib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing

from deflint.base import limits
from deflint.base.source import Source
from deflint.config import Options
from deflint.engine.run import Progress, run
from deflint.history.git import Repository
from deflint.history.revision import Revision
from deflint.model.findings import Finding, Result


class MergeBase:
    """One repository as it was when HEAD parted from a ref."""

    def __init__(self, root: str, ref: str, named: Sequence[str], options: Options, today: Source) -> None:
        """Raises UsageError if there is no such commit."""
        self._repository = Repository(root)
        self._commit = self._repository.merge_base(ref)
        self._named = named
        self._options = options
        self._today = today

    def old_among(self, findings: Sequence[Finding], progress: Progress | None, checked: Source) -> set[Finding]:
        """The findings that the merge base has too. `checked` is the source that gave them."""
        if not findings:
            return set()
        with closing(Revision(self._repository, self._commit, checked)) as then:
            former = self._former_paths({finding.location.path for finding in findings}, then)
            earlier = _grouped(self._check(then, former, progress).findings)
            old: set[Finding] = set()
            for (path, identity), alike in _grouped(findings).items():
                # A warning that has become an error is news.
                before = [f for f in earlier[former[path], identity] if f.level.rank >= alike[0].level.rank]
                if 0 < len(before) < len(alike):
                    kept = _kept_lines(_lines(then, former[path]), _lines(self._today, path))
                    alike.sort(key=lambda finding: finding.location.line not in kept)
                old.update(alike[: len(before)])
            return old

    def _check(self, then: Revision, former: dict[str, str], progress: Progress | None) -> Result:
        """Check what was named, and whatever else has a finding today, under the name it had then."""
        named = [path for path in self._named if then.kind(then.resolve(path)) in ("file", "folder")]
        files, folders = set(named), tuple(os.path.join(path, "") for path in named)
        others = [
            old
            for new, old in sorted(former.items())
            if old not in files
            and not old.startswith(folders)
            and then.kind(old) == "file"
            # --dialect would take any named file for a definition.
            and (old != new or not self._options.dialect)
        ]
        paths = [path for path in (*named, *others) if path.startswith(self._repository.root)]
        return run(paths, self._options, then, progress)

    def _former_paths(self, paths: Collection[str], then: Revision) -> dict[str, str]:
        has_added = any(then.kind(path) != "file" for path in paths)
        renames = self._repository.renames(self._commit) if has_added else {}
        return {path: renames.get(path, path) for path in paths}


def _grouped(findings: Iterable[Finding]) -> defaultdict[tuple[str, str], list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.location.path, finding.identity].append(finding)
    return groups


def _lines(source: Source, path: str) -> list[bytes]:
    try:
        return source.read(path, limits.MAX_BYTES).splitlines()
    except OSError:
        return []


def _kept_lines(before: Sequence[bytes], after: Sequence[bytes]) -> set[int]:
    """The numbers of today's lines that the change left as they were."""
    blocks = difflib.SequenceMatcher(None, before, after).get_matching_blocks()
    return {start + offset + 1 for _, start, size in blocks for offset in range(size)}
