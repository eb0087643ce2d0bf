"""The base classes by which a rule says which of the dialect's definitions it judges."""

from __future__ import annotations

from typing import TYPE_CHECKING

from deflint.api import Definition

if TYPE_CHECKING:
    from deflint_rules.langgraph.analysis.graphs.model import Graph


class LangGraphDefinition(Definition):
    dialect = "langgraph"


class Wired(LangGraphDefinition):
    """A graph that is built in Python or TypeScript."""

    @property
    def graph(self) -> Graph:
        raise NotImplementedError
