"""From one text to another in small edits, so that the rest keeps its marks and folds, and is not sent again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

_LINES, _WORDS = r"[^\n]*\n|[^\n]+", r"(?s)\w+|\r\n|."


def differences(before: str, after: str, units: Sequence[str] = (_LINES, _WORDS)) -> Iterator[tuple[int, int, str]]:
    """The start and end of each stretch to replace, with its new text."""
    if not units:
        yield 0, len(before), after
        return
    old, new = (re.findall(units[0], text) for text in (before, after))
    offsets = [0, *accumulate(map(len, old))]
    for kind, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            inner = differences("".join(old[first:last]), "".join(new[new_first:new_last]), units[1:])
            yield from ((offsets[first] + start, offsets[first] + end, text) for start, end, text in inner)
