"""The two stand-ins that data can hold beside plain Python values, and how values read in a message."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Iterable
from enum import Enum
from typing import Final

from deflint.base.masking import mask

_LONGEST_QUOTE = 60


class Unknown:
    """A value that is settled only at run time. As a key, it stands for any number of entries."""

    __slots__ = ("text",)

    def __init__(self, text: str = "") -> None:
        self.text = text

    def __repr__(self) -> str:
        return f"Unknown({self.text!r})"


class Missing(Enum):
    MISSING = "missing"


MISSING: Final = Missing.MISSING
"""The value of a key that is not there."""


def holds_unknown(value: object) -> bool:
    """Whether a value is unknown, or has an unknown key or value at any depth."""
    if isinstance(value, dict):
        return any(holds_unknown(key) or holds_unknown(item) for key, item in value.items())
    if isinstance(value, list):
        return any(map(holds_unknown, value))
    return isinstance(value, Unknown)


def quote(value: object) -> str:
    """A value as messages show it: on one line, shortened, with strings in quotation marks."""
    if isinstance(value, Unknown):
        value = value.text
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, str):
        # Masked first, since a credential that is cut short can no longer be recognised.
        short = value if value.isidentifier() and len(value) < 20 else mask(value[:1000])
        if len(short) > _LONGEST_QUOTE:
            is_path = len(value) <= 1000 and re.fullmatch(r"[\w./-]*/[\w.-]*\.[a-z]{1,6}", short)  # Its end matters.
            short = "..." + short[3 - _LONGEST_QUOTE :] if is_path else short[: _LONGEST_QUOTE - 3] + "..."
        return json.dumps(short, ensure_ascii=False)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    return str(value)


def describe(value: object) -> str:
    """A value with its type, for a message about the type: `the number 3`."""
    kinds: tuple[tuple[type | tuple[type, ...], str], ...] = (
        (bool, "the boolean"),
        ((int, float), "the number"),
        (str, "the string"),
        ((datetime.date, datetime.time), "the date"),
    )
    for kind, name in kinds:
        if isinstance(value, kind):
            return f"{name} {quote(value)}"
    return quote(value)


def join_words(words: Iterable[str], conjunction: str = "or") -> str:
    """Words as a list in a sentence: `a, b or c`."""
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def quote_all(values: Iterable[object], conjunction: str = "or") -> str:
    """As `join_words`, with each value quoted."""
    return join_words(map(quote, values), conjunction)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
