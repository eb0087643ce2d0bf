"""Turn tomllib's complaint into the place to change and what to write. It often stops well past the mistake."""

from __future__ import annotations

import re

from deflint.base.values import quote
from deflint.model.document import Document, ReadError, Span
from deflint.syntax.toml.tokens import TOKEN

_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_KEY = re.compile(r"""[ \t]*+(\[*+(?:[^=\]\r\n"']|"[^"\n]*+"|'[^'\n]*+')*+\]*+)""")
_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)", re.DOTALL)
_ASSIGNMENT = re.compile(r"""\n[ \t]*+[\w-]++[ \t]*+=[ \t]*+(?:'''|\"\"\")\Z""")

_BAD_ESCAPE = ("Unescaped '\\'", "Invalid hex value", "Escaped character")
_REDEFINED = ("Cannot overwrite", "Cannot declare", "Cannot mutate", "Cannot redefine")
_HELP = {
    "Invalid value": "strings need quotes, and booleans are lower case",
    "Expected '=' after a key": "write key = value; a key with spaces needs quotes, and so does text",
    "Unclosed array": 'put a comma between items, and "]" after the last',
    "Unclosed inline table": 'put a comma between entries, and "}" on the same line',
    "Invalid initial character for a key": "braces must hold key = value pairs on one line, with no final comma",
    "Expected newline or end of document": "put the whole value in quotes, and escape the quotes inside it",
    "Duplicate inline table key": "keep one of the two",
}


def explain(document: Document, message: str) -> ReadError:
    text, position = document.text, _POSITION.search(message)
    reason = message[: position.start()] if position else message
    stop = offset = len(text)
    if position and position[1]:
        start, end = _line_bounds(text, int(position[1]))
        stop = min(start + int(position[2]) - 1, end)
        offset = min(stop, max(end - 1, start))
    before = _Before(text, stop)
    if reason.startswith(_REDEFINED):
        return _redefined(text, before.statement)
    if string := before.string:
        if reason.startswith(_BAD_ESCAPE):
            return _bad_escape(text, string.start(), stop)
        if unclosed := _unclosed_string(string, stop):
            return unclosed
    if before.bracket is not None and stop == len(text):
        mark = text[before.bracket]
        help = f"add {quote(']' if mark == '[' else '}')} where it ends"
        return _error(f"this {quote(mark)} is never closed", (before.bracket, before.bracket + 1), help)
    help = next((advice for start, advice in _HELP.items() if reason.startswith(start)), "")
    if before.has_run_on:
        help = "a string above lacks its closing quotes, so it runs on to the opening ones of the next key"
    return _error(reason[0].lower() + reason[1:], (offset, offset + 1), help)


class _Before:
    """The state of the text up to where the parser stopped."""

    def __init__(self, text: str, stop: int) -> None:
        self.statement = 0
        self.string: re.Match[str] | None = None
        """The string in which, or just after which, it stopped."""
        self.has_run_on = False
        """Whether what ends the last multi-line string looks like the start of another."""
        brackets: list[int] = []
        for token in TOKEN.finditer(text):
            if token.start() >= stop:
                break
            mark = text[token.start()]
            if mark in "[{":
                brackets.append(token.start())
            elif mark in "]}" and brackets:
                brackets.pop()
            elif mark == "\n" and not brackets:
                self.statement = token.end()
            elif mark in "\"'":
                # tomllib looks for the end of a literal string on later lines too.
                is_open = mark == "'" and token[0].count("'") == 1
                self.string = token if token.end() >= stop or is_open else None
                if is_open:
                    break
                if token["long"]:
                    self.has_run_on = _ASSIGNMENT.search(token[0]) is not None
        self.bracket = brackets[-1] if brackets else None


def _line_bounds(text: str, line: int) -> Span:
    """To tomllib only LF ends a line."""
    start = len(text) - len(text.split("\n", line - 1)[-1])
    end = text.find("\n", start)
    return start, len(text) if end < 0 else end - (text[end - 1 : end] == "\r" and end > start)


def _error(message: str, span: Span, help: str) -> ReadError:
    return ReadError(f"invalid TOML: {message}", span, help)


def _redefined(text: str, statement: int) -> ReadError:
    key = _KEY.match(text, statement)
    assert key
    written = key[1].rstrip()
    span = key.start(1), key.start(1) + len(written)
    if written.startswith("["):
        return _error(f"the table {written[:60]} is already defined", span, "put all its keys in one place")
    return _error(f"the key {quote(written)} is already set", span, "keep one of the two")


def _bad_escape(text: str, start: int, stop: int) -> ReadError:
    escapes = [match.span() for match in _ESCAPE.finditer(text, start, stop)]
    first, last = escapes[-1] if escapes else (stop - 1, stop)
    help = "double the backslash, or use a literal string in single quotes"
    return _error(f"{text[first:last].strip()} is not an escape that a string may hold", (first, last), help)


def _unclosed_string(string: re.Match[str], stop: int) -> ReadError | None:
    start, written = string.start(), string[0]
    if string["long"]:
        if string["end"] or string["raw_end"] or stop < string.end():
            return None
        return _error("this string is never closed", (start, start + 3), f"add {written[:3]} where it ends")
    if stop < string.end() - 1 or (len(written) > 1 and written[-1] == written[0] and written[-2] != "\\"):
        return None
    help = f"add {written[0]} where it ends; a string of several lines needs {written[0] * 3} on each side"
    return _error("this string is not closed on its line", (start, start + 1), help)
