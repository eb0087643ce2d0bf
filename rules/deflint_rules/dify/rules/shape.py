"""The rules for what the import refuses, and for the settings of each node."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from deflint.api import (
    ERROR,
    WARNING,
    Node,
    Problem,
    add_quotes,
    describe,
    quote_all,
    rule,
    suggest,
    tagged_rule,
)
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.lax import as_float
from deflint_rules.common.standard import DEEP_LIST, changed, standard_rules
from deflint_rules.dify.analysis.sites import each
from deflint_rules.dify.analysis.steps import misspelt
from deflint_rules.dify.analysis.validation import at_step
from deflint_rules.dify.data import MODES, VARIABLE_LISTS
from deflint_rules.dify.data.slips import MODE_SLIPS, NODE_SLIPS, TYPE_SLIPS
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import CODE, LLM, app, variable
from deflint_rules.dify.shapes.app import VALUE_SHAPES
from deflint_rules.dify.shapes.nodes import NODE_TYPES

STANDARD = standard_rules(
    App,
    app(LLM),
    {
        "syntax": ("type: llm", "type: llm: chat"),
        "limit": ("Guide", DEEP_LIST),
        "duplicate-key": ("kind: app", "kind: app\nkind: app"),
        "misspelt-key": ("user, text", "user, content"),
        "unknown-key": ("workflow:", "agent_packages: {a: {metadata: {name: A}, soul: {promt: {}}}}\nworkflow:"),
        "missing-key": ("          context: {enabled: false}\n", ""),
        "wrong-type": ("0.4.0", "0.4"),
        "invalid-value": ("mode: chat", "mode: Chat"),
    },
    fixable=("unknown-key", "misspelt-key", "wrong-type", "invalid-value"),
)

SELECTOR_TYPE = tagged_rule(
    "dify/selector-type",
    ERROR,
    """A selector is not a list.

    It is written `[node, name]`. The dotted form `{{#node.name#}}` is only for use in a text.
    """,
    on=App,
    bad=changed(app(CODE), "[start, topic]", "start.topic"),
    good=app(CODE),
    fixable=True,
)


def _unlisted(
    node: Node, what: str, known: Sequence[str], slips: Mapping[str, str], *, is_sure: bool = True
) -> Iterator[Problem]:
    """Judge a value by a list that later releases add to. `is_sure` says that they will add none of the slips."""
    if not node.text or node.text in known:
        return
    guess = suggest(node.text, known, slips)
    is_wrong = misspelt(node.text, known) or (is_sure and node.text.lower() in slips)
    help = f"unless it is from a later release of Dify, write {quote_all(known)}"
    problem = Problem(node, f"unknown {what} {node.shown}", help, level=None if is_wrong else WARNING)
    yield did_you_mean(problem, guess, is_built_in=True)


@rule("dify/app-mode", ERROR, on=App, bad=changed(app(), "mode: workflow", "mode: Workflow"), good=app(), fixable=True)
def app_mode(app: App) -> Iterator[Problem]:
    """`app.mode` is not one of Dify's modes.

    The import refuses it. A chatflow's mode is `advanced-chat`. A mode that is near no known one may be newer than
    deflint, and is a warning.
    """
    return _unlisted(app.node["app"]["mode"], "mode", MODES, MODE_SLIPS)


@rule("dify/node-type", ERROR, on=App, bad=changed(app(LLM), "type: llm", "type: LLM"), good=app(LLM), fixable=True)
def node_type(app: App) -> Iterator[Problem]:
    """A node's `data.type` is not one of Dify's types.

    The graph does not build. Plug-ins add no types, but releases do, so one that is near no known type is a warning.
    """
    for step in app.flow.steps:
        kind = step.data["type"]
        if kind.text is not None and not kind.text.strip():
            help = 'write one such as "llm"; for a note, set the outer "type" to "custom-note"'
            yield at_step(app.flow, step, Problem(kind, "its type is empty", help))
            continue
        for problem in _unlisted(kind, "type", NODE_TYPES, NODE_SLIPS, is_sure=False):
            yield at_step(app.flow, step, problem)


@rule("dify/value-type", ERROR, on=App, bad=variable("value_type: str, value: Welsh"), good=variable(), fixable=True)
def value_type(app: App) -> Iterator[Problem]:
    """The `value_type` of an environment or conversation variable is not one of Dify's.

    The import refuses it. A type that is neither near a known one nor a usual mistake is a warning.
    """
    for key in VARIABLE_LISTS.values():
        for kind in each(app.flow.workflow, f"{key}.*.value_type"):
            yield from _unlisted(kind, "type", tuple(VALUE_SHAPES), TYPE_SLIPS)


@rule("dify/version", ERROR, on=App, bad=changed(app(), "0.4.0", "latest"), good=app())
def version(app: App) -> Iterator[Problem]:
    """`version` is not a version number.

    The import fails. Any number will do: Dify gives a notice for an older one, and asks before it takes a newer one.
    """
    node = app.node["version"]
    if node.text and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", node.text):
        from packaging.version import Version

        try:
            Version(node.text)
        except ValueError:
            yield Problem(node, f"{node.shown} is not a version number", 'write one such as "0.4.0"')


@rule(
    "dify/date",
    ERROR,
    on=App,
    bad=app(f"{LLM}\ndesc: 2026-03-01"),
    good=app(f"{LLM}\ndesc: '2026-03-01'"),
    fixable=True,
)
def date(app: App) -> Iterator[Problem]:
    """A value in the graph or the features is an unquoted date.

    The import stores both as JSON, which has no dates, so it fails even if the date is in a note.
    """
    for holder in (app.flow.node, app.flow.workflow["features"]):
        for node in holder.find(lambda _, value: isinstance(value, datetime.date)):
            message = f"{node.label} reads as {describe(node.value)}, which the import cannot store"
            yield Problem(node, message, "put it in quotes", add_quotes(node))


_PYTHON_TYPES: dict[str, type | tuple[type, ...]] = {"string": str, "number": (int, float), "object": dict}
_DEFAULT = "error_strategy: default-value\ndefault_value: [{key: size, type: number, value: %s}]"


@rule("dify/default-value", ERROR, on=App, bad=app(f"{CODE}\n{_DEFAULT % 'none'}"), good=app(f"{CODE}\n{_DEFAULT % 0}"))
def default_value(app: App) -> Iterator[Problem]:
    """An entry of a node's `default_value` does not fit its `type`.

    The graph does not build, whatever the error strategy. A value that is no string may be written as JSON text.
    """
    for step in app.flow.steps:
        for default in step.data["default_value"].items():
            kind, value = default["type"].text or "", default["value"]
            if not app.validation.is_faulty(default) and not _fits(value.value, kind):
                found = describe(value.value)
                message = f"the default of {default['key'].shown} is {found}, but its type is {default['type'].shown}"
                yield at_step(app.flow, step, Problem(value, message, 'give it a "value" of that type'))


def _fits(value: object, kind: str) -> bool:
    member = kind.removeprefix("array[").removesuffix("]")
    if member not in _PYTHON_TYPES:
        return True
    if isinstance(value, str) and kind != "string":
        value = as_float(value) if kind == "number" else _from_json(value)
    if member == kind:
        return isinstance(value, _PYTHON_TYPES[kind])
    return isinstance(value, list) and all(isinstance(item, _PYTHON_TYPES[member]) for item in value)


def _from_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


_FIELD = "type: json_object, json_schema: {type: %s}"


@rule(
    "dify/input-schema",
    ERROR,
    on=App,
    bad=changed(app(), "type: text-input", _FIELD % "dict"),
    good=changed(app(), "type: text-input", _FIELD % "object"),
    fixable=True,
)
def input_schema(app: App) -> Iterator[Problem]:
    """The `json_schema` of an input field is no valid JSON Schema.

    The graph does not build. The schema is of draft 7, as a mapping or as a string of JSON.
    """
    for step in app.steps("start"):
        for schema in each(step.data, "variables.*.json_schema"):
            if schema.is_mapping or (schema.text or "").strip():
                yield from (at_step(app.flow, step, problem) for problem in _schema_faults(schema))


def _schema_faults(schema: Node) -> Iterator[Problem]:
    from jsonschema import Draft7Validator, FormatChecker, SchemaError

    from deflint_rules.common.json_schema import schema_faults

    data = schema.value if schema.text is None else _from_json(schema.text)
    if not isinstance(data, dict):
        yield Problem(schema, '"json_schema" is not a JSON object', 'write one such as {"type": "object"}')
        return
    try:
        # Which other formats it checks depends on what else is installed.
        Draft7Validator.check_schema(data, format_checker=FormatChecker(["regex"]))
    except SchemaError as error:
        message = f'"json_schema" is no valid JSON Schema at {quote_all([".".join(map(str, error.path))])}'
        faults = schema_faults(schema) if schema.is_mapping else []
        yield from faults or [Problem(schema, message, "correct that keyword, as draft 7 has it")]
    except RecursionError:
        return
