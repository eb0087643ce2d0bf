"""The shape of an app around its nodes' `data`: what the import refuses, and the outline of the graph."""

from __future__ import annotations

from functools import cache

from deflint.api import Schema
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    TEXT,
    Shape,
    choice,
    list_of,
    map_of,
    mapping,
    needs,
    nullable,
    when,
)
from deflint_rules.dify.data import AGENT_MODE, CONFIG_MODES, GRAPH_MODES, MODES, VARIABLE_LISTS
from deflint_rules.dify.shapes import FALSY, ONLY_WARNS, WORD, having, unless, with_keys
from deflint_rules.dify.shapes.agents import AGENT_APP, PACKAGES
from deflint_rules.dify.shapes.nodes import any_node, shape_of

_NUMBER: Shape = {"type": "number"}
_STRICT: Shape = {"x-strict": True}


def _dependency() -> Shape:
    forms = {
        "marketplace": with_keys({"marketplace_plugin_unique_identifier*": STRING}),
        "package": with_keys({"plugin_unique_identifier*": STRING}),
        "github": with_keys(
            dict.fromkeys(("repo*", "version*", "package*", "github_plugin_unique_identifier*"), STRING)
        ),
    }
    # Any form loads under any type. The type only tells which one was meant.
    fits = {"anyOf": list(forms.values())}
    meant = (
        when("type", {"const": kind}, {"properties": {"value": unless(fits, form)}}) for kind, form in forms.items()
    )
    help = "write {type: marketplace, value: {marketplace_plugin_unique_identifier: ...}}, or remove it"
    return with_keys({"type*": choice(*forms), "value*": ANYTHING}, *meant) | {"x-help": {"type": help}}


VALUE_SHAPES = {
    "string": STRING,
    "secret": STRING,
    "number": unless(BOOLEAN, _NUMBER | _STRICT),
    "integer": unless(BOOLEAN, {"type": "integer"} | _STRICT),
    "float": _NUMBER | _STRICT,
    "boolean": BOOLEAN,
    "object": map_of(ANYTHING),
    "llm": mapping(
        {"provider*": TEXT, "name*": TEXT, "mode*": shape_of("LLMMode"), "completion_params?": OBJECT},
        aliases={"model": "name"},
    ),
    "array[string]": STRINGS,
    "array[number]": list_of(_NUMBER),
    "array[object]": list_of(OBJECT),
    "array[boolean]": list_of(BOOLEAN),
}


def _variable(value_type: Shape) -> Shape:
    keys = {"name*": WORD, "value_type*": value_type, "value*": ANYTHING}
    values = (
        when("value_type", {"const": kind}, {"properties": {"value": shape}}) for kind, shape in VALUE_SHAPES.items()
    )
    return with_keys(keys | {"id": STRING, "description": STRING, "selector": STRINGS}, *values)


def _features(mode: str) -> Shape:
    switch = with_keys({"enabled": unless(FALSY, BOOLEAN | _STRICT)}) | {"x-help": {"type": "write {enabled: true}"}}
    needs_type = needs("type", {"not": FALSY}, '"type" is required when moderation is enabled', 'add "type: keywords"')
    features = {
        "file_upload": shape_of("FileUploadConfig"),
        "text_to_speech": switch,
        "sensitive_word_avoidance": with_keys({}, when("enabled", {"not": FALSY}, needs_type)),
    }
    if mode == "advanced-chat":
        features |= {"opening_statement": STRING, "suggested_questions": STRINGS}
        features |= dict.fromkeys(("suggested_questions_after_answer", "speech_to_text", "retriever_resource"), switch)
    return mapping({key: unless(FALSY, shape) for key, shape in features.items()}, unknown="near-miss")


def _workflow(mode: str, value_type: Shape = WORD, node: Shape = OBJECT, edge: Shape = OBJECT) -> Shape:
    variables = unless({"enum": ["", {}]}, list_of(_variable(value_type)))
    graph = with_keys({"nodes*": list_of(node), "edges*": list_of(edge)})
    keys = {"graph*": graph, "features": _features(mode), **dict.fromkeys(VARIABLE_LISTS.values(), variables)}
    return mapping(keys, unknown="near-miss")


def _app(mode: Shape, body: dict[str, Shape], *conditions: Shape) -> Shape:
    keys = {
        "app*": with_keys({"mode*": mode, "name": ANYTHING, "description": ANYTHING}),
        "version": unless(FALSY, STRING),
        "dependencies": unless(FALSY, list_of(_dependency())),
    }
    return mapping(keys | body, *conditions, unknown="near-miss")


_MODEL_CONFIG = OBJECT | {"minProperties": 1}


@cache
def app_schema(mode: str) -> Schema:
    """The schema of an app in one mode. The lists of modes and of value types grow, so other rules judge those."""
    if mode in GRAPH_MODES:
        return Schema(_app(WORD, {"workflow*": _workflow(mode), "agent_packages": unless(FALSY, PACKAGES)}), coerce)
    if mode == AGENT_MODE:
        return Schema(_app(WORD, {"agent*": AGENT_APP, "agent_packages*": PACKAGES}), coerce)
    body = {"model_config*": _MODEL_CONFIG} if mode in CONFIG_MODES else {"workflow": _workflow(mode)}
    return Schema(_app(WORD, body), coerce)


def _node(data: Shape) -> Shape:
    canvas = ("type", "position", "positionAbsolute", "sourcePosition", "targetPosition", "width", "height", "selected")
    keys = {"id*": WORD, "data*": data, "parentId": nullable(STRING) | ONLY_WARNS, **dict.fromkeys(canvas, ANYTHING)}
    return mapping(keys, unknown="near-miss")


_EDGE = mapping(
    {
        "source*": STRING,
        "target*": STRING,
        "sourceHandle": STRING,
        "id": WORD,
        **dict.fromkeys(("targetHandle", "type", "data", "selected", "zIndex"), ANYTHING),
    },
    unknown="near-miss",
    aliases={"from": "source", "to": "target"},
)
NODE = Schema(_node(OBJECT))
EDGE = Schema(_EDGE)


def editor_schema() -> Shape:
    node = unless(having("type", {"const": "custom-note"}), _node(any_node()))
    workflow = _workflow("advanced-chat", choice(*VALUE_SHAPES), node, _EDGE)
    bodies = (
        when("app", having("mode", choice(*modes)), {"required": [key]})
        for modes, key in ((GRAPH_MODES, "workflow"), (CONFIG_MODES, "model_config"), ((AGENT_MODE,), "agent"))
    )
    keys = {"kind": choice("app"), "workflow": workflow, "model_config": _MODEL_CONFIG}
    return _app(choice(*MODES), keys | {"agent": AGENT_APP, "agent_packages": unless(FALSY, PACKAGES)}, *bodies)
