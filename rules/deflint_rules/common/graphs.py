"""Walks over any graph: depth first, in source order, and without recursion, since a chain can be long."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

V = TypeVar("V", bound=Hashable)
E = TypeVar("E")


def reachable(starts: Iterable[V], successors: Callable[[V], Iterable[V]], seen: set[V] | None = None) -> Iterator[V]:
    """The starts and all that they lead to, each once. What is in `seen` is passed over, and the rest is added."""
    seen = set() if seen is None else seen
    pending = list(starts)[::-1]
    while pending:
        if (vertex := pending.pop()) not in seen:
            seen.add(vertex)
            yield vertex
            pending += list(successors(vertex))[::-1]


def cycles(starts: Iterable[V], leaving: Callable[[V], Iterable[E]], target: Callable[[E], V]) -> Iterator[list[E]]:
    """The cycles of a graph, each as its edges. The edge that leads back comes last."""
    depths: dict[V, int | None] = {}  # None once all that a vertex leads to has been walked.
    for start in (start for start in starts if start not in depths):
        trail: list[E] = []
        depths[start], pending = 0, [(start, iter(leaving(start)))]
        while pending:
            if (edge := next(pending[-1][1], None)) is None:
                depths[pending.pop()[0]] = None
                del trail[-1:]
            elif (vertex := target(edge)) not in depths:
                trail.append(edge)
                depths[vertex] = len(trail)
                pending.append((vertex, iter(leaving(vertex))))
            elif (depth := depths[vertex]) is not None:
                yield [*trail[depth:], edge]
