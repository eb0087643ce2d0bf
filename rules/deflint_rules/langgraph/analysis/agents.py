"""The graphs of an application, with the models, tools and MCP servers that the Python of each one uses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import AgentFacts, Endpoint, Fact, Model, Node, Part
from deflint_rules.common.agents import agent_facts, server_parts, unknown_model
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.nodes import possible_items, possible_nodes
from deflint_rules.common.python.parts import CLIENTS, model_parts, tool_parts
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.application import Application

_FACTORIES = ("create_agent", "create_react_agent", "create_deep_agent")
_MODEL_ADDRESS = r".*(OPENAI|ANTHROPIC|OLLAMA|GROQ|DEEPSEEK|MISTRAL|LLM|MODEL).*_(URL|ENDPOINT|API_BASE|HOST)"
_SERVER_ADDRESS = r".*MCP.*_(URL|URI|ENDPOINT)"


def facts_of(app: Application) -> Iterator[AgentFacts]:
    for graph in app.root["graphs"].entries():
        own = _graph_parts(app, graph)
        models = (part for part in own if isinstance(part, Model))
        yield agent_facts(Fact(str(graph.key), graph), graph.key_place, models, [*own, *_shared_parts(app.root)])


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
    files = (one.symbol.files[-1] for one in app.references if one.node.path[:2] == graph.path and one.symbol)
    parts = [part for call in calls_behind(files) for part in _made_by(call)]
    return parts if any(isinstance(part, Model) for part in parts) else [unknown_model(graph), *parts]


def _made_by(call: Call) -> Iterator[Part]:
    name = call.name.rpartition(".")[2]
    if name in CLIENTS:
        yield from model_parts(call.result)
    elif name in _FACTORIES:
        given = call.bind("model", "tools")
        helpers = (one["model"] for one in possible_items(given["subagents"]) if "model" in one)
        yield from (part for model in (given["model"], *helpers) for part in model_parts(model))
        yield from tool_parts(given["tools"])
    elif name == "ToolNode" or call.word == "bind_tools":
        yield from tool_parts(call.bind("tools")["tools"])
    elif name == "MultiServerMCPClient":
        for servers in possible_nodes(call.bind("connections")["connections"]):
            yield from (part for server in servers.entries() or [servers] for part in server_parts(server))
