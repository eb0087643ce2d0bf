"""Find and hide credentials in bare text. `deflint.model.masking.document` adds what a parsed document tells.

Patterns are compiled on first use, and most only once a hint is found: a usual run needs few of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from deflint.base.masking.assignments import assigned_values
from deflint.base.masking.extents import Reading
from deflint.base.masking.forms import secret_forms
from deflint.base.masking.literals import Spans
from deflint.base.masking.names import is_opaque

MASK = "********"
"""What stands in place of a credential."""


def secret_spans(text: str, reading: Reading = Reading.UNPARSED) -> Spans:
    """The spans of a text that may be credentials. It errs towards masking."""
    return [*secret_forms(text), *assigned_values(text, reading)]


def blank_out(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace the spans with asterisks, keeping every other character in its line and column."""
    return _replace(text, spans, lambda secret: re.sub(r"\S", "*", secret))


def replace_with_mask(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace the spans with `MASK`, since a credential's length is a clue too."""
    return _replace(text, spans, lambda _: MASK)


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    """The spans in order, with those that overlap joined."""
    result: Spans = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(result[-1][1], end)
        elif start < end:
            result.append((start, end))
    return result


def _replace(text: str, spans: Iterable[tuple[int, int]], cover: Callable[[str], str]) -> str:
    if not spans:
        return text
    pieces, position = [], 0
    for start, end in merged(spans):
        pieces += [text[position:start], cover(text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def mask(text: str) -> str:
    """Text with its credentials blanked out."""
    return blank_out(text, secret_spans(text))


@lru_cache(maxsize=256)  # Many findings have the same words.
def mask_forms(message: str) -> str:
    """One of our own sentences, masked by form alone: there advice follows a secret's name, not a value."""
    return blank_out(message, secret_forms(message))


def mask_stray(text: str) -> str:
    """Text without a document, such as an exception's, with all but its ordinary words masked."""
    return re.sub(r"[^\s\"'`()\[\]{}<>,:*/.]+", lambda word: MASK if is_opaque(word[0]) else word[0], mask(text))
