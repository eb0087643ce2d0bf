"""Where each type of node reads variables, and what happens there when one is not set."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

from deflint.api import Node
from deflint_rules.common.lax import as_bool
from deflint_rules.dify.analysis.steps import Step


class Effect(Enum):
    """What follows when a variable is not set, as a clause."""

    FAILS = "the node fails"
    MAY_FAIL = "the node can fail"
    NULL = "the value is null"
    WORDS = "the name itself is written"
    SKIPPED = "it is skipped"


class Site(NamedTuple):
    """A selector, or a text with placeholders."""

    node: Node
    is_text: bool
    effect: Effect
    is_inside: bool = False
    """Whether a container reads it after a round of its body."""
    takes_any_id: bool = False
    """Whether its placeholders are laxer than the engine's, and so may hold a hyphen."""


def each(node: Node, path: str) -> list[Node]:
    """The values at a dotted path, in which `*` stands for every item or entry."""
    found = [node]
    for key in filter(None, path.split(".")):
        if key == "*":
            found = [child for one in found for child in one.items() or one.entries()]
        else:
            found = [one[key] for one in found if key in one]
    return found


def _selectors(node: Node, path: str, effect: Effect) -> Iterator[Site]:
    return (Site(found, False, effect) for found in each(node, path))


def _texts(node: Node, *paths: str, effect: Effect = Effect.WORDS) -> Iterator[Site]:
    return (Site(found, True, effect) for path in paths for found in each(node, path))


def _enabled(node: Node) -> Node:
    """The mapping, or nothing if it is switched off. Exports keep stale selectors there."""
    return node if as_bool(node["enabled"].value) else node[None]


def messages(data: Node) -> list[Node]:
    """The messages of an `llm` node, or its one template."""
    return data["prompt_template"].items() or [data["prompt_template"]]


def is_jinja(message: Node) -> bool:
    return message["edition_type"].text == "jinja2"


def message_text(message: Node) -> Node:
    return message["jinja2_text" if is_jinja(message) else "text"]


def _vision(data: Node) -> Iterator[Site]:
    return _selectors(_enabled(data["vision"]), "configs.variable_selector", Effect.SKIPPED)


def _llm(data: Node) -> Iterator[Site]:
    for message in messages(data):
        yield from () if is_jinja(message) else _texts(message, "text", effect=Effect.FAILS)
    yield from _texts(data, "memory.query_prompt_template", effect=Effect.FAILS)
    yield from _selectors(data, "prompt_config.jinja2_variables.*.value_selector", Effect.FAILS)
    yield from _selectors(_enabled(data["context"]), "variable_selector", Effect.SKIPPED)
    yield from _vision(data)


def _if_else(data: Node) -> Iterator[Site]:
    for number, case in enumerate(data["cases"].items() if data["cases"].is_set else [data]):
        for condition in case["conditions"].items():
            is_evaluated = number == 0 and condition.key == 0
            yield from _selectors(condition, "variable_selector", Effect.FAILS if is_evaluated else Effect.MAY_FAIL)
            yield from _texts(condition, "value")


def _http_request(data: Node) -> Iterator[Site]:
    yield from _texts(data, "url", "headers", "params")
    if data["authorization"]["type"].text == "api-key":
        yield from _texts(data, "authorization.config.api_key")
    if data["body"]["type"].text != "none":
        yield from _texts(data, "body.data")
        for field in data["body"]["data"].items():
            is_file = field["type"].text == "file"
            yield from _selectors(field, "file", Effect.MAY_FAIL) if is_file else _texts(field, "key", "value")


def _plug_in(data: Node) -> Iterator[Site]:
    for input in (
        input for key in ("tool_parameters", "tool_configurations", "agent_parameters") for input in data[key].entries()
    ):
        is_selector = input["type"].text == "variable"
        yield from _selectors(input, "value", Effect.MAY_FAIL) if is_selector else _texts(input, "value")


