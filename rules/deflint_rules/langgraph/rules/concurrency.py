"""The rule for nodes that run in one step."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from deflint.api import ERROR, WARNING, Problem, join_words, quote, rule
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.langgraph.analysis.graphs import functions as fn
from deflint_rules.langgraph.analysis.graphs.builder import Builder
from deflint_rules.langgraph.analysis.graphs.framework import SEND, is_call_of
from deflint_rules.langgraph.analysis.graphs.model import Link
from deflint_rules.langgraph.analysis.graphs.state import Reader, State, in_a_run, state_of, writes_in
from deflint_rules.langgraph.definitions.python import PythonGraph
from deflint_rules.langgraph.rules.examples import DESK, desk

_MAX_STEPS_APART = 25
_BOTH = 'builder.add_edge(START, "sort")\n'


@rule(
    "langgraph/concurrent-write",
    ERROR,
    on=PythonGraph,
    bad=desk(_BOTH, f'{_BOTH}builder.add_node("again", sort)\nbuilder.add_edge(START, "again")\n'),
    good=DESK,
)
def concurrent_write(definition: PythonGraph) -> Iterator[Problem]:
    """Two nodes that run in one step write a key that has no reducer.

    LangGraph raises even if the values are equal, and a node that returns the whole state writes every key. So does one
    node that a router sends several items to. The alternatives of one router never clash. This is an error if every run
    fails on it, and otherwise a warning.
    """
    graph, state = definition.graph, state_of(definition.graph)
    nodes = {reader.node: reader for reader in state.readers if not reader.is_router and reader.node}
    nodes = {name: reader for name, reader in nodes.items() if len(graph.by_name[name]) == 1}
    told: set[str] = set()
    for origin, together in _in_one_step(graph) if state.schema else ():
        present = {key for key, (_, is_sure) in _writes(nodes[origin]).items() if is_sure} if origin in nodes else set()
        writers: dict[str, tuple[Reader, PythonNode, bool]] = {}
        for reader in (nodes[name] for name in together if name in nodes):
            clashing = []
            for key, (at, is_sure) in _writes(reader, present).items():
                other = writers.setdefault(key, (reader, at, is_sure))
                if other[0] is not reader and key not in told and state.takes_one_write(key):
                    clashing.append((not (is_sure and other[2]), key, at, other))
            if clashing:
                told.update(each[1] for each in clashing)
                is_unsure, key, at, (first, there, _) = min(clashing, key=lambda each: each[0])
                names = join_words(map(quote, (first.node, reader.node)), "and")
                problem = _clash(at, key, f"{names} run in one step, and both write {quote(key)}", state)
                problem = problem._replace(related=[(there, "the other write")])
                yield from in_a_run(graph, reader, problem, is_sure=not is_unsure and origin in graph.always_run)
    for reader in (nodes[name] for name in _fanned_out(state) if name in nodes):
        for key, (at, _) in _writes(reader).items():
            if at.key == key and state.takes_one_write(key):
                message = f"{quote(reader.node)} runs once for each item in one step, and writes {quote(key)}"
                yield from in_a_run(graph, reader, _clash(at, key, message, state)._replace(level=WARNING))


def _clash(at: PythonNode, key: str, message: str, state: State) -> Problem:
    help = "give the key a reducer, as in Annotated[list, operator.add], or write separate keys"
    if at.key != key:
        help = "return only the keys that the node changes, not the whole state"
    place = at.key_place if at.key == key else at
    return Problem(place, f"{message}, which has no reducer", help, because=state.files, subject=key)


def _writes(reader: Reader, present: Collection[str] = ()) -> dict[str, tuple[PythonNode, bool]]:
    """Each key that a node may write, where, and whether it always does. `present` are the keys that are set."""
    function = reader.function
    each_result = [writes_in(result, function, reader.schema) for result in fn.results_of(function)]
    found = {key: at for writes in reversed(each_result) for key, at in writes.items()}

    def is_sure(key: str) -> bool:
        entries = (writes.get(key) for writes in each_result)
        return not function.may_fall_through and all(
            at and (at.is_certain if at.key == key else key in present) for at in entries
        )

    return {key: (at, is_sure(key)) for key, at in found.items()}


def _in_one_step(graph: Builder) -> Iterator[tuple[str | None, list[str | None]]]:
    """Nodes that run together, and the node after which they always do, if there is one."""

    def targets(links: Iterable[Link]) -> list[str | None]:
        names = dict.fromkeys(link.target.text for link in links if graph.is_sure(link.cause))
        return [name for name in names if not any(step.is_deferred for step in graph.by_name.get(name, ()))]

    for origin, links in graph.leaving.items():  # A router's or a command's choice runs beside a plain edge's target.
        chosen = [link for link in links if link.kind in ("declared", "returned") and link.target.is_certain]
        plain = targets(graph.edges_from(origin)) if chosen else []
        yield from ((None, [*plain, each]) for each in targets(chosen) if plain and each not in plain)
    seen: set[frozenset[str | None]] = set()
    for origin in (name for name in graph.leaving if len(graph.edges_from(name)) > 1):
        together = targets(graph.edges_from(origin))
        for _ in range(_MAX_STEPS_APART):
            if len(together) < 2 or frozenset(together) in seen:
                break
            seen.add(frozenset(together))
            yield origin, together
            together = targets(link for name in together for link in graph.edges_from(name))


def _fanned_out(state: State) -> Iterator[str | None]:
    """The nodes to which a router sends one `Send` for each item of a list."""
    for reader in (each for each in state.readers if each.is_router):
        for result in fn.results_of(reader.function):
            calls = (call_of(one) for item in result.items() if not item.is_certain for one in fn.each_of(item))
            sends = (call for call in calls if call and is_call_of(call, SEND) and call.is_repeated)
            yield from (name.text for call in sends for name in fn.targets_of(call) if name.is_certain)
