"""Keep only the findings that are news. What that takes is imported only once there is a baseline or a ref."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from deflint.base.paths import outermost_root
from deflint.base.values import counted
from deflint.engine.scope import open_projects
from deflint.history.finder import BaselineFinder

if TYPE_CHECKING:
    from deflint.base.source import Source
    from deflint.config import Options
    from deflint.engine.run import Progress
    from deflint.history.since import MergeBase
    from deflint.model.findings import Finding, Result


class KnownFindings:
    """Drops what a baseline lists and, given `since`, what the merge base with that ref has too."""

    def __init__(
        self,
        paths: Sequence[str],
        options: Options,
        source: Source,
        *,
        baseline: str | None = None,
        use_baseline: bool = True,
        since: str | None = None,
    ) -> None:
        """Raises UsageError for a ref that cannot be compared with."""
        self._paths, self._options, self._source = paths, options, source
        self._baseline, self._use_baseline, self._since = baseline, use_baseline, since
        self._bases: dict[str, MergeBase] = {}
        if since is not None:
            from deflint.history import since as history

            for project, files in open_projects(paths, options, source).items():
                named = [file.path for file in files]
                # The ref is the outer repository's, whose commits say what a submodule held.
                self._bases[project.root] = history.MergeBase(
                    outermost_root(project.root), since, named, options, source
                )

    def remove_from(self, result: Result, progress: Progress | None = None, checked: Source | None = None) -> Result:
        """The result without its known findings, and with notices about them. `checked` is the source that gave it."""
        known: set[Finding] = set()
        notices = list(result.notices)
        if self._has_baseline(result):
            from deflint.history.comparison import compare

            for comparison in compare(result, self._paths, self._options, self._source, self._baseline):
                known.update(comparison.known)
                notices += comparison.notices()
        if old := self._old(result.findings, progress, checked or self._source) - known:
            notices.append(f"--since {self._since} hides {counted(len(old), 'older finding')}")
        if hidden := known | old:
            result = result._replace(findings=[finding for finding in result.findings if finding not in hidden])
        return result._replace(notices=notices, baselined=len(known))

    def _has_baseline(self, result: Result) -> bool:
        if not self._use_baseline or self._baseline is not None:
            return self._use_baseline
        paths = (*(os.path.dirname(file.path) for file in result.files), *map(os.path.abspath, self._paths))
        return any(map(BaselineFinder(self._options.settings_source).nearest, paths))

    def _old(self, findings: Sequence[Finding], progress: Progress | None, checked: Source) -> set[Finding]:
        old: set[Finding] = set()
        for root, base in self._bases.items():
            own = [
                f for f in findings if os.path.normpath(os.path.join(root, f.location.project_path)) == f.location.path
            ]
            old |= base.old_among(own, progress, checked)
        return old
