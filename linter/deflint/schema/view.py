"""Present any data to a validator that takes only JSON."""

from __future__ import annotations

import math
from typing import Any

from deflint.base.values import Unknown

FOREIGN = "\0"
"""Starts the stand-in for a key that is not a string. A file with a NUL byte never parses."""
STRING_KEYS = {"pattern": r"^([^\x00]|$)"}
# Beyond any limit that a schema sets, and not an integer.
_INFINITY = 2.0**51 + 0.5
_UNCHANGED = (int, bool, type(None))


def json_view(value: Any) -> Any:
    """A deep copy. Unknown keys are left out; what JSON lacks is replaced by something that fails alike."""
    kind = type(value)
    if kind is dict:
        return {
            (key if type(key) is str and key.isascii() else view_key(key)): (
                item if type(item) is str and item.isascii() else json_view(item)
            )
            for key, item in value.items()
            if type(key) is not Unknown
        }
    if kind is str:
        return value if value.isascii() else _without_surrogates(value)
    if kind is list:
        return [item if type(item) is str and item.isascii() else json_view(item) for item in value]
    if kind in _UNCHANGED:
        return value if kind is not int or value.bit_length() < 1000 else (2**1000 if value > 0 else -(2**1000))
    if kind is float:
        return value if math.isfinite(value) else 0.5 if math.isnan(value) else math.copysign(_INFINITY, value)
    # A date fits no JSON type. The nearest thing is a list that hardly any schema takes.
    return f"{FOREIGN}unknown" if kind is Unknown else [[]]


def view_key(key: object) -> str:
    return _without_surrogates(key) if isinstance(key, str) else f"{FOREIGN}{key!r}"


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()
