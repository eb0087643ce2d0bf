"""One model of a crew, whether it is a `@CrewBase` class with its files, a declaration or plain Python."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from deflint.api import WARNING, File, Node, Place, Problem, Unknown, quote_all
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.lax import as_bool
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.analysis.structure import stray_for


class Link(NamedTuple):
    """One item of a task's context."""

    source: Piece
    target: Piece
    at: Node | Place
    is_followed: bool = True
    """Whether the target is built to make the source. A declared crew only looks among the tasks before it."""


class Piece:
    """An agent, a task, or the settings of a crew. This one is an entry of a file, and subclasses add Python."""

    doubt: str | None = None
    """Why a finding about it cannot be an error."""
    is_strict = False
    """Whether its loader refuses unknown keys, so that a misspelt key is an error already."""
    is_conditional = False
    may_get_a_manager = False
    """Whether a hierarchical crew may run the task first, which leaves its manager as the task's agent."""

    def __init__(self, kind: str, name: str, node: Node, at: Node | Place | None = None) -> None:
        self.kind = kind
        self.name = name
        self.node = node
        """The entry, or else the arguments of the call."""
        self._at = at

    @property
    def at(self) -> Node | Place:
        return self._at or self.node.key_place

    def __getitem__(self, key: str) -> Node:
        """The value that the constructor gets, where it is written. It is unknown if code may supply or change it."""
        return self.node[key]

    def options(self, key: str) -> Sequence[Node]:
        """All that the value may be in the end, with references to Python followed. Empty if it is not set."""
        return [self.node[key]] if key in self.node and self.node[key].value is not None else []

    def place_of(self, key: str) -> Node | Place:
        return self.node[key] if key in self.node else self.at

    def stray_for(self, key: str) -> Node | None:
        return stray_for(self.node, key)

    def how_to_set(self, *keys: str) -> str:
        """For a help text."""
        return f"add {quote_all(keys)}"

    def lacks(self, key: str) -> bool:
        return not self[key].is_set and not self[key].is_unknown

    def unknown(self, key: str) -> Node:
        return Node(self.node.document, (*self.node.path, key), Unknown())

    @property
    def files(self) -> Sequence[File]:
        return [self.node.file]

    @property
    def written(self) -> Sequence[Node]:
        """The nodes below which it may read variables of the environment."""
        return ()

    @property
    def is_async(self) -> bool:
        return bool(as_bool(self["async_execution"].value))

    @cached_property
    def context(self) -> Sequence[Link]:
        return ()

    @cached_property
    def agent(self) -> Piece | None:
        """The agent of a task, if it can be seen."""
        return None


class Kickoff(NamedTuple):
    """One place where a crew is started."""

    at: Node | Place
    inputs: Mapping[str, Node] | None
    """By name, with what hooks add. None if they cannot all be seen."""
    doubt: str | None = None
    asks: bool = False
    """Whether the user is asked for what they lack."""
    is_shared: bool = False
    """Whether another kickoff is given the same inputs."""
    judged: Collection[str] = ()
    """The names among them whose near misses are reported elsewhere."""


class Crew:
    settings: Piece
    process: str | None
    """None if it is not known."""
    agents: Sequence[Piece]
    tasks: Sequence[Piece | None]
    """In the order in which they run. None stands for any number that cannot be seen."""
    manager: Piece | None
    has_all_agents = True
    """Whether `agents` holds all of them."""
    computed: Collection[str] = ()
    """The kinds whose list is worked out at run time, and is only likely to hold what is given here."""

    @cached_property
    def kickoffs(self) -> Sequence[Kickoff]:
        return ()

    @property
    def optional_tasks(self) -> Sequence[Piece | None]:
        """Those that a loop or a condition may add, which have no known place. None for one that is not seen."""
        return ()

    @property
    def known_tasks(self) -> list[Piece]:
        return [task for task in self.tasks if task]

    def is_before(self, release: str) -> bool:
        return is_before(self.settings.node.file, release)

    def blame(self, problem: Problem, *pieces: Piece) -> Problem:
        """A problem that the crew has with some of its agents or tasks, at the level that they allow."""
        doubts = (f"the crew's {piece.kind} are chosen at run time" for piece in pieces if piece.kind in self.computed)
        return blamed(problem, (self.settings, *pieces), doubts)

    @cached_property
    def future_links(self) -> list[Link]:
        """The contexts that name a task which runs later."""
        position = {task: index for index, task in enumerate(self.tasks) if task}
        return [link for task in position for link in task.context if position.get(link.target, -1) > position[task]]


def inputs_of(crews: Iterable[Crew]) -> set[str]:
    return {name for crew in crews for kickoff in crew.kickoffs for name in kickoff.inputs or ()}


def blamed(problem: Problem, pieces: Sequence[Piece], doubts: Iterable[str | None] = ()) -> Problem:
    """The problem with the files that cause it, and as a warning if there is any doubt."""
    files = (file.real for piece in pieces for file in piece.files)
    problem = problem._replace(because=[*dict.fromkeys((*problem.because, *files))])
    doubt = next(filter(None, (*doubts, *(piece.doubt for piece in pieces))), None)
    return as_warning(problem, doubt) if doubt and problem.level != WARNING else problem
