"""The schemas that a workflow's nodes declare, in YAML or in their functions' annotations."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import ERROR, File, Node, Problem, quote, quote_all, rule
from deflint_rules.adk.analysis.graph import Vertex, label
from deflint_rules.adk.analysis.python import is_model_class, parameters
from deflint_rules.adk.definitions import Agent, agent_in
from deflint_rules.adk.rules.examples import workflow
from deflint_rules.common.python.symbols import Symbol

_NOT_FROM_STATE = ("ctx", "node_input", "self")


class Declared(NamedTuple):
    identity: object
    shown: str
    files: tuple[File, ...]


def _steps(taken: str) -> dict[str, str]:
    models = "".join(f"class {name}(BaseModel):\n    id: int\n\n\n" for name in ("Order", "Refund"))
    steps = f"def find(node_input) -> Order: ...\n\n\ndef pay(node_input: {taken}): ...\n"
    files = {"shop/steps.py": f"from pydantic import BaseModel\n\n\n{models}{steps}"}
    return dict(workflow("[START, refunds.yaml, .steps.find, .steps.pay]", files=files))


@rule("adk/node-schema", ERROR, on=Agent, bad=_steps("Refund"), good=_steps("Order"))
def node_schema(agent: Agent) -> Iterator[Problem]:
    """The schemas in a workflow do not fit together.

    Where one node declares its output and the next its input, the two must be the same class. If the workflow has
    a `state_schema`, each parameter of its functions must be a field of it. Only classes that are defined in the
    repository are compared.
    """
    for graph in agent.graphs.graphs:
        vertices = graph.vertices[1:] if graph.vertices[:1] == [graph.start] else graph.vertices
        outputs = {vertex: _declared(agent, vertex, "output_schema") for vertex in vertices}
        inputs = {vertex: _declared(agent, vertex, "input_schema") for vertex in vertices}
        for source, target, mention in graph.edges:
            given, taken = outputs.get(source), inputs.get(target)
            if given and taken and given.identity != taken.identity:
                message = f"{label(source)} gives {given.shown}, but {label(target)} takes {taken.shown}"
                because = [*source.sources, *target.sources, *given.files, *taken.files]
                yield Problem(mention.node, message, "use the same schema for both", because=because)
        if state := _named(agent, graph.at.parent, "state_schema"):
            yield from _missing_fields(agent, state, vertices)


def _named(agent: Agent, body: Node, key: str) -> Symbol | None:
    for written in (body[key], body[f"{key}_code"]):
        if code := agent.outline.code_at(written):
            return agent.imports.symbol(code)
    return None


def _declared(agent: Agent, vertex: Vertex, key: str) -> Declared | None:
    owner = agent_in(vertex.file) if vertex.file else agent
    body = owner.node if vertex.file else vertex.at
    symbol = _named(owner, body, key)
    if symbol is None and body[key].is_mapping and body[key].value and not owner.validation.is_faulty(body[key]):
        return Declared(body[key].value, "an inline schema", ())
    if symbol is None and key not in body and vertex.symbol and vertex.symbol.kind == "function":
        if body["parameter_binding"].text == "node_input":
            return None
        inputs = [each.annotation for each in parameters(vertex.symbol) if each.arg == "node_input"]
        hint = (
            getattr(vertex.symbol.definition, "returns", None) if key == "output_schema" else next(iter(inputs), None)
        )
        symbol = agent.imports.python.evaluate(hint, vertex.symbol)
    if symbol is None or not is_model_class(owner.imports.python, symbol):
        return None
    return Declared(symbol.definition, quote(symbol.name), symbol.files)


def _missing_fields(agent: Agent, state: Symbol, vertices: list[Vertex]) -> Iterator[Problem]:
    if not is_model_class(agent.imports.python, state):
        return
    parts = (part for definition in agent.imports.python.lineage(state)[0] for part in ast.walk(definition))
    fields = {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    for vertex in vertices:
        names = [each.arg for each in parameters(vertex.symbol)] if vertex.symbol else []
        if missing := [name for name in names if name not in fields and name not in _NOT_FROM_STATE]:
            message = f"{label(vertex)} takes {quote_all(missing, 'and')}, which the state schema does not have"
            help = f"add to {quote(state.name)} a field for each parameter"
            yield Problem(vertex.at, message, help, because=[*state.files, *vertex.sources])
