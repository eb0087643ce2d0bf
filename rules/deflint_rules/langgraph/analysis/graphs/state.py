"""The state of a Python graph: its keys, their reducers, and what each node writes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from deflint.api import ERROR, File, Problem, Unknown
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import Class, Function, class_of
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.langgraph.analysis.graphs import functions as fn
from deflint_rules.langgraph.analysis.graphs.builder import Builder
from deflint_rules.langgraph.analysis.graphs.framework import COMMAND, STATE_GRAPH, is_call_of

_TYPING = ("typing.", "typing_extensions.")
_KNOWN_PACKAGES = (*_TYPING, "pydantic.", "langgraph.", "langchain.", "langchain_core.")
_PREBUILT = {
    "MessagesState": ("messages",),
    "AgentState": ("messages", "remaining_steps", "is_last_step", "jump_to", "structured_response"),
}
_SCHEMA_KEYWORDS = ("input_schema", "output_schema", "input", "output")
_WRAPPERS = (".Required", ".NotRequired", ".ReadOnly")


class StateSchema(NamedTuple):
    name: str
    form: Literal["dict", "object"]
    """How a function reads it: `state["key"]`, or `state.key`."""
    keys: dict[str, PythonNode | None]
    """Each with its annotation. One of the framework's own has none."""
    own: Class | None = None


def schema_of(value: PythonNode) -> StateSchema | None:
    """None unless the value is a class whose keys are all known."""
    if value.kind == "external":
        word = value.name.rpartition(".")[2]
        is_prebuilt = value.name.startswith(("langgraph.", "langchain.")) and word in _PREBUILT
        return StateSchema(word, "dict", dict.fromkeys(_PREBUILT[word])) if is_prebuilt else None
    if (call := call_of(value)) and call.name.endswith(".TypedDict") and call.node[1].is_complete:
        return StateSchema(value.word, "dict", {str(each.key): each for each in call.node[1].entries()})
    own = class_of(value) if value.kind == "class" else None
    if own is None or own.is_open or not all(each.word == "dataclass" for each in own.decorators):
        return None
    bases = {name.rpartition(".")[2] for name in own.external_bases} - {"Generic"}
    is_known = all(name.startswith(_KNOWN_PACKAGES) for name in own.external_bases)
    if not (is_known and bases <= {"TypedDict", "BaseModel", *_PREBUILT}):
        return None
    keys: dict[str, PythonNode | None] = {key: None for base in bases for key in _PREBUILT.get(base, ())}
    keys |= {name: field.annotation for name, field in own.fields.items() if field.annotation}
    return StateSchema(own.name, "dict" if bases - {"BaseModel"} else "object", keys, own) if keys else None


def _is_no_schema(annotation: PythonNode) -> bool:
    """Whether it is a type such as `dict` or `Any`, which adds no keys."""
    return annotation.kind == "external" and (annotation.name.startswith(_TYPING) or "." not in annotation.name)


def _lacks_reducer(annotation: PythonNode | None) -> bool:
    while annotation and annotation.name.endswith(_WRAPPERS) and annotation.parameters:
        annotation = annotation.parameters[0]
    if annotation and annotation.name.endswith(".Annotated"):
        return all(each.kind == "text" for each in annotation.parameters[1:])
    return bool(annotation and (annotation.kind == "class" or _is_no_schema(annotation)))


class Reader(NamedTuple):
    """A function that is given the state: a node's or a router's."""

    function: Function
    schema: StateSchema | None
    """The form in which it gets the state."""
    node: str | None
    """The node that it is, or that it follows."""
    cause: Call
    is_router: bool


