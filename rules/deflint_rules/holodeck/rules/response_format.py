"""The JSON Schema in `response_format`, inline or in a file."""

from __future__ import annotations

import datetime
from collections.abc import Collection, Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Node, Problem, add_quotes, describe, near_miss, quote, remove, rule
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.json_schema import KEYWORDS, python_schema_faults
from deflint_rules.holodeck.analysis.provider_limits import exceeded_limits
from deflint_rules.holodeck.data.editions import CONTRACT, RUNTIME, SCHEMA_KEYWORDS
from deflint_rules.holodeck.definitions.agents import Agent, RuntimeAgent
from deflint_rules.holodeck.rules.examples import agent

_ANNOTATIONS = ("$schema", "$id", "$comment", "title", "examples")
_OTHER_SOURCES_OF_PROPERTIES = ("$ref", "allOf", "anyOf", "oneOf", "patternProperties", "if")
_ABOUT_THE_SAME_OBJECT = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")


def _reply(answer: str, rest: str = "") -> dict[str, str]:
    return dict(agent(f"response_format:\n  type: object\n  properties:\n    answer: {answer}\n{rest}"))


@rule(
    "holodeck/response-format-keyword",
    ERROR,
    on=Agent,
    bad=_reply("{type: string, maxLength: 80}"),
    good=_reply("{type: string}"),
    error_type="unknown_schema_keyword",
    fixable=True,
)
def response_format_keyword(agent: Agent) -> Iterator[Problem]:
    """A `response_format` uses a JSON Schema keyword outside HoloDeck's list.

    Contract 1.0 allows `type`, `properties`, `required` and `additionalProperties`. 0.7 adds `items`, `enum`,
    `default`, `description`, `minimum` and `maximum`, and there pure annotations such as `title` give only a
    warning. HoloDeck 0.7 publishes this list but no longer enforces it: to use another keyword, list it in
    `allow-keywords` under `[holodeck]` in the settings.
    """
    allowed = agent.keywords
    for schema, _ in agent.subschemas:
        assert isinstance(schema.value, dict)
        for keyword in schema.value:
            if keyword not in allowed and isinstance(keyword, str | int | float | None):
                yield _keyword_problem(agent, schema[keyword], [word for word in allowed if word not in schema])


def _keyword_problem(agent: Agent, entry: Node, absent: Collection[str]) -> Problem:
    keyword, place = entry.key, entry.key_place
    if keyword not in KEYWORDS and (guess := near_miss(keyword, absent)):
        problem = Problem(place, f"{quote(keyword)} is not a JSON Schema keyword")
        return did_you_mean(problem, guess, is_built_in=True)
    message = f"the keyword {quote(keyword)} is not allowed in a response format"
    if keyword in ("json_schema", "schema") and entry.is_mapping:
        return Problem(place, message, "write the JSON Schema itself here, without a provider's wrapper")
    if keyword not in KEYWORDS and "type" in entry:
        return Problem(place, message, 'if it is a field of the reply, move it under "properties"')
    help = f"remove it, or set allow-keywords = [{quote(keyword)}] under [holodeck]"
    if agent.edition == CONTRACT and keyword in SCHEMA_KEYWORDS[RUNTIME]:
        help = f"it is allowed only in HoloDeck 0.7; {help}"
    is_harmless = agent.edition == RUNTIME and keyword in _ANNOTATIONS
    # Removing a container would take a part of the reply's structure with it.
    fix = (
        remove(entry, safe=False)
        if is_harmless or not (entry.is_mapping or entry.is_list or keyword == "$ref")
        else None
    )
    return Problem(place, message, help, fix, level=WARNING if is_harmless else None)


@rule(
    "holodeck/response-format-schema",
    ERROR,
    on=Agent,
    bad=_reply("{type: float}"),
    good=_reply("{type: number}"),
    error_type="invalid_json_schema",
    fixable=True,
)
def response_format_schema(agent: Agent) -> Iterator[Problem]:
    """A `response_format` is not a valid JSON Schema.

    HoloDeck 0.7 loads it, and then fails on the first reply. Contract 1.0 is narrower than JSON Schema:
    `type` is one name, `additionalProperties` is a boolean, and each property is a mapping.
    """
    schema = agent.response_schema
    if schema is None or schema.is_unknown:
        return
    if not schema.is_mapping:
        yield Problem(
            schema, f"a schema file must hold a mapping, not {describe(schema.value)}", 'start with {"type": "object"}'
        )
        return
    faults = python_schema_faults(schema, agent.keywords.__contains__)
    yield from faults
    if agent.edition == CONTRACT:
        reported = [fault.at.path for fault in faults]
        for problem in _beyond_the_contract(agent):
            if not any(path[: len(problem.at.path)] == problem.at.path for path in reported):
                yield problem


