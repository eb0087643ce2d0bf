"""npm's version ranges, as far as the major and minor numbers go."""

from __future__ import annotations

import re

Number = tuple[int, int]
Run = tuple[Number, Number]
"""The first and the last version of a run."""

LAST = 9999
ANY: list[Run] = [((0, 0), (LAST, LAST))]
_BOUND = r"([<>]?=?|[~^])\s*v?([0-9]{1,4})(?:\.([0-9]{1,4})(?:\.([0-9]{1,9}))?)?(?:\.[xX*]){0,2}(?:[-+][\w.+-]+)?"


def runs_of(wanted: str) -> list[Run]:
    """What a range allows. Nothing for a tag, a path or a catalog entry."""
    wanted = re.sub(r"^(?:workspace:|npm:.+@)", "", wanted[:200])
    runs = (_run(re.sub(r"(\S+)\s+-\s+", r">=\1 <=", part)) for part in wanted.split("||"))
    return [run for run in runs if run]


def allows(runs: list[Run], number: Number) -> bool:
    return any(first <= number <= last for first, last in runs)


def _run(bounds: str) -> Run | None:
    if not bounds.strip() or re.sub(_BOUND, "", bounds).strip():
        return None
    first, last = ANY[0]
    for operator, major, minor, patch in re.findall(_BOUND, bounds):
        low, high = (int(major), int(minor or 0)), (int(major), int(minor or LAST))
        if operator == ">" and not patch:
            low = (low[0], low[1] + 1) if minor else (low[0] + 1, 0)
        elif operator == "<" and not int(patch or 0):
            high = (low[0], low[1] - 1) if low[1] else (low[0] - 1, LAST)
        elif operator == "^" and low[0]:
            high = (low[0], LAST)
        first = first if operator.startswith("<") else max(first, low)
        last = last if operator.startswith(">") else min(last, high)
    return (first, last) if first <= last else None
