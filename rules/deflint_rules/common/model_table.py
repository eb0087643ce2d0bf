"""When models end, and what they take. Every date is compared with the table's own, never with the clock."""

from __future__ import annotations

import datetime
import os
import re
from functools import cache, cached_property
from typing import NamedTuple

PATH = os.path.join(os.path.dirname(__file__), "data", "models.tsv")
NOTICE_DAYS = 90
PROVIDERS = {
    "anthropic": "Anthropic",
    "google": "Google",
    "groq": "Groq",
    "openai": "OpenAI",
    "vertex_ai": "Vertex AI",
}


class Row(NamedTuple):
    provider: str
    name: str
    ends: str = ""
    """Such as `2027-01-14`. Empty if no end has been set."""
    successor: str = ""
    max_output: int = 0
    """In tokens. 0 if it is not known."""
    refuses_sampling: bool = False
    is_rerouted: bool = False
    """Whether another model answers in its place after its end."""
    source: str = ""

    @property
    def line(self) -> str:
        return "\t".join("yes" if field is True else str(field or "-") for field in self)


def _row(line: str) -> Row:
    provider, name, ends, successor, limit, refuses, rerouted, source = (
        "" if field == "-" else field for field in line.split("\t")
    )
    return Row(provider, name, ends, successor, int(limit or 0), bool(refuses), bool(rerouted), source)


class Table:
    """A row is looked up in the text, so that a run parses only those of its own models."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[tuple[str, str], Row | None] = {}
        self.date = text[2:12]

    @property
    def horizon(self) -> str:
        """The last date that counts as soon."""
        return (datetime.date.fromisoformat(self.date) + datetime.timedelta(NOTICE_DAYS)).isoformat()

    def rows(self) -> list[Row]:
        return [_row(line) for line in self._text.splitlines() if not line.startswith("#")]

    def find(self, provider: str, name: str) -> Row | None:
        if (key := (provider, name)) not in self._found:
            start = self._text.find(f"\n{provider}\t{name}\t") + 1
            self._found[key] = _row(self._text[start : self._text.index("\n", start)]) if start else None
        return self._found[key]

    def find_respelt(self, provider: str, name: str) -> Row | None:
        """The row whose name differs only in case, `.`, `-` and `_`. One digit more may be next month's model."""
        return self._by_letters.get((provider, _letters(name)))

    @cached_property
    def _by_letters(self) -> dict[tuple[str, str], Row]:
        return {(row.provider, _letters(row.name)): row for row in self.rows()}

    def is_live(self, row: Row) -> bool:
        """Whether it has neither ended nor ends soon."""
        return not row.ends or row.ends > self.horizon

    def live_successor(self, row: Row) -> str | None:
        """The last of its line of successors that is live. Many a successor has an end of its own."""
        seen, live = {row.name}, None
        while row.ends and row.successor not in seen and (following := self.find(row.provider, row.successor)):
            row = following
            seen.add(row.name)
            live = row.name if self.is_live(row) else live
        return live


def _letters(name: str) -> str:
    return re.sub(r"[._-]", "", name.lower())


@cache
def table() -> Table:
    with open(PATH, encoding="utf-8") as file:
        return Table(file.read())
