"""Rewrite the syntax of Python 3.12 to 3.14 so that 3.11 parses it. Everything else keeps its line and column."""

from __future__ import annotations

import ast
import contextlib
import re

_COMMENT_OR_STRING = re.compile(r"#[^\r\n]*|(?:\b([A-Za-z]{1,2}))?(\"\"\"|'''|\"|')")
_IN_FIELD = re.compile(rf"{_COMMENT_OR_STRING.pattern}|[][(){{}}:]")
_IN_STRING = re.compile(r"\\[^{]|\{\{?|[\"']", re.DOTALL)
_IN_FORMAT = re.compile(r"[{}]")
_NEWER = re.compile(
    r"(?m)^[ \t]*+(?P<alias>type[ \t]++(?P<name>\w++)[ \t]*+(?:BRACKETS)?[ \t]*+=)"
    r"|\b(?:def|class)[ \t]++\w++[ \t]*+(?P<parameters>BRACKETS)"
    r"|^[ \t]*+except\*?[ \t](?P<exceptions>[\w. ]++(?:,[\w. ]++)+):".replace(
        "BRACKETS", r"\[(?:[^][]|\[(?:[^][]|\[[^][]*+\])*+\])*+\]"
    )
)
_TEMPLATE_PREFIXES = ("f", "fr", "rf", "t", "tr", "rt")


def without_new_syntax(code: str) -> str:
    """Raises SyntaxError for a string that no version takes."""
    rewritten, skeleton, position = list(code), list(code), 0
    while found := _COMMENT_OR_STRING.search(code, position):
        start, position = found.start(), _string_end(code, found) if found[2] else found.end()
        skeleton[start:position] = "_" * (position - start)
        if _is_template(found):
            rewritten[start:position] = _cells(_older_string(code[start:position], found), position - start)
    for found in _NEWER.finditer("".join(skeleton)):
        kind = found.lastgroup or ""
        start, end = found.span(kind)
        lead = f"{found['name']}=_ or" if kind == "alias" else ""
        rewritten[start:end] = (
            code[start:end].replace(",", "|") if kind == "exceptions" else _over(code[start:end], lead)
        )
    return "".join(rewritten)


def _cells(text: str, count: int) -> list[str]:
    """The text as that many list items, so that what follows keeps its index."""
    return [text, *[""] * (count - 1)]


def _over(text: str, lead: str, filler: str = "[^\r\n]") -> str:
    """`lead`, padded to take the place of a text. Its lines are continued, and `filler` matches what is blanked."""
    rest = re.sub(filler, " ", text[len(lead) :])
    return lead + re.sub(r"[^\r\n](?=[\r\n])", r"\\", rest)


def _older_string(text: str, opening: re.Match[str]) -> str:
    """An f-string or a t-string as it is if that parses, else with unknown fields, else as one unknown value."""
    text = re.sub("[tT]", "f", opening[1]) + text[len(opening[1]) :]
    for form in (text, _with_blank_fields(text)):
        with contextlib.suppress(SyntaxError):
            ast.parse(form)
            return form
    head, newline, tail = text.partition("\n")
    # What is not ASCII stays, since columns are counted in bytes.
    first = _over(head.ljust(6) + newline, 'f"{_}', r"[\t -~]")
    return (first + _over(re.sub(r"(?m)^(?=\r?$)", " ", tail), "", r"[\t -~]") if tail else first)[:-1] + '"'


def _with_blank_fields(text: str) -> str:
    """An f-string with `{_}` for each field that has a quote or a backslash in it, padded to as many bytes."""
    pieces, kept, position = [], 0, 0
    while found := _IN_STRING.search(text, position):
        position = _field_end(text, found.end()) if found[0] == "{" else found.end()
        if found[0] == "{" and re.search(r"[\"'\\]", inner := text[found.end() : position - 1]):
            blank = re.sub(rb"[^\r\n]", b" ", inner.encode(errors="replace"))
            pieces += [text[kept : found.end()], blank.replace(b" ", b"_", 1).decode()]
            kept = position - 1
    return "".join([*pieces, text[kept:]])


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
    depth, start = 0, position
    while True:
        found = _next(_IN_FIELD, code, position)
        position = _string_end(code, found) if found[2] else found.end()
        if depth == 0 and found[0] in ("}", ":"):
            expression = re.sub(r"(?:=\s*)?(?:![rsa]\s*)?\Z", "", code[start : found.start()])
            ast.parse(f"({without_new_syntax(expression)}\n,)")
        if depth == 0 and found[0] == "}":
            return position
        if depth == 0 and found[0] == ":":
            while (brace := _next(_IN_FORMAT, code, position))[0] == "{":
                position = _field_end(code, brace.end())
            return brace.end()
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
