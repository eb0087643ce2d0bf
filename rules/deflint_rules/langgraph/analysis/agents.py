"""The graphs of an application, with the models that the module of each one makes."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from deflint.api import AgentFacts, Endpoint, Fact, Model, Node, Part, python_module
from deflint_rules.common.agents import agent_facts, unknown_model
from deflint_rules.common.python.clients import CLIENTS, model_parts
from deflint_rules.common.python.symbols import Python, attribute_path
from deflint_rules.common.python.values import Context, Values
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


def _graph_parts(app: Application, graph: Node) -> list[Part]:
    references = (one for one in app.references if one.node.path[:2] == graph.path)
    found = [part for one in references for value in _clients(one) for part in model_parts(value)]
    return found or [unknown_model(graph)]


def _clients(reference: Reference) -> Iterator[Node]:
    """Each call of a client's class, and the model that each of LangChain's factories is given."""
    if not reference.target or not (tree := python_module(file := reference.target.symbol.files[-1])):
        return
    values = Values(Python(lambda _: reference.roots))
    pending: list[tuple[ast.AST, Context]] = [(tree, Context(file))]
    while pending:
        node, context = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            context = context._replace(function=node)
        elif isinstance(node, ast.ClassDef):
            context = Context(file, classes=[(file, node)])
        elif isinstance(node, ast.Call):
            name = attribute_path(node.func)[-1]
            given = [*node.args[:1], *(one.value for one in node.keywords if one.arg == "model")]
            for expression in [node] if name in CLIENTS else given[:1] if name in _FACTORIES else ():
                yield from values.of(expression, context)
        pending += ((child, context) for child in reversed([*ast.iter_child_nodes(node)]))
