"""Names: the words in one, and those that are used twice."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from deflint.api import Node


def joined_words(name: str, separator: str) -> str:
    """A name in lower case and without accents, with its words parted by the separator alone."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", plain)
    return re.sub(r"[\W_]+", separator, spaced).strip(separator).casefold()


def repeats(names: Iterable[Node]) -> Iterator[tuple[Node, Node]]:
    """Each string that an earlier one equals, with the first of them."""
    firsts: dict[str, Node] = {}
    for name in names:
        if name.text is not None and (first := firsts.setdefault(name.text, name)) is not name:
            yield name, first
