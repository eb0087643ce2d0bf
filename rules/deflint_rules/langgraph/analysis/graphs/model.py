"""A graph's nodes and the ways between them, whichever language builds it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from deflint.api import Node, Problem, quote
from deflint_rules.common.graphs import reachable

START, END = "__start__", "__end__"

Cause = Any
"""The call that adds something, as its language's reader knows it."""


class Name(NamedTuple):
    """A node's name, or a router's answer."""

    text: str | None
    """None if it is not known."""
    at: Node
    is_certain: bool = True
    """False if it may never stand there."""

    @property
    def shown(self) -> str:
        if self.text in (START, END):
            return str(self.text).strip("_").upper()
        return self.at.place.text if isinstance(self.at.value, int | float | None) else quote(self.text)


class Step(NamedTuple):
    """A node of the graph."""

    name: Name
    action: Node
    cause: Cause
    is_deferred: bool = False


class Link(NamedTuple):
    source: Name
    target: Name
    kind: Literal["edge", "join", "declared", "returned"]
    """A `join` is one of several sources that are waited for. A `declared` target is in a map, an annotation or a
    list of destinations. Only a `returned` one, which a function gives as it runs, is not checked by compiling."""
    cause: Cause
    label: str = ""


class Route(NamedTuple):
    """A router."""

    source: Name
    router: Node
    answers: Sequence[Name]
    keys: Collection[str | None] | None
    """The answers that its map or annotation allows. None if it has neither."""
    table: Node
    """That map or annotation."""
    cause: Cause
    name: str = ""
    """That of its function."""


class Graph:
    refuses_unreached = False
    """Whether compiling fails for a node to which nothing leads."""

    def __init__(self, at: Node, cause: Cause) -> None:
        self.at, self.cause = at, cause
        self.steps: list[Step] = []
        self.links: list[Link] = []
        self.routes: list[Route] = []
        self.interrupts: list[tuple[Name, Cause]] = []
        self.is_open = False
        """Whether code that is not seen may add to it."""

    def judged(self, problem: Problem, cause: Cause) -> Problem | None:
        """A problem that a call raises at once: a warning if that call may not run, and None if it does not."""
        raise NotImplementedError

    def once_compiled(self, problem: Problem, cause: Cause) -> Problem | None:
        """As `judged`, for a problem that only a compiled graph has."""
        raise NotImplementedError

    def is_sure(self, cause: Cause) -> bool:
        """Whether a call is made whenever the graph is built."""
        raise NotImplementedError

    def precedes(self, first: Cause, second: Cause) -> bool:
        """Whether one call has been made whenever another is."""
        raise NotImplementedError

    def hidden_targets(self) -> Iterable[str | None]:
        """The nodes to which the code behind it may jump. None stands for any."""
        raise NotImplementedError

    def may_pause(self) -> bool:
        """Whether its code may hand control back to a person, or end the program."""
        raise NotImplementedError

    def add_route(self, route: Route, targets: Iterable[tuple[str | None, Name]]) -> None:
        """`targets` are those of its map, each with its key."""
        self.routes.append(route)
        for key, target in targets:
            label = key.strip("_") if key and key != target.text else "?"
            self.links.append(Link(route.source, target, "declared", route.cause, label))
        if route.keys is None:
            answers = (answer for answer in route.answers if answer.at.value is not None)
            self.links += (Link(route.source, answer, "returned", route.cause, "?") for answer in answers)

    @cached_property
    def by_name(self) -> dict[str | None, list[Step]]:
        found = defaultdict(list)
        for step in self.steps:
            found[step.name.text].append(step)
        return dict(found)

    @cached_property
    def leaving(self) -> dict[str | None, list[Link]]:
        found = defaultdict(list)
        for link in self.links:
            found[link.source.text].append(link)
        return dict(found)

    @property
    def has_all_names(self) -> bool:
        return not self.is_open and None not in self.by_name

    @property
    def may_have_entry(self) -> bool:
        sources = {*self.leaving, *(route.source.text for route in self.routes)}
        return self.is_open or not sources.isdisjoint((START, None))

    def edges_from(self, name: str | None) -> list[Link]:
        """The plain edges that are certainly followed when a node has run."""
        links = (link for link in self.leaving.get(name, ()) if link.kind == "edge" and link.target.text)
        return [link for link in links if link.source.is_certain and link.target.is_certain]

    def reached(self, starts: Iterable[str | None], seen: set[str | None] | None = None) -> set[str | None]:
        return set(reachable(starts, lambda name: (link.target.text for link in self.leaving.get(name, ())), seen))

    @cached_property
    def always_run(self) -> set[str | None]:
        """START, and the nodes that every run gets to."""

        def after(name: str | None) -> Iterable[str | None]:
            return (link.target.text for link in self.edges_from(name) if self.is_sure(link.cause))

        start: set[str | None] = {START}
        return start if self.interrupts else set(reachable(start, after))
