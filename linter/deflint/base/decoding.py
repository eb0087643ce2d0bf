"""From a file's bytes to its text."""

from __future__ import annotations

import re
from typing import NamedTuple

from deflint.base import limits

_SAMPLE_BYTES = 2**18
_NOT_TEXT = "[\0\udc80-\udcff]"


class Defect(NamedTuple):
    """Why a file cannot be parsed, whatever its syntax."""

    tag: str
    message: str
    help: str
    offset: int = 0


def decode(data: bytes) -> tuple[str, Defect | None]:
    """Decode UTF-8. What is not text is dropped, so that a refused file can still be recognised and reported."""
    is_too_large = len(data) > limits.MAX_BYTES
    text = (data[:_SAMPLE_BYTES] if is_too_large else data).decode(errors="surrogateescape").removeprefix("\ufeff")
    if is_too_large:
        defect = Defect("limit", limits.TOO_LARGE, "move bulky content into a file of its own")
    elif ("\0" in text or not text.isascii()) and (found := re.search(_NOT_TEXT, text)):
        defect = Defect("syntax", "the file is not UTF-8 text", "save it as UTF-8", found.start())
    else:
        return text, None
    return re.sub(_NOT_TEXT, "", text), defect
