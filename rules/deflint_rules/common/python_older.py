"""Rewrite the syntax of Python 3.12 to 3.14 so that 3.11 parses it. Names survive; positions and strings do not."""

from __future__ import annotations

import re

_COMMENT_OR_STRING = re.compile(r"#[^\r\n]*|(?:\b([A-Za-z]{1,2}))?(\"\"\"|'''|\"|')")
_IN_FIELD = re.compile(rf"{_COMMENT_OR_STRING.pattern}|[][(){{}}:]")
_IN_STRING = re.compile(r"\\[^{]|\{\{?|[\"']", re.DOTALL)
_IN_FORMAT = re.compile(r"[{}]")
_TYPE_PARAMETERS = re.compile(r"(\b(?:def|class|type)[ \t]+\w+)[ \t]*\[(?:[^][]|\[(?:[^][]|\[[^][]*+\])*+\])*+\]")
_TEMPLATE_PREFIXES = ("f", "fr", "rf", "t", "tr", "rt")


def without_new_syntax(code: str) -> str:
    """Raises SyntaxError for a string that never ends."""
    pieces, position = [], 0
    while found := _COMMENT_OR_STRING.search(code, position):
        pieces.append(code[position : found.start()])
        position = found.end()
        if found[2]:
            position = _string_end(code, found)
            pieces.append('f""' if _is_template(found) else code[found.start() : position])
    code = _TYPE_PARAMETERS.sub(r"\1", "".join(pieces) + code[position:])
    code = re.sub(r"(?m)^([ \t]*)type[ \t]+(\w+)[ \t]*=", r"\1\2 = TypeAlias and", code)
    return re.sub(r"(?m)^([ \t]*except\*?[ \t])([\w. ]++(?:,[\w. ]++)+):", r"\1(\2):", code)


def _is_template(opening: re.Match[str]) -> bool:
    return (opening[1] or "").lower() in _TEMPLATE_PREFIXES


def _next(pattern: re.Pattern[str], code: str, position: int) -> re.Match[str]:
    found = pattern.search(code, position)
    if found is None:
        raise SyntaxError("a string never ends")
    return found


def _string_end(code: str, opening: re.Match[str]) -> int:
    position = opening.end()
    while True:
        found = _next(_IN_STRING, code, position)
        if code.startswith(opening[2], found.start()):
            return found.start() + len(opening[2])
        position = _field_end(code, found.end()) if found[0] == "{" and _is_template(opening) else found.end()


def _field_end(code: str, position: int) -> int:
    """The end of a replacement field, in which any quote may start a string of its own."""
    depth = 0
    while True:
        found = _next(_IN_FIELD, code, position)
        position = _string_end(code, found) if found[2] else found.end()
        if depth == 0 and found[0] == "}":
            return position
        if depth == 0 and found[0] == ":":
            while (brace := _next(_IN_FORMAT, code, position))[0] == "{":
                position = _field_end(code, brace.end())
            return brace.end()
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
