"""The graphs of an application, with the models, tools and MCP servers that the code of each one uses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import AgentFacts, Endpoint, Fact, Model, Node, Part
from deflint_rules.common.agents import agent_facts, step, unknown_model
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.application import Application
from deflint_rules.langgraph.analysis.graphs import inventory
from deflint_rules.langgraph.analysis.graphs.models import parts_in
from deflint_rules.langgraph.analysis.graphs.served import served_by

_MODEL_ADDRESS = r".*(OPENAI|ANTHROPIC|OLLAMA|GROQ|DEEPSEEK|MISTRAL|LLM|MODEL).*_(URL|ENDPOINT|API_BASE|HOST)"
_SERVER_ADDRESS = r".*MCP.*_(URL|URI|ENDPOINT)"


def facts_of(app: Application) -> Iterator[AgentFacts]:
    shared = list(_shared_parts(app.root))
    made = {entry.key: call for entry, _, call in app.file.derive(served_by)}
    for graph in app.root["graphs"].entries():
        name = Fact(str(graph.key), graph)
        if call := made.get(graph.key):
            yield inventory.facts_of(call, name, graph.key_place, shared)
            continue
        own = _graph_parts(app, graph)
        models = (part for part in own if isinstance(part, Model))
        wired = (one.typescript.graph for one in app.references_of(graph) if one.typescript)
        wirings = [inventory.wiring_of(name, each, lambda title, _: step(title)) for each in wired if each]
        yield agent_facts(name, graph.key_place, models, [*own, *shared], wirings=wirings)


def parts_in_force(app: Application) -> Iterator[Part]:
    yield from (part for graph in app.root["graphs"].entries() for part in _graph_parts(app, graph))
    yield from _shared_parts(app.root)


def _shared_parts(root: Node) -> Iterator[Part]:
    embed = root.get("store", "index", "embed")
    yield unknown_model(embed) if re.search(r"\.(py|[cm]?[jt]s):", embed.text or "") else Model(embed)
    for variable in root["env"].entries():
        if re.fullmatch(_SERVER_ADDRESS, str(variable.key)):
            yield Endpoint(variable, serves="server")
        elif re.fullmatch(_MODEL_ADDRESS, str(variable.key)):
            yield Endpoint(variable)


def _graph_parts(app: Application, graph: Node) -> list[Part]:
    references = app.references_of(graph)
    parts = list(parts_in(calls_behind(one.symbol.files[-1] for one in references if one.symbol)))
    parts += (part for one in references if one.typescript for part in one.typescript.parts)
    return parts if any(isinstance(part, Model) for part in parts) else [unknown_model(graph), *parts]
