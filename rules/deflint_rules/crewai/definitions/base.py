"""What every definition offers to the rules that serve all forms of a crew."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from deflint.api import WARNING, Definition, File, Node, Problem, Unknown

if TYPE_CHECKING:
    from deflint_rules.crewai.analysis.crews import Crew, Piece
    from deflint_rules.crewai.analysis.declared.crews import DeclaredCrew
    from deflint_rules.crewai.analysis.declared.entries import Entry


class EntryUse(NamedTuple):
    """One way in which an entry reaches CrewAI."""

    entry: Node
    kind: str
    supplied: frozenset[str] = frozenset()
    """The keys that Python passes as keywords. Their values in the file are ignored."""
    is_direct: bool = False
    """Whether it goes into the constructor unedited. If not, the project's code decides what its keys mean."""
    is_certain: bool = False
    unjudged: frozenset[str] = frozenset()
    """The keys that the project's release drops, or reads otherwise."""

    def value(self, key: str) -> Node:
        """The entry's value, or unknown if Python overrides it or the release is too old for it."""
        node = self.entry[key]
        return Node(node.document, node.path, Unknown()) if key in self.supplied or key in self.unjudged else node


class CrewDefinition(Definition):
    dialect = "crewai"

    @property
    def uses(self) -> Sequence[EntryUse]:
        return ()

    @property
    def crews(self) -> Sequence[Crew]:
        """The crews that it makes, in whatever form."""
        return self.declared_crews

    @property
    def tasks(self) -> Sequence[Piece]:
        """The tasks that it makes, be they in a crew or not."""
        return [task for crew in self.declared_crews for task in crew.steps]

    @property
    def declared_crews(self) -> Sequence[DeclaredCrew]:
        """The crews that it declares as data."""
        return ()

    @property
    def declared(self) -> Sequence[Entry]:
        """The agents, tasks and crews in it that a strict loader reads."""
        return ()

    @property
    def sources(self) -> Sequence[File]:
        """The Python files of the classes that load it."""
        return ()

    def uses_of(self, *kinds: str) -> list[EntryUse]:
        return [use for use in self.uses if use.kind in kinds]

    def is_read_by_python(self, use: EntryUse, key: object) -> bool:
        return False

    def blame(self, use: EntryUse, problem: Problem) -> Problem:
        """The problem at the level that the use allows."""
        return problem if use.is_certain else problem._replace(level=WARNING)
