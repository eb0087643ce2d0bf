"""A file's text as the editor counts it."""

from __future__ import annotations

import re
from functools import cached_property

from lsprotocol import types

from deflint.base.lines import Lines
from deflint.model.findings import Location

_BOM = "\ufeff"
_CODE_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """Turns the engine's positions, which count code points after any byte order mark, into the editor's.

    The conversions in pygls also break lines at form feeds and U+2028, which neither side does.
    """

    def __init__(self, content: str, encoding: str) -> None:
        # Half an emoji has no UTF-8 form. Editors save it as the replacement character, of the same width.
        content = re.sub("[\ud800-\udfff]", "\ufffd", content)
        self.body = content.removeprefix(_BOM)
        self._mark = _BOM if content.startswith(_BOM) else ""
        self._codec, self._unit = _CODE_UNITS[encoding]

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.body)

    def line(self, number: int) -> str:
        return self.body[slice(*self.lines.bounds(number))]

    def position(self, line: int, column: int) -> types.Position:
        before = (self._mark if line == 1 else "") + self.line(line)[: column - 1]
        return types.Position(line - 1, len(before.encode(self._codec)) // self._unit)

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line is that end, as the protocol has it."""
        mark = self._mark if position.line == 0 else ""
        before = (mark + self.line(position.line + 1)).encode(self._codec)[: position.character * self._unit]
        return self.lines.bounds(position.line + 1)[0] + len(before.decode(self._codec, "ignore").removeprefix(mark))

    def range(self, location: Location) -> types.Range:
        return types.Range(
            self.position(location.line, location.column), self.position(location.end_line, location.end_column)
        )

    def edit(self, start: int, end: int, replacement: str) -> types.TextEdit:
        ends = (self.position(*self.lines.position(offset)) for offset in (start, end))
        return types.TextEdit(types.Range(*ends), replacement)
