"""Names that stand for something written elsewhere. Rules judge them, and an editor follows and completes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from deflint.model.files import File
from deflint.model.nodes import Node
from deflint.model.problems import Place


class Referent(NamedTuple):
    """What a name stands for."""

    at: Node | Place | File | None
    """Where it is defined, or None for what the framework provides. A hover never shows the content of a `File`."""
    label: str = ""
    """What it is, in a few words."""


class Reference(NamedTuple):
    """One written name, whether or not it leads anywhere."""

    at: Node | Place
    """A whole value, or the place of a key or of a part of a string, without quotes."""
    referents: Sequence[Referent] = ()
    choices: Callable[[], Mapping[str, str]] = dict
    """Gives the names that could be written there instead, each with a label. Only completion calls it."""
