"""The references at one position of a buffer."""

from __future__ import annotations

import os
from collections.abc import Iterator

from lsprotocol import types

from deflint.base.source import Overlay
from deflint.base.values import quote
from deflint.config import Options
from deflint.engine.scope import RunScope, open_projects
from deflint.model.dialect import Definition
from deflint.model.nodes import Node, place_of
from deflint.model.problems import Place
from deflint.model.references import Reference, Referent
from deflint.server.view import View


class Cursor:
    def __init__(self, view: View, options: Options, named: str, position: types.Position) -> None:
        self.view = view
        self.path = os.path.realpath(named)
        self.text = view.text(self.path)
        self.offset = self.text.offset(position)
        self._options = options
        self._named = named

    def references(self, typed: str = "") -> tuple[Place | None, list[Reference]]:
        """The narrowest name here, as if `typed` were. It has a reference for each definition that reads it."""
        body = self.text.body[: self.offset] + typed + self.text.body[self.offset :]
        source = Overlay(self.view.source, {self.path: body.encode()})
        ((project, named),) = open_projects([self._named], self._options, source).items()
        scope = RunScope(project, named)
        work = scope.definitions(scope.candidates)
        found: list[tuple[Place, Reference]] = []
        for definition in (*work.own, *work.affected):
            dialect = project.settings_for(definition.file).catalog.dialect(definition.dialect)
            for reference in (*dialect.references(definition), *(() if typed else _inherited_models(definition))):
                at = reference.at
                if at.document.file.real.path == self.path and (not isinstance(at, Node) or at.spot):
                    found.append((place_of(at), reference))
        around = (place for place, _ in found if place.start <= self.offset <= place.end)
        best = min(around, key=lambda place: (place.end == self.offset, place.end - place.start), default=None)
        return best, [reference for place, reference in found if best and place[1:3] == best[1:3]]


def _inherited_models(definition: Definition) -> Iterator[Reference]:
    """The references from an agent's name to its model, where another file sets that."""
    for agent in definition.agents():
        if agent.model and agent.model.node.file is not agent.at.document.file:
            yield Reference(agent.at, [Referent(agent.model.node, f"gets the model {quote(agent.model.text)}")])
