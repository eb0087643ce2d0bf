"""Which Python graph each entry of a config serves."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import File, Node
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import function_of
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.analysis.graphs.framework import AGENTS, BUILDERS, CHAINING, is_call_of
from deflint_rules.langgraph.recognition import configs_near


def graph_made_by(value: PythonNode, through: tuple[str, ...] = ("compile", "with_config")) -> Call | None:
    """The call of `StateGraph` or of an agent's factory from which a value comes, by way of some methods."""
    call = call_of(value)
    while call and call.word in (*through, *CHAINING) and (receiver := call.receiver):
        call = call_of(receiver)
    return call if is_call_of(call, *BUILDERS, *AGENTS) else None


def _results(value: PythonNode) -> list[PythonNode]:
    function = function_of(value)
    return [option for each in (function.returns if function else [value]) for option in possible_nodes(each)]


def _nearest_behind(value: PythonNode) -> Call | None:
    """For a wrapped graph or one that is yielded. What another library puts together from several is none of them."""
    calls = calls_behind([value])
    if any(call.name.startswith(("langgraph_supervisor.", "langgraph_swarm.")) for call in calls):
        return None
    return next((call for call in calls if is_call_of(call, *BUILDERS, *AGENTS)), None)


def served_by(config: File) -> list[tuple[Node, PythonNode, Call]]:
    """The entries of `graphs` whose graph is in sight, each with the value that it names and the call that makes it."""
    app, found = application_in(config), []
    for reference in app.references:
        if reference.slot.kind == "graph" and (value := reference.value):
            call = next(filter(None, map(graph_made_by, _results(value))), None)
            call = call or _nearest_behind(value)
            found += [(app.root.get(*reference.node.path[:2]), value, call)] if call else []
    return found


def _entries_for(call: Call) -> Iterator[tuple[Node, PythonNode]]:
    for config in configs_near(call.file):
        yield from ((entry, value) for entry, value, made in config.derive(served_by) if made.at is call.at)


def served_name(call: Call) -> str | None:
    """The name under which a config serves a graph."""
    return next((str(entry.key) for entry, _ in _entries_for(call) if not entry.file.is_ignored), None)


def is_served(builder: Call) -> bool:
    """Whether a config names a builder that is not compiled."""
    return any(graph_made_by(each, ()) for _, value in _entries_for(builder) for each in _results(value))
