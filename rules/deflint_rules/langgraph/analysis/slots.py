"""The keys that name code. The server has a loader for each, and they differ in small ways."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from deflint.api import Node

Kind = Literal["graph", "auth", "app", "encryption", "priority", "checkpointer", "store", "embeddings"]


class Slot(NamedTuple):
    kind: Kind
    wanted: str
    """What the name must stand for, in a message."""
    file_mark: str = r"/|\.py"
    """A pattern. With it, `where` is read as a file; without it, as a module."""
    by_getattr: bool = True
    """Whether a module's `__getattr__` can supply the name."""
    is_called: bool = False
    """Whether a function or class will do."""
    separator: str = ":"
    """What parts a module from the name."""
    copied_mark: str | None = r"^\."
    """A pattern for the files that `langgraph build` wants inside a local dependency."""


GRAPH = Slot("graph", "a graph or a function that makes one", "/", by_getattr=False, is_called=True, copied_mark="/")
EMBEDDINGS = Slot("embeddings", "an embedding function or object", "/", is_called=True, copied_mark=None)
_PERSISTENCE = Slot("store", "", r"/|\.py$", by_getattr=False, is_called=True, separator=".")
_BY_PATH = {
    ("auth", "path"): Slot("auth", "an Auth object"),
    ("http", "app"): Slot("app", "a Starlette or FastAPI app", r"/|\.py$", copied_mark="/"),
    ("encryption", "path"): Slot("encryption", "an Encryption object"),
    ("priority", "path"): Slot("priority", "a Priority object"),
    ("checkpointer", "path"): _PERSISTENCE._replace(kind="checkpointer", wanted="a checkpointer or a function for one"),
    ("store", "path"): _PERSISTENCE._replace(wanted="a store or a function for one", copied_mark=None),
}


def graph_paths(root: Node) -> list[Node]:
    return [entry["path"] if entry.is_mapping else entry for entry in root["graphs"].entries()]


def filled_slots(root: Node) -> Iterator[tuple[Node, Slot]]:
    yield from ((node, GRAPH) for node in graph_paths(root) if node.text is not None)
    for path, slot in _BY_PATH.items():
        node = root.get(*path)
        if node.text or (node.text == "" and slot.separator == ":"):
            yield node, slot
    if ".py:" in ((embed := root.get("store", "index", "embed")).text or ""):
        yield embed, EMBEDDINGS
