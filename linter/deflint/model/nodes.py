"""A value in a document. Rules walk nodes and report on them; only this module turns them into spans."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING

from deflint.base.masking import MASK
from deflint.base.values import MISSING, Unknown, quote
from deflint.model.problems import KeyPath, Place

if TYPE_CHECKING:
    from deflint.model.document import Document, Spot
    from deflint.model.files import File

_new = object.__new__


class Node:
    """Indexing never fails, and typed accessors give None for any other type, so rules need few guards."""

    __slots__ = ("_foreign", "document", "path", "value")
    __iter__ = None  # Indexing never ends, so the fallback iteration would not either.

    def __init__(self, document: Document, path: KeyPath, value: object) -> None:
        self.document = document
        self.path = path
        self.value = value
        self._foreign: Mapping[Hashable, Node] | None = None

    def __repr__(self) -> str:
        return f"Node({self.file.name}, {self.path!r})"

    def __getitem__(self, key: Hashable) -> Node:
        if self._foreign and key in self._foreign:
            return self._foreign[key]
        value = self.value
        if isinstance(value, dict):
            child = value.get(key, MISSING)
        elif isinstance(value, list):
            child = value[key] if isinstance(key, int) and 0 <= key < len(value) else MISSING
        else:
            child = value if isinstance(value, Unknown) else MISSING
        node = _new(Node)  # The hottest line of a run, where calling __init__ costs a third more.
        node.document, node.path, node.value, node._foreign = self.document, self.path + (key,), child, None  # noqa: RUF005
        return node

    def __contains__(self, key: Hashable) -> bool:
        """Whether this is a mapping in which the key is written."""
        return isinstance(self.value, dict) and key in self.value

    def get(self, *keys: Hashable) -> Node:
        node = self
        for key in keys:
            node = node[key]
        return node

    def entries(self) -> list[Node]:
        """The values of a mapping; each one's `key` is its key."""
        return [self[key] for key in self.value] if isinstance(self.value, dict) else []

    def items(self) -> list[Node]:
        """The items of a list."""
        return [self[index] for index in range(len(self.value))] if isinstance(self.value, list) else []

    def walk(self) -> Iterator[Node]:
        """This node and everything below it."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.entries() or node.items()))

    def find(self, wanted: Callable[[Hashable, object], bool]) -> list[Node]:
        """The scalars below this node for whose key and value `wanted` holds. Much quicker than `walk`."""
        paths: list[KeyPath] = []
        _collect(self.value, (), wanted, paths)
        return [self.get(*path) for path in paths]

    def overlay(self, children: Mapping[Hashable, Node]) -> Node:
        """This mapping with entries set from elsewhere. Findings about them point to where they are written."""
        own = self.value if isinstance(self.value, dict) else {}
        merged = Node(self.document, self.path, own | {key: child.value for key, child in children.items()})
        merged._foreign = {**(self._foreign or {}), **children}
        return merged

    def with_items(self, items: list[Node]) -> Node:
        """A list at this node's place, made of items that may be written elsewhere."""
        merged = Node(self.document, self.path, [item.value for item in items])
        merged._foreign = dict(enumerate(items))
        return merged

    @property
    def file(self) -> File:
        return self.document.file

    @property
    def key(self) -> Hashable:
        return self.path[-1] if self.path else None

    @property
    def parent(self) -> Node:
        """The container in which this node is written."""
        return self.document.root.get(*self.path[:-1])

    @property
    def exists(self) -> bool:
        """Whether it is written, even as null. Below an unknown value everything may exist."""
        return self.value is not MISSING

    @property
    def is_set(self) -> bool:
        """Whether it has a value that is known and not null."""
        return self.value is not MISSING and self.value is not None and not isinstance(self.value, Unknown)

    @property
    def is_unknown(self) -> bool:
        return isinstance(self.value, Unknown)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_complete(self) -> bool:
        """Whether this is a mapping or list with no unknown key or item that could stand for more."""
        return isinstance(self.value, dict | list) and not any(isinstance(key, Unknown) for key in self.value)

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def number(self) -> float | None:
        value = self.value
        return value if isinstance(value, int | float) and not isinstance(value, bool) else None

    @property
    def is_secret(self) -> bool:
        """Whether it is a literal that stands where a credential may: under a secret's name, `env` or `headers`."""
        from deflint.model.masking.by_key import hides, secrecy_at

        return hides(secrecy_at(self.document.data, self.path), self.value)

    @property
    def shown(self) -> str:
        """The value for a message: quoted, shortened, and masked if it is a credential."""
        return MASK if self.is_secret else quote(self.value)

    @property
    def label(self) -> str:
        """What to call this node in a message: its key, or `an item of "key"`."""
        if not self.path:
            return "the definition"
        if self.parent.is_list:
            return f"an item of {self.parent.label}" if len(self.path) > 1 else "an item of the list"
        return quote(self.key)

    @property
    def spot(self) -> Spot | None:
        """Where this very node is written, if it is."""
        spot, exact = self._nearest_spot()
        return spot if exact else None

    def _nearest_spot(self) -> tuple[Spot, bool]:
        spot = self.document.layout
        for key in self.path:
            if key not in spot.children:
                return spot, False
            spot = spot.children[key]
        return spot, True

    @property
    def place(self) -> Place:
        """Where a finding on this node goes: a one-line scalar itself, otherwise its key or first line."""
        spot, exact = self._nearest_spot()
        is_scalar = exact and not isinstance(self.value, dict | list) and spot.start < spot.end
        if is_scalar and spot.style != "block" and spot.end <= self.document.lines.around(spot.start)[1]:
            return self._place(spot, spot.start, spot.end)
        return self.key_place

    @property
    def key_place(self) -> Place:
        """The key. For a list item or the root, which have none, the first key inside or the first line."""
        spot, _ = self._nearest_spot()
        if spot.key:
            return self._place(spot, *spot.key)
        first = min((child.key for child in spot.children.values() if child.key), default=None)
        if first and spot.style == "lines" and first[0] >= spot.start:
            return self._place(spot, *first)
        return self._place(spot, spot.start, min(spot.end, self.document.lines.around(spot.start)[1]))

    def within(self, start: int, end: int) -> Place:
        """The place of `text[start:end]` in a string, or of the whole string where that cannot be traced."""
        from deflint.model.strings import trace

        spot = self.spot
        text = self.value.text if isinstance(self.value, Unknown) else self.text
        span = trace(self.document, spot, text, start, end) if spot and text else None
        return self._place(spot, *span) if spot and span else self.place

    def _spelt_within(self, start: int, end: int, text: str) -> str:
        """A text as it must be written in place of a part of this string."""
        return text

    def _place(self, spot: Spot, start: int, end: int) -> Place:
        return Place(self.document, start, end, self.path, spot.key[0] if spot.key else spot.start)


def _collect(value: object, path: KeyPath, wanted: Callable[[Hashable, object], bool], found: list[KeyPath]) -> None:
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if type(child) is dict or type(child) is list:
            _collect(child, (*path, key), wanted, found)
        elif wanted(key, child):
            found.append((*path, key))


def place_of(target: Node | Place) -> Place:
    return target.place if isinstance(target, Node) else target
