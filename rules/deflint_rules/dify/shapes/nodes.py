"""The shape of each node's `data`: the generated fields, amended where the engine has hand-written validators.

In `vendor.MODELS`, a type is a JSON type, `any`, a model or a list of choices. `T[]` is a list, `T{}` a mapping,
`A|B` a union and `integer>=1` a bound. A key with `*` is required.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from deflint.api import Schema
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    choice,
    either,
    integer,
    list_of,
    map_of,
    mapping,
    needs,
    nullable,
    owned,
    when,
)
from deflint_rules.dify.data import OLD_NODE_NAMES, PACKAGED_AGENT_KEYS, UNCHECKED_NODES
from deflint_rules.dify.data.slips import FIELD_SLIPS, KEY_SLIPS, VALUE_SLIPS
from deflint_rules.dify.data.vendor import CHOICES, MODELS, NODES
from deflint_rules.dify.shapes import FALSY, ONLY_WARNS, having, unless, with_keys
from deflint_rules.dify.shapes.agents import PACKAGED_AGENT, STRATEGY_AGENT

NODE_TYPES = tuple(sorted({*NODES, *UNCHECKED_NODES, *OLD_NODE_NAMES, "agent", "knowledge-retrieval"}))
SELECTOR = owned(STRINGS, "selector-type", keywords=["type"])
_DEEPEST_NESTING = 3
_NULL: Shape = {"type": "null"}


def shape_of(notation: str, within: tuple[str, ...] = ()) -> Shape:
    """The shape for a type of `vendor.MODELS`. `within` names the models around it, since one of them holds itself."""
    if "|" in notation:
        shapes = [shape_of(part, within) for part in notation.split("|") if part != "null"]
        union = shapes[0] if len(shapes) == 1 else either(*shapes)
        return nullable(union) if notation.endswith("|null") else union
    if notation.endswith(("[]", "{}")):
        return (list_of if notation.endswith("[]") else map_of)(shape_of(notation[:-2], within))
    if notation in CHOICES:
        slips = FIELD_SLIPS if notation == "VariableEntityType" else VALUE_SLIPS
        return choice(*CHOICES[notation], aliases={k: v for k, v in slips.items() if v in CHOICES[notation]} or None)
    if notation in MODELS:
        return _model(notation, (*within, notation)) if within.count(notation) < _DEEPEST_NESTING else OBJECT
    name, _, least = notation.partition(">=")
    if least:  # Earlier releases have no bounds.
        return integer(int(least)) | {"x-level": {"minimum": "warning"}}
    return ANYTHING if name == "any" else {"type": name}


def _model(name: str, within: tuple[str, ...], common: dict[str, Shape] | None = None) -> Shape:
    keys = (common or {}) | _fields(name, within)
    conditions = _CONDITIONS[name]() if name in _CONDITIONS else []
    for key in _NEWLY_REQUIRED.get(name, ()):
        keys[key] = keys.pop(f"{key}*")
        conditions.append({"required": [key]} | ONLY_WARNS)
    return mapping(keys, *conditions, unknown="near-miss", aliases=KEY_SLIPS.get(name))


def _fields(name: str, within: tuple[str, ...] = ()) -> dict[str, Shape]:
    fields = {}
    for key, notation in MODELS[name].items():
        bare = key.rstrip("*")
        shape = shape_of(notation, within)
        if notation.startswith("string[]") and (bare.endswith("selector") or bare in ("query", "variable", "file")):
            shape = owned(shape, "selector-type", keywords=["type"])
        elif notation == "string[][]":
            shape = list_of(SELECTOR)
        fields[key] = _AMENDED[name, bare](shape) if (name, bare) in _AMENDED else shape
    return fields | _UNDECLARED.get(name, {})


def _or_falsy(shape: Shape) -> Shape:
    return unless(FALSY, shape)


def _or_digits(shape: Shape) -> Shape:
    """A number, or digits in quotes, as Dify's editor writes it. A text editor's schema converts nothing."""
    return unless(STRING | {"pattern": "^[0-9]+$"}, shape)


def _once_nullable(shape: Shape) -> Shape:
    """A shape for which null is only a warning, since earlier releases take it."""
    return {"if": _NULL, "then": shape | ONLY_WARNS, "else": shape}


def _in_any_case(shape: Shape) -> Shape:
    """A list of types that also takes `Array[String]`, since the engine puts that in lower case first."""
    members = (value[6:-1] for value in shape["enum"] if value.startswith("array["))
    spellings = "|".join("".join(f"[{letter}{letter.upper()}]" for letter in member) for member in members)
    return unless({"type": "string", "pattern": rf"^Array\[({spellings})\]$"}, shape)


def _tool_input() -> Shape:
    """A tool's parameter. The engine drops one that is no mapping, or has no value."""
    help = 'write it as {type: mixed, value: "..."}, or as {type: variable, value: [node, name]}'
    return {
        "if": having("value", {"not": _NULL}),
        "then": mapping(
            {"type*": shape_of("ToolInputType"), "value": ANYTHING},
            when("type", {"const": "mixed"}, {"properties": {"value": STRING}}),
            when("type", {"const": "variable"}, {"properties": {"value": SELECTOR}}),
            unknown="allow",
        ),
        "else": nullable(OBJECT) | ONLY_WARNS | {"x-help": {"type": help}},
    }