def _agent(data: Node) -> Iterator[Site]:
    yield from _plug_in(data)
    for site in _texts(data, "agent_job.workflow_prompt", effect=Effect.MAY_FAIL):
        yield site._replace(takes_any_id=True)
    yield from _selectors(data, "agent_job.previous_node_output_refs.*.selector", Effect.MAY_FAIL)


def _aggregator(data: Node) -> Iterator[Site]:
    is_grouped = as_bool(data["advanced_settings"]["group_enabled"].value)
    return _selectors(data, "advanced_settings.groups.*.variables.*" if is_grouped else "variables.*", Effect.SKIPPED)


def _assigner(data: Node) -> Iterator[Site]:
    if not data["version"].exists or data["version"].text == "1":
        yield from _selectors(data, "assigned_variable_selector", Effect.FAILS)
        if data["write_mode"].text in ("over-write", "append"):
            yield from _selectors(data, "input_variable_selector", Effect.FAILS)
        return
    for item in data["items"].items():
        yield from _selectors(item, "variable_selector", Effect.FAILS)
        if item["input_type"].text == "variable" and item["operation"].text in ("over-write", "append", "extend"):
            yield from _selectors(item, "value", Effect.FAILS)


def _iteration(data: Node) -> Iterator[Site]:
    yield from _selectors(data, "iterator_selector", Effect.FAILS)
    yield from (site._replace(is_inside=True) for site in _selectors(data, "output_selector", Effect.NULL))


def _loop(data: Node) -> Iterator[Site]:
    for variable in data["loop_variables"].items():
        yield from _selectors(variable, "value", Effect.MAY_FAIL) if variable["value_type"].text == "variable" else ()
    for site in _selectors(data, "break_conditions.*.variable_selector", Effect.MAY_FAIL):
        yield site._replace(is_inside=True)


def _list_operator(data: Node) -> Iterator[Site]:
    if data.is_mapping:  # The graph builds without this key, but the node cannot run.
        yield Site(data["variable"], False, Effect.FAILS)
    yield from _texts(_enabled(data["filter_by"]), "conditions.*.value")
    yield from _texts(_enabled(data["extract_by"]), "serial")


def _classifier(data: Node) -> Iterator[Site]:
    yield from _selectors(data, "query_variable_selector", Effect.NULL)
    yield from _texts(data, "instruction", "classes.*.name")
    yield from _vision(data)


def _extractor(data: Node) -> Iterator[Site]:
    yield from _selectors(data, "query", Effect.NULL)
    yield from _texts(data, "instruction")
    yield from _vision(data)


def _retrieval(data: Node) -> Iterator[Site]:
    if data["query_variable_selector"].items():  # `dify/no-query` reports one that is empty.
        yield from _selectors(data, "query_variable_selector", Effect.FAILS)
    if data["query_attachment_selector"].items():  # Earlier releases do not read it.
        yield from _selectors(data, "query_attachment_selector", Effect.MAY_FAIL)
    if data["metadata_filtering_mode"].text == "manual":
        yield from _texts(data, "metadata_filtering_conditions.conditions.*.value")


_BY_KIND: dict[str, Callable[[Node], Iterator[Site]]] = {
    "agent": _agent,
    "answer": lambda data: _texts(data, "answer"),
    "assigner": _assigner,
    "code": lambda data: _selectors(data, "variables.*.value_selector", Effect.NULL),
    "document-extractor": lambda data: _selectors(data, "variable_selector", Effect.FAILS),
    "end": lambda data: _selectors(data, "outputs.*.value_selector", Effect.NULL),
    "http-request": _http_request,
    "if-else": _if_else,
    "iteration": _iteration,
    "knowledge-retrieval": _retrieval,
    "list-operator": _list_operator,
    "llm": _llm,
    "loop": _loop,
    "parameter-extractor": _extractor,
    "question-classifier": _classifier,
    "template-transform": lambda data: _selectors(data, "variables.*.value_selector", Effect.NULL),
    "tool": _plug_in,
    "variable-aggregator": _aggregator,
}


def sites_of(step: Step) -> Iterator[Site]:
    return _BY_KIND[step.kind](step.data) if step.kind in _BY_KIND else iter(())
