"""Apply the findings' fixes to the bytes of files, in memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from deflint.base import limits
from deflint.base.source import Overlay, Source
from deflint.model.findings import Finding, Location, Replacement


class FixedFile(NamedTuple):
    path: str
    before: bytes
    after: bytes
    fixed: int


Changes = Mapping[str, FixedFile]


def with_changes(source: Source, changes: Changes) -> Source:
    return Overlay(source, {path: change.after for path, change in changes.items()})


def edited(finding: Finding) -> Location:
    """Where a finding's fix begins. That can be in another file than the finding."""
    assert finding.repair
    return finding.repair.replacements[0].location


def applied(findings: Iterable[Finding], changes: Changes, source: Source) -> Changes:
    """The changes with those of the fixes added. The findings are of the source as `changes` leaves it."""
    repairs: dict[str, list[Sequence[Replacement]]] = {}
    for finding in findings:
        assert finding.repair
        repairs.setdefault(edited(finding).path, []).append(finding.repair.replacements)
    result = dict(changes)
    for path, groups in repairs.items():
        earlier = changes.get(path) or FixedFile(path, data := source.read(path, limits.MAX_BYTES + 1), data, 0)
        after, count = _apply(earlier.after, groups)
        if after != earlier.after:
            result[path] = earlier._replace(after=after, fixed=earlier.fixed + count)
    return result


def _apply(data: bytes, groups: Sequence[Sequence[Replacement]]) -> tuple[bytes, int]:
    """Apply each group of replacements that touches no earlier one. The others wait for the next round."""
    if len(data) > limits.MAX_BYTES or b"\0" in data:  # The offsets are those of a part of it.
        return data, 0
    whole = data.decode(errors="surrogateescape")  # A byte that is not UTF-8 is one character, and comes back.
    text = whole.removeprefix("\ufeff")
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
    pieces, position = [whole[: len(whole) - len(text)]], 0
    for edit in sorted(chosen, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]]).encode(errors="surrogateescape"), count
