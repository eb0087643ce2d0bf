"""What the scanners of the two placeholder forms share."""

from __future__ import annotations

from typing import Literal, NamedTuple

from deflint.api import Span

NAME = r"(?:[^\W\d]|[$@])\w*+(?:[.-]\w++)*+"
"""A variable. Like every repetition in the scanners it is possessive, which keeps them linear."""
WORD_START = r"(?<![^\s(\[\"'*\u201c\u2018])"


class Fault(NamedTuple):
    form: Literal["braces", "angles"]
    start: int
    end: int
    message: str
    help: str
    repair: str | None = None
    """What to write in place of `text[start:end]`."""
    is_certain: bool = False
    """Whether the repair is right whatever `variable` is."""
    variable: str = ""
    opener: Span | None = None
    """For a wrong closing tag, the block that it should close."""