_NO_LIST: Shape = {"type": ["string", "number", "boolean", "object", "null"]}
_RESERVED: Shape = {
    "type": ["string", "number", "boolean"],
    "not": {"enum": ["", 0, False, "__reason", "__is_success"]},
    "x-message": {"not": 'must not be empty, "__reason" or "__is_success"'},
}
_AMENDED: dict[tuple[str, str], Callable[[Shape], Shape]] = {
    ("ClassConfig", "label"): lambda shape: shape | ONLY_WARNS,
    ("HttpRequestNodeAuthorization", "config"): lambda _: ANYTHING,
    ("HttpRequestNodeBody", "data"): lambda shape: _or_falsy(either(shape, STRING)),
    ("IterationNodeData", "start_node_id"): _once_nullable,
    ("LLMNodeData", "prompt_config"): nullable,
    ("LoopNodeData", "loop_variables"): _once_nullable,
    ("LoopNodeData", "start_node_id"): _once_nullable,
    ("OutputVariableEntity", "value_type"): _in_any_case,
    ("ParameterConfig", "name"): lambda _: _RESERVED,
    ("ParameterExtractorNodeData", "reasoning_mode"): _or_falsy,
    ("PromptConfig", "jinja2_variables"): nullable,
    **dict.fromkeys((("RetryConfig", "max_retries"), ("RetryConfig", "retry_interval")), _or_digits),
    ("ToolNodeData", "tool_configurations"): lambda _: OBJECT | {"additionalProperties": _NO_LIST | ONLY_WARNS},
    ("ToolNodeData", "tool_parameters"): lambda _: map_of(_tool_input()),
    ("VariableEntity", "description"): _or_falsy,
    ("VariableEntity", "json_schema"): lambda shape: either(shape, STRING),
    ("VariableEntity", "options"): _or_falsy,
    ("VisionConfig", "configs"): nullable,
}
_UNDECLARED: dict[str, dict[str, Shape]] = {
    "LLMNodeData": {"structured_output_enabled": BOOLEAN, "model_selector?": SELECTOR},
    # The editor writes these too, and they would pass for misspellings.
    "QuestionClassifierNodeData": {"instructions": ANYTHING},
}
_NEWLY_REQUIRED = {
    "IterationNodeData": ("start_node_id",),
    "LoopNodeData": ("start_node_id",),
    "LoopVariableData": ("value",),
}
"""The required keys that earlier releases do without."""


def _authorization() -> list[Shape]:
    config = shape_of("HttpRequestNodeAuthorizationConfig")
    return [when("type", {"const": "api-key"}, {"properties": {"config": config}})]


