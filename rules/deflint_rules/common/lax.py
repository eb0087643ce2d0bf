"""The conversions that pydantic makes in its lax mode, which most Python frameworks load with."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deflint.api import MISSING

_BOOLEANS = {
    **dict.fromkeys(("1", "t", "y", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "f", "n", "false", "no", "off"), False),
}


def as_bool(value: object) -> bool | None:
    if isinstance(value, str):
        return _BOOLEANS.get(value.lower())
    return bool(value) if isinstance(value, int | float) and value in (0, 1) else None


def as_int(value: object) -> int | None:
    if isinstance(value, str):
        match = re.fullmatch(r"([+-]?[0-9](?:_?[0-9]){0,300})(?:\.0+)?", value.strip())
        return int(match[1]) if match else None
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    return int(value) if isinstance(value, int) else None


def as_float(value: object) -> float | None:
    if not isinstance(value, int | float | str) or (isinstance(value, str) and not value.strip().isascii()):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def coerce(value: object, types: Sequence[str]) -> object:
    """The value that Pydantic's lax mode makes of another, as `Schema` takes it."""
    for name, convert in (("integer", as_int), ("number", as_float), ("boolean", as_bool)):
        if name in types and (converted := convert(value)) is not None:
            return converted
    return MISSING