class State:
    def __init__(self, graph: Builder) -> None:
        self._graph, self._given = graph, graph.call.bind("state_schema")
        is_plain = is_call_of(graph.call, STATE_GRAPH) and self._given.is_complete
        self.schema = schema_of(self._given["state_schema"]) if is_plain else None

    def _annotations(self) -> Iterator[PythonNode | None]:
        """Every type that may add keys. None stands for one that cannot be seen."""
        calls = (self._graph.call, *(step.cause for step in self._graph.steps))
        yield from (call.node[key] for call in calls for key in _SCHEMA_KEYWORDS if key in call.node)
        for code in (*(step.action for step in self._graph.steps), *(route.router for route in self._graph.routes)):
            for each in possible_nodes(code) if isinstance(code, PythonNode) else ():
                if function := fn.wrapped_body(each):
                    yield from filter(None, (one.annotation for one in function.parameters[:1]))
                elif not each.name.startswith(("langgraph.", "langchain", "functools.", "deepagents.")):
                    yield None

    @cached_property
    def schemas(self) -> list[StateSchema] | None:
        """All from which the graph has keys. None if it may have others."""
        if self.schema is None or self._graph.is_open:
            return None
        types = (each for each in self._annotations() if not (each and _is_no_schema(each)))
        found = [self._schema(each) if each else None for each in types]
        return None if None in found else [*{id(each): each for each in (self.schema, *found) if each}.values()]

    def _schema(self, annotation: PythonNode) -> StateSchema | None:
        own = class_of(annotation) if annotation.kind == "class" else None
        if own and self.schema and own == self.schema.own:
            return self.schema
        return schema_of(annotation)

    @cached_property
    def keys(self) -> dict[str, None] | None:
        return {key: None for schema in self.schemas for key in schema.keys} if self.schemas else None

    @property
    def takes_a_dict(self) -> bool:
        """Whether the graph's input is certainly one with keys."""
        given = (self._given[key] for key in ("input_schema", "input") if key in self._given)
        return self.schema is not None and all(map(schema_of, given))

    @cached_property
    def files(self) -> list[File]:
        """Those in which its keys are declared."""
        return [each.file for schema in self.schemas or () if schema.own for each in schema.own.lineage]

    def takes_one_write(self, key: str) -> bool:
        """Whether a key certainly has no reducer."""
        annotations = [schema.keys[key] for schema in self.schemas or () if key in schema.keys]
        return bool(annotations) and all(map(_lacks_reducer, annotations))

    @cached_property
    def readers(self) -> list[Reader]:
        found, by_node = list[Reader](), dict[str | None, StateSchema | None]()
        for step in self._graph.steps:
            function = fn.body_of(step.action) if isinstance(step.action, PythonNode) else None
            written = next((step.cause.node[key] for key in _SCHEMA_KEYWORDS if key in step.cause.node), None)
            schema = by_node[step.name.text] = self._input(function, written, self.schema if function else None)
            found += [Reader(function, schema, step.name.text, step.cause, is_router=False)] if function else []
        for route in self._graph.routes:
            if function := fn.body_of(route.router) if isinstance(route.router, PythonNode) else None:
                schema = self._input(function, None, by_node.get(route.source.text, self.schema))
                found.append(Reader(function, schema, route.source.text, route.cause, is_router=True))
        return found

    def _input(
        self, function: Function | None, written: PythonNode | None, otherwise: StateSchema | None
    ) -> StateSchema | None:
        annotation = written or next((each.annotation for each in function.parameters) if function else iter(()), None)
        return otherwise if annotation is None or _is_no_schema(annotation) else self._schema(annotation)


def state_of(graph: Builder) -> State:
    known = graph.call.file.derive(_states)
    return known.get(graph) or known.setdefault(graph, State(graph))


def _states(_: File) -> dict[Builder, State]:
    return {}


def in_a_run(graph: Builder, reader: Reader, problem: Problem, *, is_sure: bool = True) -> Iterable[Problem]:
    """A problem that a function raises: an error if every run does."""
    problem = problem._replace(level=problem.level or ERROR, because=[*problem.because, reader.function.file])
    if problem.level == ERROR and not (is_sure and reader.node in graph.always_run and graph.is_sure(reader.cause)):
        problem = as_warning(problem, "not every run is sure to fail on it")
    return filter(None, [graph.once_compiled(problem, reader.cause)])


def updates_in(result: PythonNode) -> list[PythonNode]:
    """What a node's result writes to the state: itself, or the `update` of its commands."""
    if result.kind in ("list", "tuple") or is_call_of(call_of(result), COMMAND):
        given = (each.node["update"] for each in fn.commands_in(result) if "update" in each.node)
        return [option for each in given for option in possible_nodes(each)]
    own = class_of(result) if result.kind == "instance" else None
    if own and any(name.endswith(".TypedDict") for name in own.external_bases):
        return [result.arguments]
    return [] if result.kind == "none" else [result]


def writes_in(result: PythonNode, function: Function, schema: StateSchema | None) -> dict[str, PythonNode]:
    """The keys that a result is seen to write. To return the state, or to spread it, is to write all of its keys."""
    parameter, found = next((each.name for each in function.parameters), None), dict[str, PythonNode]()
    for update in updates_in(result):
        spread = (each for each in update.entries() if isinstance(each.key, Unknown))
        if whole := next((each for each in (update, *spread) if each.word == parameter), None):
            found |= dict.fromkeys(schema.keys if schema else (), whole)
        found |= {each.key: each for each in update.entries() if isinstance(each.key, str)}
    return found
