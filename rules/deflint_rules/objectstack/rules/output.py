"""Structured output that validates but cannot work."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import NOTE, WARNING, Node, Problem, quote, rule
from deflint_rules.common.json_schema import schema_faults, subschemas
from deflint_rules.objectstack.data.eras import Era
from deflint_rules.objectstack.definitions import Metadata
from deflint_rules.objectstack.rules.examples import agent

_TYPE_OF_KEYWORD = {
    **dict.fromkeys(
        (
            "properties",
            "required",
            "additionalProperties",
            "patternProperties",
            "propertyNames",
            "minProperties",
            "maxProperties",
        ),
        "object",
    ),
    **dict.fromkeys(("items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"), "array"),
    **dict.fromkeys(("minLength", "maxLength", "pattern", "format"), "string"),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), "number"),
}
_WITH_SCHEMA = "structuredOutput: {{ format: 'json_schema', schema: {{ type: '{}' }} }},"


def _output(definition: Metadata) -> Node:
    return definition.block("output", "structuredOutput")


@rule(
    "objectstack/output-format",
    WARNING,
    on=Metadata,
    bad=agent("structuredOutput: { format: 'json_schema' },"),
    good=agent(_WITH_SCHEMA.format("object")),
)
def output_format(definition: Metadata) -> Iterator[Problem]:
    """An output format has nothing to hold the answer against.

    `json_schema` needs a `schema`. `regex` and `grammar` need a pattern, and no key can hold one.
    """
    output = _output(definition)
    chosen = output["format"]
    if not definition.is_sound(chosen):
        return
    if chosen.text == "json_schema" and definition.lacks(output, "schema"):
        yield Problem(
            chosen, 'the format is "json_schema", but there is no "schema"', 'add "schema", or use "json_object"'
        )
    elif chosen.text in ("regex", "grammar"):
        message = f"the format {chosen.shown} cannot work, since no key can hold the pattern"
        yield Problem(chosen, message, 'use "json_schema" with a "schema"')


@rule(
    "objectstack/json-schema",
    WARNING,
    on=Metadata,
    bad=agent(_WITH_SCHEMA.format("Object")),
    good=agent(_WITH_SCHEMA.format("object")),
    fixable=True,
)
def json_schema(definition: Metadata) -> Iterator[Problem]:
    """An output schema, or a tool's `parameters` or `outputSchema`, is not valid JSON Schema.

    ObjectStack takes any mapping here, so the mistake shows only when a provider is given the schema. Recent
    versions (17.7 or soon after) also refuse an output subschema that has a keyword of one type and no `type`.
    """
    output = _output(definition)["schema"]
    own = [definition.node[key] for key in ("parameters", "outputSchema")] if definition.shape == "tool" else [output]
    for schema in own:
        if schema.is_mapping:
            for problem in schema_faults(schema):
                yield problem._replace(message=f"invalid JSON Schema: {problem.message}")
    if definition.version.era == Era.NARROWED:
        for node, _ in subschemas(output):
            keyword = next((key for key in _TYPE_OF_KEYWORD if key in node), None)
            if keyword and "type" not in node and node.is_complete:
                message = f'recent versions refuse {quote(keyword)} in a schema that has no "type"'
                help = f'add "type" with {quote(_TYPE_OF_KEYWORD[keyword])}'
                yield Problem(node[keyword].key_place, message, help, because=definition.version.files)


@rule(
    "objectstack/output-settings",
    NOTE,
    on=Metadata,
    bad=agent("structuredOutput: { format: 'json_object', transformPipeline: ['validate', 'parse_json'] },"),
    good=agent("structuredOutput: { format: 'json_object', transformPipeline: ['parse_json', 'validate'] },"),
)
def output_settings(definition: Metadata) -> Iterator[Problem]:
    """Settings of structured output cancel each other out.

    The fallback is the format itself, retries are counted but turned off, or the pipeline repeats a step or
    validates before it parses.
    """
    output = _output(definition)
    fallback, retries = output["fallbackFormat"], output["maxRetries"]
    if definition.is_sound(fallback) and fallback.value == output["format"].value:
        yield Problem(fallback, '"fallbackFormat" is the same as "format"', "remove it, or name another format")
    if output["retryOnValidationFailure"].value is False and definition.is_sound(retries) and retries.number:
        yield Problem(
            retries, '"maxRetries" has no effect while "retryOnValidationFailure" is false', "remove one of the two"
        )
    first: dict[object, Node] = {}
    for step in filter(definition.is_sound, output["transformPipeline"].items()):
        if step.value in first:
            yield Problem(step, f"the step {step.shown} is repeated", "remove the repeat")
        elif step.value == "parse_json" and "validate" in first:
            yield Problem(first["validate"], '"validate" comes before "parse_json"', "parse first, then validate")
        first.setdefault(step.value, step)
