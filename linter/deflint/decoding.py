"""From a file's bytes to its text."""

from __future__ import annotations

import codecs
from typing import NamedTuple

from deflint import limits

_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
_SAMPLE_BYTES = 2**18


class Defect(NamedTuple):
    """Why a file cannot be parsed, whatever its syntax."""

    tag: str
    message: str
    help: str
    offset: int = 0


def decode(data: bytes) -> tuple[str, Defect | None]:
    """Decode UTF-8. Other content is decoded loosely, so that it can still be recognised and reported."""
    if len(data) > limits.MAX_BYTES:
        sample = data[:_SAMPLE_BYTES].decode("utf-8-sig", "replace")
        return sample, Defect("limit", limits.TOO_LARGE, "move bulky content into a file of its own")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _decode_foreign(data)
    if text.startswith("\ufeff"):
        text = text[1:]
    if "\0" in text:
        if _unmarked_utf16(data):
            return _decode_foreign(data)
        message = "the file holds NUL bytes, so it is binary or not UTF-8"
        return text, Defect("syntax", message, "save it as UTF-8 text", text.index("\0"))
    return text, None


def _decode_foreign(data: bytes) -> tuple[str, Defect]:
    for mark, encoding in _WIDE_MARKS:
        if data.startswith(mark):
            defect = Defect("syntax", f"the file is saved as {encoding}", "save it as UTF-8")
            return data.decode(encoding, "replace"), defect
    if codec := _unmarked_utf16(data):
        return data.decode(codec, "replace"), Defect("syntax", "the file is saved as UTF-16", "save it as UTF-8")
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text:
        return text, Defect("syntax", "the file is binary, not text", "save it as UTF-8 text")
    return text, Defect("syntax", "the file is not valid UTF-8", "save it as UTF-8", text.index("\ufffd"))


def _unmarked_utf16(data: bytes) -> str | None:
    """Without a byte order mark, UTF-16 shows in ASCII text as a NUL in every other byte."""
    for codec, zeros, letters in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if len(data) >= 8 and not any(data[zeros:8:2]) and all(data[letters:8:2]):
            return codec
    return None
