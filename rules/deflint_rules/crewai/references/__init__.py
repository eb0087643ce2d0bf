"""The names in CrewAI's files that an editor can follow and complete."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Definition, Reference
from deflint_rules.crewai.references import classes, declarations


def references(definition: Definition) -> Iterator[Reference]:
    yield from classes.references(definition)
    yield from declarations.references(definition)
