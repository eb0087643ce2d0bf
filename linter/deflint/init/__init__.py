"""`deflint init`. It only inserts text, and reads each result back before writing it."""

from __future__ import annotations

import re


class CannotEditError(Exception):
    """A file is to be left alone. The message completes "because ..."."""


def line_end_of(text: str) -> str:
    first = re.search(r"\r\n|\n", text)
    return first[0] if first else "\n"


def insert_lines(text: str, offset: int, lines: str) -> str:
    """Insert whole lines at the start of a line or the end of the text, with the text's own line ends."""
    if offset and text[offset - 1] != "\n":
        lines = "\n" + lines
    return text[:offset] + lines.replace("\n", line_end_of(text)) + text[offset:]
