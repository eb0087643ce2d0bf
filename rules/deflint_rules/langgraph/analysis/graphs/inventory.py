"""Describe a graph or a prebuilt agent to the inventory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from deflint.api import AgentFacts, Fact, Model, Node, Part, Place, Wiring
from deflint_rules.common.agents import AT_RUN_TIME, agent_facts, step, unknown_model
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.graphs.builder import builder_of
from deflint_rules.langgraph.analysis.graphs.framework import AGENTS, STARTING, is_call_of
from deflint_rules.langgraph.analysis.graphs.model import END, START, Graph, Step
from deflint_rules.langgraph.analysis.graphs.models import agent_parts, is_client, models_in, parts_in, variables_in
from deflint_rules.langgraph.analysis.graphs.served import graph_made_by, served_name


def wiring_of(name: Fact, graph: Graph, describe: Callable[[Fact, Step], AgentFacts]) -> Wiring:
    steps = {text: describe(Fact(text, first.name.at), first) for text, (first, *_) in graph.by_name.items() if text}
    ends = {text: step(Fact(text.strip("_").upper(), name.node)) for text in (START, END)}
    edges: dict[tuple[str, str], str] = {}
    for link in graph.links:
        edges.setdefault((link.source.text or AT_RUN_TIME, link.target.text or AT_RUN_TIME), link.label)
    steps = {START: ends[START], **steps, **({END: ends[END]} if any(to == END for _, to in edges) else {})}
    return Wiring(name, steps, [(*pair, label) for pair, label in edges.items()])


def name_of(call: Call) -> Fact:
    """The name under which a graph or an agent is listed."""
    made = [call] if is_call_of(call, *AGENTS) else [*builder_of(call).compiles, call]
    names = (served_name(call), *(each.node["name"].text for each in made), *(each.variable for each in made))
    return Fact(next(filter(None, names), call.file.name.removesuffix(".py")), call.node)


def _carried_out_by(value: Node) -> list[Fact]:
    call = graph_made_by(value) if isinstance(value, PythonNode) else None
    return [name_of(call)] if call else []


def _described(name: Fact, node: Step) -> AgentFacts:
    calls = calls_behind([node.action]) if isinstance(node.action, PythonNode) else []
    return step(name, parts_in(calls), _carried_out_by(node.action))


def tool_calls(agent: Call) -> list[Call]:
    """The calls behind an agent's tools and middleware."""
    given = agent.bind("model", "tools")
    return calls_behind([given["tools"], given["middleware"]])


def facts_of(call: Call, name: Fact, at: Node | Place, shared: Sequence[Part] = ()) -> AgentFacts:
    """`shared` are the parts that a config gives to all of its graphs."""
    main: Iterable[Part]
    if is_call_of(call, *AGENTS):
        calls, given = tool_calls(call), call.bind("model")
        main = models_in(given["model"]) if "model" in given else [unknown_model(given)]
        parts, wirings = [*agent_parts(call), *parts_in(calls)], []
        helpers = [name_of(each) for each in calls if is_call_of(each, *AGENTS) and each.at is not call.at]
    else:
        graph = builder_of(call)
        calls, wirings = graph.calls, [wiring_of(name, graph, _described)]
        main = parts = list(parts_in(calls))
        if not any(isinstance(part, Model) for part in parts) and any(map(_may_ask_a_model, calls)):
            main = [unknown_model(call.node)]
        helpers = [fact for node in graph.steps for fact in _carried_out_by(node.action)]
        helpers += (name_of(each) for each in calls if is_call_of(each, *AGENTS))
    models = [part for part in main if isinstance(part, Model)]
    written = [call.node, *(each.node for each in calls if is_client(each))]
    return agent_facts(
        name, at, models, [*parts, *shared], helpers, written=written, variables=variables_in(calls), wirings=wirings
    )


def _may_ask_a_model(call: Call) -> bool:
    return call.word in (*STARTING, "create", "generate_content")
