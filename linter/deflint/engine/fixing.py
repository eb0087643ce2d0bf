"""Apply the findings' fixes in memory, round by round, until none is left."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from deflint.base import limits
from deflint.base.decoding import decode
from deflint.base.paths import shown_path
from deflint.base.source import Overlay, Source
from deflint.config import Options
from deflint.engine.run import Progress, run
from deflint.model.findings import Finding, Replacement, Result

# One fix can uncover the next: a renamed key has its value checked for the first time.
_MOST_ROUNDS = 20

Sift = Callable[[Result], Result]


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes
    fixed: int


class Fixed(NamedTuple):
    changes: Sequence[Change]
    source: Source
    """The tree with the changes made."""


class _Watched(Overlay):
    """A source that notices when a file differs between two reads, since edits fit only one version."""

    def __init__(self, base: Source) -> None:
        super().__init__(base, {})
        self._digests: dict[str, int] = {}
        self.unstable: set[str] = set()

    def read(self, path: str, limit: int) -> bytes:
        data = super().read(path, limit)
        if self._digests.setdefault(path, hash(data)) != hash(data):
            self.unstable.add(path)
        return data


def fix(
    paths: Sequence[str],
    options: Options,
    source: Source,
    *,
    unsafe: bool,
    progress: Progress | None = None,
    sift: Sift | None = None,
) -> tuple[Fixed, list[str]]:
    """The changes that fixing would make, and notices about files that must be left alone. Nothing is written.

    Only the findings that `sift` keeps are fixed.
    """
    base = _Watched(source)
    changes: dict[str, Change] = {}
    refused: set[str] = set()
    result = run(paths, options, base, progress)
    for _ in range(_MOST_ROUNDS):
        proposed = _next_changes((sift(result) if sift else result).findings, changes, base, refused, unsafe)
        while proposed:
            trial = run(paths, options, _with(base, changes | proposed), progress)
            if not (broken := _broken(trial, proposed)):
                break
            refused |= broken
            proposed = {path: change for path, change in proposed.items() if path not in broken}
        if not proposed:
            break
        changes |= proposed
        result = trial
    notices = [
        f"{shown_path(path)}: a fix was left out, because the result would not parse" for path in sorted(refused)
    ]
    notices += [changed_meanwhile(path) for path in sorted(base.unstable & changes.keys())]
    kept = {path: change for path, change in sorted(changes.items()) if path not in base.unstable}
    return Fixed(list(kept.values()), _with(source, kept)), notices


def changed_meanwhile(path: str) -> str:
    return f"{shown_path(path)}: not fixed, because it changed while it was being checked"


def _with(source: Source, changes: dict[str, Change]) -> Source:
    return Overlay(source, {path: change.after for path, change in changes.items()})


def _broken(trial: Result, proposed: Iterable[str]) -> set[str]:
    """The changed files that no longer parse. One that has stopped being recognised counts too."""
    return set(proposed) - {file.path for file in trial.files if file.parses}


def _next_changes(
    findings: Sequence[Finding], changes: dict[str, Change], source: Source, refused: set[str], unsafe: bool
) -> dict[str, Change]:
    repairs: dict[str, list[Sequence[Replacement]]] = {}
    for finding in findings:
        if (repair := finding.repair) and (repair.safe or unsafe):
            location = repair.replacements[0].location
            # A file outside the project, such as a user's own config, is not ours to change.
            if location.path not in refused and not location.project_path.startswith("../"):
                repairs.setdefault(location.path, []).append(repair.replacements)
    proposed = {}
    for path, groups in repairs.items():
        earlier = changes.get(path)
        current = earlier.after if earlier else source.read(path, limits.MAX_BYTES + 1)
        after, count = _apply(current, groups)
        if after != current:
            proposed[path] = Change(
                path, earlier.before if earlier else current, after, count + (earlier.fixed if earlier else 0)
            )
    return proposed


def _apply(data: bytes, groups: Sequence[Sequence[Replacement]]) -> tuple[bytes, int]:
    """Apply each group of replacements that touches no earlier one. The others wait for the next round."""
    text, defect = decode(data)
    if defect:
        return data, 0
    taken = bytearray(len(text) + 1)
    chosen: list[Replacement] = []
    count = 0
    for group in groups:
        # An insertion claims one character, since two at one spot would have no defined order.
        spans = [(edit.start, max(edit.end, edit.start + 1)) for edit in group]
        if not any(any(taken[start:end]) for start, end in spans):
            for start, end in spans:
                taken[start:end] = b"\1" * (end - start)
            chosen += group
            count += 1
    pieces, position = [], 0
    for edit in sorted(chosen, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join([*pieces, text[position:]]).encode(), count
