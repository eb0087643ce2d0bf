"""The graphs of an application, with the models, tools and MCP servers that the Python of each one uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from deflint.api import AgentFacts, Endpoint, Fact, File, Model, Node, Part, Tool, Unknown
from deflint_rules.common.agents import agent_facts, server_parts, unknown_model
from deflint_rules.common.python.clients import CLIENTS, model_parts
from deflint_rules.common.python.symbols import Python
from deflint_rules.common.python.values import CALLEE, Context, Values, callee_of
from deflint_rules.langgraph.analysis.application import Application
from deflint_rules.langgraph.analysis.references import Reference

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


def modules_of(app: Application) -> set[File]:
    """Those from which its graphs take anything."""
    return {context.file.real for one in app.references for _, _, context in _reached(one)}


def _graph_parts(app: Application, graph: Node) -> list[Part]:
    references = (one for one in app.references if one.node.path[:2] == graph.path)
    reached = (found for one in references for found in _reached(one))
    parts = [part for values, node, at in reached if isinstance(node, ast.Call) for part in _made_by(node, values, at)]
    return parts if any(isinstance(part, Model) for part in parts) else [unknown_model(graph), *parts]


def _reached(reference: Reference) -> Iterator[tuple[Values, ast.AST, Context]]:
    values = Values(Python(lambda _: reference.roots))
    for node, context in values.reached_from(reference.target.symbol.files[-1]) if reference.target else ():
        yield values, node, context


def _made_by(call: ast.Call, values: Values, context: Context) -> Iterator[Part]:
    def given(keyword: str, position: int | None = 0) -> list[Node]:
        found = [one for index, one in enumerate(call.args) if index == position]
        found += (one.value for one in call.keywords if one.arg == keyword)
        return values.of(found[0], context) if found else []

    name = callee_of(call, context.file)
    if name in CLIENTS:
        yield from (part for client in values.of(call, context) for part in model_parts(client))
    elif name in _FACTORIES:
        helpers = (one for listed in given("subagents", None) for one in listed.items() if "model" in one)
        for model in (*given("model"), *(helper["model"] for helper in helpers)):
            yield from model_parts(model)
        yield from _tools(given("tools", 1))
    elif name in ("ToolNode", "bind_tools"):
        yield from _tools(given("tools"))
    elif name == "MultiServerMCPClient":
        for server in (one for servers in given("connections") for one in servers.entries() or [servers]):
            yield from server_parts(server)


def _tools(lists: list[Node]) -> Iterator[Tool]:
    """A function goes by its name in the list, and an object by its class."""
    yield from (Tool(listed) for listed in lists if listed.is_unknown)
    for tool in (tool for listed in lists for tool in listed.items()):
        name = tool[CALLEE].text or tool.file.text[tool.place.start : tool.place.end].rpartition(".")[2]
        yield Tool(Node(tool.document, tool.path, name if name.isidentifier() else Unknown()))
