"""The schemas that a workflow's nodes declare, in YAML or in their functions' annotations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import ERROR, File, Node, Problem, quote, quote_all, rule
from deflint_rules.adk.analysis.graph import Vertex, label
from deflint_rules.adk.definitions import Agent, agent_in
from deflint_rules.adk.rules.examples import workflow
from deflint_rules.common.python.defined import Class, Function, class_of, function_of
from deflint_rules.common.python.nodes import PythonNode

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
        if state := _model_class(_named(agent, graph.at.parent, "state_schema")):
            yield from _missing_fields(agent, state, vertices)


def _named(agent: Agent, body: Node, key: str) -> PythonNode | None:
    return agent.imports.value(agent.outline.code_at(body[key]) or agent.outline.code_at(body[f"{key}_code"]))


def _model_class(value: PythonNode | None) -> Class | None:
    own = class_of(value) if value and value.kind == "class" else None
    return own if own and own.external_bases == ["pydantic.BaseModel"] and not own.is_open else None


def _function(agent: Agent, vertex: Vertex) -> Function | None:
    return function_of(agent.imports.value(vertex.code) or vertex.at)


def _declared(agent: Agent, vertex: Vertex, key: str) -> Declared | None:
    owner = agent_in(vertex.file) if vertex.file else agent
    body = owner.node if vertex.file else vertex.at
    value = _named(owner, body, key)
    if (
        body[key].is_mapping
        and body[key].value
        and not (owner.outline.code_at(body[key]) or owner.validation.is_faulty(body[key]))
    ):
        return Declared(body[key].value, "an inline schema", ())
    is_annotated = not (key in body or f"{key}_code" in body or body["parameter_binding"].text == "node_input")
    if is_annotated and (function := _function(agent, vertex)):
        inputs = (each.annotation for each in function.parameters if each.name == "node_input")
        value = function.return_annotation if key == "output_schema" else next(inputs, None)
    own = _model_class(value)
    return Declared(own, quote(own.name), (value.file, own.file)) if value and own else None


def _missing_fields(agent: Agent, state: Class, vertices: list[Vertex]) -> Iterator[Problem]:
    for vertex in vertices:
        function = _function(agent, vertex)
        names = [each.name for each in function.parameters if "*" not in each.kind] if function else []
        if missing := [name for name in names if name not in (*state.fields, *_NOT_FROM_STATE)]:
            message = f"{label(vertex)} takes {quote_all(missing, 'and')}, which the state schema does not have"
            help = f"add to {quote(state.name)} a field for each parameter"
            yield Problem(vertex.at, message, help, because=[*(each.file for each in state.lineage), *vertex.sources])
