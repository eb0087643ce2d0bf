"""The outcome of evaluating an expression: its data, and where each part is written."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from copy import copy
from typing import cast

from deflint.base import limits
from deflint.base.values import Unknown
from deflint.model.document import ReadError, Span, Spot, Style
from deflint.syntax.faults import too_deep

UNDEFINED = Unknown("undefined")
"""The value `undefined`. It is unknown until a dialect says what its framework makes of it."""

# A constant can be repeated at no cost, so a long string has to count for more than a short one.
_CHARACTERS_PER_NODE = 100


def too_many(offset: int) -> ReadError:
    return ReadError(limits.TOO_MANY, (offset, offset), "split the file; a constant counts as all it repeats", "limit")


class Value(Spot):
    """Values share their parts, so one is never changed once it is made."""

    __slots__ = ("_origin", "data", "depth", "fault", "repeats", "size")

    def __init__(self, span: Span, data: object, style: Style = "indirect", fault: ReadError | None = None) -> None:
        super().__init__(*span, style)
        self.data = data
        self.fault = fault
        """A syntax error or a limit, here or anywhere below."""
        self.size = 1 + len(data) // _CHARACTERS_PER_NODE if isinstance(data, str) else 1
        self.depth = 0
        self.repeats: tuple[tuple[str, Span, Span], ...] = ()
        """Keys that are written twice, here or below, each with its two places."""
        self._origin: Value | None = None

    @classmethod
    def container(cls, span: Span, entries: Mapping[Hashable, Value], *, is_list: bool) -> Value:
        members = entries.values()
        data = [item.data for item in members] if is_list else {key: item.data for key, item in entries.items()}
        value = cls(span, data, "flow", next((item.fault for item in members if item.fault), None))
        value.children = dict(entries)
        value.size += sum(item.size for item in members)
        value.depth = 1 + max((item.depth for item in members), default=0)
        value.repeats = tuple(dict.fromkeys(repeat for item in members for repeat in item.repeats))
        if value.fault is None and value.depth > limits.MAX_DEPTH:
            value.fault = too_deep(span[0])
        if value.fault is None and value.size > limits.MAX_NODES:
            value.fault = too_many(span[0])
        return value

    @property
    def entries(self) -> Mapping[Hashable, Value]:
        """The values in it, by key, or by index in a list."""
        return cast("Mapping[Hashable, Value]", self.children)

    @property
    def origin(self) -> Value:
        """The literal itself, where this value only refers to it. It is the same object for each reference."""
        return self._origin or self

    def moved(self, span: Span, style: Style, key: Span | None = None) -> Value:
        """The same value as it appears in another place."""
        value = copy(self)
        value.start, value.end = span
        value.style, value.key, value._origin = style, key, self.origin
        return value

    def with_key_as(self, name: str, key: str) -> Value:
        """This entry of a mapping on its own, with its `key` standing in for a missing `name`."""
        origin, given = self.origin, self.entries.get(name)
        if not isinstance(self.data, dict) or self.key is None or self.fault or (given and given.data is not UNDEFINED):
            return origin
        # An unknown spread may hold a name of its own.
        is_certain = not any(isinstance(other, Unknown) for other in self.entries)
        entries = {**self.entries, name: Value(self.key, key if is_certain else Unknown(), "quoted")}
        value = Value.container((origin.start, origin.end), entries, is_list=False)
        value.key, value.repeats = self.key, self.repeats
        return value

    def outline(self, levels: int) -> Value:
        """A copy that goes only so many levels down, and has no faults. What lies deeper is unknown."""
        span = self.start, self.end
        if levels and isinstance(self.data, dict | list):
            entries = {key: item.outline(levels - 1) for key, item in self.entries.items()}
            value = Value.container(span, entries, is_list=isinstance(self.data, list))
        else:
            value = Value(span, self.data if levels else Unknown())
        value.key, value.style = self.key, self.style
        return value
