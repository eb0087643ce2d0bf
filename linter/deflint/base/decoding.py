"""From a file's bytes to its text."""

from __future__ import annotations

import re
from typing import NamedTuple

from deflint.base import limits

_SAMPLE_BYTES = 2**18
_STRAY_BYTE = "[\udc80-\udcff]"
_NOT_TEXT = "[\0\udc80-\udcff]"


class Defect(NamedTuple):
    """Why a file cannot be parsed."""

    tag: str
    message: str
    help: str
    offset: int = 0
    is_stray_bytes: bool = False
    """Whether the text is whole, with one replacement character for each byte that is not UTF-8."""


def decode(data: bytes) -> tuple[str, Defect | None]:
    """Decode UTF-8. A refused file gives what text it has, so that it can still be recognised and reported."""
    is_too_large = len(data) > limits.MAX_BYTES
    text = (data[:_SAMPLE_BYTES] if is_too_large else data).decode(errors="surrogateescape").removeprefix("\ufeff")
    if is_too_large:
        defect = Defect("limit", limits.TOO_LARGE, "move bulky content into a file of its own")
    elif ("\0" in text or not text.isascii()) and (found := re.search(_NOT_TEXT, text)):
        defect = Defect("syntax", "the file is not UTF-8 text", "save it as UTF-8", found.start(), "\0" not in text)
    else:
        return text, None
    return re.sub(_STRAY_BYTE, "\ufffd", text) if defect.is_stray_bytes else re.sub(_NOT_TEXT, "", text), defect
