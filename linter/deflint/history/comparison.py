"""Compare a run with the baselines that govern its files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deflint.base.masking import mask_forms, mask_stray
from deflint.base.paths import holds, shown_path
from deflint.base.source import Disk, Source
from deflint.base.values import counted
from deflint.config import Options
from deflint.engine.scope import open_projects
from deflint.history.baseline import Baseline, Entry
from deflint.history.coverage import Coverage
from deflint.history.finder import BASELINE_NAME, BaselineFinder
from deflint.history.former_ids import FormerSites
from deflint.model.findings import Finding, Result

_MAX_LISTED = 10


class Comparison(NamedTuple):
    baseline: Baseline
    known: dict[Finding, Entry]
    new: list[Finding]
    stale: list[Entry]

    def unmasked(self) -> dict[Finding, Entry]:
        """The entries that were written when less was masked."""
        return {
            finding: entry
            for finding, entry in self.known.items()
            if "*" in finding.message + finding.site[-1] and entry != self.baseline.entry_for(finding)
        }

    def notices(self) -> Iterator[str]:
        name = shown_path(self.baseline.path)
        if self.known:
            yield f"{name} hides {counted(len(self.known), 'known finding')}"
        for entry in self.stale[:_MAX_LISTED]:
            # An old entry may quote a credential that has since left the file. A model's name only looks like one.
            message = (mask_forms if "model" in entry.rule else mask_stray)(entry.message)
            yield f"{shown_path(self.baseline.path_of(entry))}: stale baseline entry: {message} [{entry.rule}]"
        if self.stale:
            option = "" if os.path.basename(name) == BASELINE_NAME else f" --baseline {name}"
            yield f"{name} has {count_entries(len(self.stale), 'stale ')}; run: deflint baseline --prune{option}"


def count_entries(count: int, adjective: str = "") -> str:
    return f"{count} {adjective}{'entry' if count == 1 else 'entries'}"


def compare(
    result: Result, paths: Sequence[str], options: Options, source: Source, chosen: str | None, *, create: bool = False
) -> list[Comparison]:
    """Match a result with each of its baselines, or the `chosen` one. `create` starts one where there is none."""
    named = open_projects(paths, options, source)
    finder = BaselineFinder(options.settings_source)
    roots = sorted((project.root for project in named), key=len, reverse=True)

    def governing(path: str) -> str | None:
        if chosen is not None:
            return os.path.join(os.path.realpath(os.path.dirname(chosen)), os.path.basename(chosen))
        root = next((root for root in roots if holds(root, path)), None)
        if root is None:  # Such as a user's own config.
            return governing(roots[0])
        return finder.nearest(path) or (os.path.join(root, BASELINE_NAME) if create else None)

    def start_of(path: str) -> str:
        folder, name = os.path.split(path)
        is_in_place = name == BASELINE_NAME and any(holds(root, folder) or holds(folder, root) for root in roots)
        return folder if is_in_place else roots[0]

    looked_at = [file.path for files in named.values() for file in files] + [file.path for file in result.files]
    groups: dict[str | None, list[Finding]] = {governing(path): [] for path in looked_at}
    for finding in result.findings:
        groups.setdefault(governing(finding.location.path), []).append(finding)
    coverage, former_sites, comparisons = Coverage(named, result), FormerSites(source), []
    stored_in = (chosen is None and options.settings_source) or Disk()
    for path in sorted(filter(None, groups)):
        baseline = Baseline(path, start_of(path), stored_in, must_exist=not create)
        known, unmatched = baseline.match(groups[path], former_sites)
        stale = [
            entry for entry in unmatched if coverage.includes(baseline.path_of(entry), entry.rule, baseline.folder)
        ]
        comparisons.append(Comparison(baseline, known, [f for f in groups[path] if f not in known], stale))
    return comparisons
