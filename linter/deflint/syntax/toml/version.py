"""Hold every Python to TOML 1.0. From 3.15 on, `tomllib` reads 1.1 and cannot be told otherwise."""

from __future__ import annotations

import re

from deflint.syntax.toml.tokens import TOKEN

_NEW_ESCAPE = re.compile(r"(?:[^\\]++|\\[^ex])*+\\(?=[ex])")
_CLOSED = re.compile(r"""(?s)"(?:[^"\\]|\\.)*+"|'.*'""")
_NO_SECONDS = re.compile(r"\d\d(?=:\d\d(?!:[0-5]\d))")


def spoil_newer_syntax(text: str) -> str:
    """The text with a "?" in the first thing that 1.1 added. A reader of 1.1 then fails just as one of 1.0 does."""
    at = _first_addition(text)
    return text if at is None else f"{text[:at]}?{text[at + 1 :]}"


def _first_addition(text: str) -> int | None:
    brackets: list[str] = []
    after_comma = 0
    for token in TOKEN.finditer(text):
        start, mark = token.start(), text[token.start()]
        if (mark == '"' or token["time"]) and (found := (_NEW_ESCAPE if mark == '"' else _NO_SECONDS).match(token[0])):
            return start + found.end()
        if mark in "\"'" and not token["long"] and not _CLOSED.fullmatch(token[0]):
            break  # Every reader stops here, and the line end must stay.
        if brackets[-1:] == ["{"]:
            if mark in "#\n":
                return start - text.endswith("\r\n", 0, start + 1)
            if mark == "}" and after_comma and not text[after_comma:start].strip(" \t"):
                return start
        if mark in "[{":
            brackets.append(mark)
        elif mark in "]}":
            del brackets[-1:]
        after_comma = token.end() if mark == "," else 0
    return None
