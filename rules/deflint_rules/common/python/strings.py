"""Trace a part of a text to the string literal that spells it, however the text was put together."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from deflint_rules.common.python.library import TEMPLATE, known_text
from deflint_rules.common.python.meanings import Value

_QUOTE = r"'''|\"\"\"|'|\""
_OPENING = re.compile(rf"#[^\r\n]*|([A-Za-z]{{0,2}})({_QUOTE})")
_ESCAPE = r"\\(?:\r\n|[\r\n\\'\"abfnrtv]|[0-3]?[0-7]{1,2}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})"
_COOKED, _RAW = (re.compile(rf"(?s)({escape})|\{{\{{|\}}\}}|[^\\{{}}'\"]++|.") for escape in (_ESCAPE, r"\\[\\'\"]"))
_IN_FIELD = re.compile(rf"""(?s)[{{}}]|({_QUOTE})(?:\\.|(?!\1)[^\r\n])*+\1""")
_CONTEXTS = (20, 3, 0)


class Traced(NamedTuple):
    literal: Value
    start: int
    end: int
    doubles_braces: bool
    """Whether a brace is written twice there, as in an f-string."""


class _Spelling:
    """The text of a literal, or of several side by side, with the source of each run of it. A field is a NUL."""

    def __init__(self, literal: Value) -> None:
        self.literal, self._source = literal, literal.frame.module.file.text
        self._runs: list[Traced] = []
        self._offsets, self._texts = [0], list[str]()
        position, self._end = literal.frame.module.span(literal.at)
        while opening := _OPENING.search(self._source, position, self._end):
            position = self._read(opening.end(), opening[1].lower(), opening[2]) if opening[2] else opening.end()
        self.text = "".join(self._texts)

    def _read(self, position: int, prefix: str, quote: str) -> int:
        """Take in one pair of quotes, and give its end."""
        source, has_fields = self._source, "f" in prefix or self.literal.name == TEMPLATE
        while not source.startswith(quote, position):
            if not (token := (_RAW if "r" in prefix else _COOKED).match(source, position, self._end)):
                break
            text, end = token[0], token.end()
            if token[1] and "r" not in prefix:
                text = "" if text[1] in "\r\n" else text.encode().decode("unicode_escape", "replace")
            elif has_fields and text == "{":
                text, end = "\0", self._field_end(position)
            elif has_fields and text in ("{{", "}}"):
                text = text[0]
            self._runs.append(Traced(self.literal, position, end, has_fields))
            self._offsets.append(self._offsets[-1] + len(text))
            self._texts.append(text)
            position = end
        return position + len(quote)

    def _field_end(self, start: int) -> int:
        depth = 0
        for token in _IN_FIELD.finditer(self._source, start, self._end):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                return token.end()
        return self._end

    def source_of(self, offset: int) -> Traced:
        """The source of one character."""
        index = bisect_right(self._offsets, offset) - 1
        run, start = self._runs[index], self._runs[index].start + offset - self._offsets[index]
        return run._replace(start=start, end=start + 1) if len(self._texts[index]) > 1 else run


def _spelling(literal: Value) -> _Spelling:
    kept, key = literal.frame.module.kept, (_Spelling, literal.at, literal.name)
    if key not in kept:
        kept[key] = _Spelling(literal)
    found: _Spelling = kept[key]
    return found


def trace(value: Value, start: int, end: int) -> Traced | None:
    """The source of a part of a text, up to the end of its line.

    The n-th occurrence in the text is the n-th in its literals, if they have as many. With some of the line around it,
    a part seldom occurs twice, so that the order of the literals does not matter.
    """
    text = known_text(value)
    end = start + len(text[start:end].partition("\n")[0])
    spellings = list(dict.fromkeys(map(_spelling, value.literals)))
    for context in _CONTEXTS if text[start:end].strip() else ():
        before = text[max(start - context, 0) : start].rpartition("\n")[2]
        needle = re.compile(re.escape(before + text[start:end] + text[end : end + context].partition("\n")[0]))
        in_text = [match.start() + len(before) for match in needle.finditer(text)]
        found = [(each, match.start() + len(before)) for each in spellings for match in needle.finditer(each.text)]
        if len(found) == len(in_text) and start in in_text:
            spelling, offset = found[in_text.index(start)]
            return spelling.source_of(offset)._replace(end=spelling.source_of(offset + end - start - 1).end)
    return None