def _beyond_the_contract(agent: Agent) -> Iterator[Problem]:
    later = "this form is allowed only in HoloDeck 0.7"
    for schema, holder in agent.subschemas:
        if holder == "additionalProperties":
            yield Problem(schema, '"additionalProperties" must be true or false, not a mapping', later)
        if schema["type"].is_list:
            yield Problem(schema["type"], '"type" must be one name, not a list', later)
        for entry in schema["properties"].entries():
            if isinstance(entry.value, bool):
                yield Problem(entry, f"{entry.label} must be a mapping", "write a schema, such as {type: string}")


@rule(
    "holodeck/response-format-required",
    ERROR,
    on=Agent,
    bad=_reply("{type: string}", "  required: [anwser]\n"),
    good=_reply("{type: string}", "  required: [answer]\n"),
    error_type="invalid_json_schema",
    fixable=True,
)
def response_format_required(agent: Agent) -> Iterator[Problem]:
    """`required` names something that is not among the `properties` beside it.

    The contract forbids this. With `additionalProperties: false`, no reply can satisfy the schema.
    """
    for schema, holder in agent.subschemas:
        if "required" not in schema or not _lists_all_properties(schema, holder):
            continue
        properties = schema["properties"].entries()
        # A key such as `on` is a boolean in YAML 1.1. That is another rule's finding.
        names = [entry.key if isinstance(entry.key, str) else entry.key_place.text for entry in properties]
        required = schema["required"].items()
        known, asked = set(names), {item.text for item in required}
        optional = [name for name in names if name not in asked]
        for item in required:
            if item.text is not None and item.text not in known:
                message, help = (
                    f"{item.shown} is required, but it is not a property",
                    'add it under "properties", or remove it here',
                )
                yield unknown_name(Problem(item, message, help), optional)


def _lists_all_properties(schema: Node, holder: str) -> bool:
    if holder in _ABOUT_THE_SAME_OBJECT or any(keyword in schema for keyword in _OTHER_SOURCES_OF_PROPERTIES):
        return False
    if "properties" in schema:
        return schema["properties"].is_mapping and schema["properties"].is_complete
    return schema.is_complete and all(entry.key in KEYWORDS for entry in schema.entries())


@rule(
    "holodeck/unquoted-word",
    WARNING,
    on=RuntimeAgent,
    bad=_reply("{type: string, enum: [yes, maybe]}"),
    good=_reply('{type: string, enum: ["yes", maybe]}'),
    fixable=True,
)
def unquoted_word(agent: RuntimeAgent) -> Iterator[Problem]:
    """A property name or an enum value in a response format is read as a boolean or a date.

    HoloDeck reads YAML 1.1, where a bare `yes`, `no`, `on` or `off` is a boolean. The model is then asked
    for `true`, not for the word.
    """
    for schema, _ in agent.subschemas:
        for entry in schema["properties"].entries() if "properties" in schema else ():
            if isinstance(entry.key, bool) and (place := entry.key_place).text.lower() not in ("true", "false"):
                fix = Fix("Add quotes", [Edit(place, quote(place.text))], safe=True)
                yield Problem(place, f"this name is read as {describe(entry.key)}", f"write {quote(place.text)}", fix)
        for item in schema["enum"].items() if "enum" in schema and schema["type"].text != "boolean" else ():
            if isinstance(item.value, bool | datetime.date):
                written = item.place.text
                if written.lower() not in ("true", "false") or schema["type"].text == "string":
                    fix_or_none = add_quotes(item) if item.file.suffix != ".json" else None
                    yield Problem(
                        item, f"this value is read as {describe(item.value)}", f"write {quote(written)}", fix_or_none
                    )


_STRICT = "  required: [answer]\n  additionalProperties: false\n"


@rule(
    "holodeck/response-format-limits",
    WARNING,
    on=RuntimeAgent,
    bad=_reply("{type: object, properties: {text: {type: string}}, required: [text]}", _STRICT),
    good=_reply(
        "{type: object, properties: {text: {type: string}}, required: [text], additionalProperties: false}", _STRICT
    ),
    error_type="invalid_json_schema",
)
def response_format_limits(agent: RuntimeAgent) -> Iterator[Problem]:
    """A `response_format` exceeds what the agent's provider accepts.

    HoloDeck asks OpenAI and Azure for strict mode when the top level has `additionalProperties: false` and
    requires every property. Strict mode wants the same of every nested object, and limits keywords and
    sizes. `oneOf` is refused in any mode. Providers change these limits, so this is a warning. No limits
    are known to apply on the Claude backend.
    """
    if agent.uses_openai_backend and agent.response_schema:
        yield from exceeded_limits(agent.subschemas, agent.keywords, is_azure=agent.provider == "azure_openai")