def _branches() -> list[Shape]:
    message = 'missing key "cases", without which the editor cannot open the app'
    cases = needs("cases", ANYTHING, message, 'add "cases", each with "case_id", "logical_operator" and "conditions"')
    return [unless({"required": ["conditions"]}, cases | ONLY_WARNS)]


def _tool_settings() -> list[Shape]:
    """A tool's settings must not be null. The editor mends that when it opens a tool that has no version."""
    no_null = {
        "not": _NULL,
        "x-message": "is null, which the engine refuses",
        "x-help": "give it a value, or remove it",
    }
    settings = {"properties": {"tool_configurations": {"additionalProperties": no_null | ONLY_WARNS}}}
    return [
        {"if": {"anyOf": [having(key, {"not": FALSY}) for key in ("version", "tool_node_version")]}, "then": settings}
    ]


_CONDITIONS: dict[str, Callable[[], list[Shape]]] = {
    "DefaultValue": lambda: [unless(having("type", {"const": "array[file]"}), {"required": ["value"]})],
    "HttpRequestNodeAuthorization": _authorization,
    "IfElseNodeData": _branches,
    "ToolNodeData": _tool_settings,
}
_RANKING = with_keys({"top_k*": integer(), "reranking_model?": with_keys({"provider*": STRING, "model*": STRING})})
_RETRIEVAL = with_keys(
    {
        "dataset_ids*": STRINGS,
        "retrieval_mode*": choice("single", "multiple"),
        "multiple_retrieval_config?": _RANKING,
        "metadata_filtering_mode?": choice("disabled", "automatic", "manual"),
    },
    when("retrieval_mode", {"const": "multiple"}, {"required": ["multiple_retrieval_config"]} | ONLY_WARNS),
)
_OUTSIDE_ENGINE = {"knowledge-retrieval": _RETRIEVAL, "agent": STRATEGY_AGENT, "packaged agent": PACKAGED_AGENT}
"""The nodes that Dify adds to its engine, as far as their shape is known."""
_EDITORS_KEYS = {
    **{key: nullable(STRING) | ONLY_WARNS for key in ("iteration_id", "loop_id")},
    **dict.fromkeys(("selected", "isInIteration", "isInLoop"), ANYTHING),
}


def shape_name(kind: str, version: object) -> str:
    """The name under which `node_schema` has a node's shape. A version that is not known means the latest."""
    kind = OLD_NODE_NAMES.get(kind, kind)
    if kind in UNCHECKED_NODES or kind not in NODES:
        return kind if kind in _OUTSIDE_ENGINE else ""
    return NODES[kind].get(str(version), NODES[kind][max(NODES[kind])])


@cache
def node_schema(model: str) -> Schema:
    common = _fields("BaseNodeData") | _EDITORS_KEYS
    if model in MODELS:
        return Schema(_model(model, (), common), coerce)
    return Schema(mapping(common, _OUTSIDE_ENGINE.get(model, ANYTHING), unknown="allow"), coerce)


def any_node() -> Shape:
    """One shape for the `data` of every type of node."""

    def own(kind: str, version: object) -> Shape:
        model = shape_name(kind, version)
        return _model(model, ()) if model in MODELS else _OUTSIDE_ENGINE[model]

    branches = {kind: own(kind, "1") for kind in NODE_TYPES if shape_name(kind, "1")}
    is_first = {"properties": {"version": {"const": "1"}}}
    branches["assigner"] = {"if": is_first, "then": branches["assigner"], "else": own("assigner", "latest")}
    is_packaged = {"anyOf": [{"required": [key]} for key in PACKAGED_AGENT_KEYS]}
    branches["agent"] = {"if": is_packaged, "then": PACKAGED_AGENT, "else": STRATEGY_AGENT}
    keys = _fields("BaseNodeData") | {"type*": choice(*NODE_TYPES)}
    return mapping(keys, *(when("type", {"const": kind}, shape) for kind, shape in branches.items()), unknown="allow")
