"""Plain words, and a fix where there is one, for a value that fails a schema keyword."""

from __future__ import annotations

import json
import re

from deflint.base.suggest import suggest
from deflint.base.values import counted, describe, join_words, quote, quote_all
from deflint.model.edits import add_quotes, replace_value, wrap_value
from deflint.model.problems import Fix, Problem
from deflint.schema.failures import Failure, allowed_values

_TYPE_NAMES = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_BOUNDS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
}
_UNITS = {"Length": "character", "Items": "item", "Properties": "key"}
_OTHERS = {
    "uniqueItems": "must not repeat an item",
    "contains": "lacks an item that it must contain",
    "oneOf": "must fit exactly one of the allowed forms",
    "anyOf": "fits none of the allowed forms",
    "not": "has a value that is ruled out",
}


def value_problem(failure: Failure) -> Problem:
    node, keyword = failure.node, failure.keyword
    if keyword == "type":
        return _wrong_type(failure)
    if keyword in ("enum", "const"):
        return _wrong_choice(failure)
    if keyword == "falseSchema":
        return Problem(node.key_place, f"{node.label} is not allowed here", "remove it", tag="unknown-key")
    return Problem(
        node,
        f"{node.label} {requirement(failure)}{_found(failure)}",
        failure.annotation("x-help") or "",
        tag="invalid-value",
    )


def requirement(failure: Failure) -> str:
    """What a value fails to be, as "must be ..."."""
    if failure.keyword == "type":
        return f"must be {join_words(_type_names(failure.types))}"
    if failure.keyword in ("enum", "const") and not failure.annotation("x-message"):
        return f"must be {quote_all(_choices(failure))}"
    return failure.annotation("x-message") or _expectation(failure)


def _type_names(types: list[str]) -> list[str]:
    return [_TYPE_NAMES[name] for name in types if name != "null"] or ["null"]


def _choices(failure: Failure) -> list[object]:
    return [option for option in allowed_values(failure) if option is not None] or [None]


def _expectation(failure: Failure) -> str:
    keyword, details, subschema = failure.keyword, failure.details, failure.subschema
    if keyword in ("minimum", "maximum") and {"minimum", "maximum"} <= subschema.keys():
        return f"must be from {subschema['minimum']} to {subschema['maximum']}"
    if keyword in _BOUNDS:
        return f"must be {_BOUNDS[keyword]} {details['limit']}"
    if keyword[3:] in _UNITS:
        limit, is_least = details["limit"], keyword.startswith("min")
        if is_least and limit == 1:
            return "must not be empty"
        return f"must have at {'least' if is_least else 'most'} {counted(limit, _UNITS[keyword[3:]])}"
    if keyword == "pattern":
        return f"must match {details['pattern']}"
    if keyword == "multipleOf":
        return f"must be a multiple of {details['multiple_of']}"
    if keyword == "format":
        return f"must be a valid {details['format']}"
    return _OTHERS.get(keyword, f"does not satisfy {quote(keyword)}")


def _found(failure: Failure) -> str:
    node, value = failure.node, failure.node.value
    if failure.keyword[3:] in _UNITS:
        return f", not {len(value)}" if isinstance(value, str | list | dict) and value else ""
    is_blank = isinstance(value, str) and not value.strip()
    is_worth_showing = failure.keyword != "not" and not (is_blank or node.is_mapping or node.is_list)
    return f", not {node.shown}" if is_worth_showing else ""


def _wrong_choice(failure: Failure) -> Problem:
    node, options, expectation = failure.node, _choices(failure), requirement(failure)
    hint = failure.subschema.get("x-hints", {}).get(node.text)
    # A bare word such as `off` or `null` may have been meant as the string that it spells.
    written = node.text if node.text is not None or node.is_mapping or node.is_list else node.place.text
    guess = None if hint else suggest(written, options, failure.subschema.get("x-aliases"))
    help, fix = hint or failure.annotation("x-help") or "", None
    if node.text is None and written in options:
        help, fix = f"put it in quotes: {quote(written)}", add_quotes(node)
    elif guess:
        help, fix = f"did you mean {quote(guess.word)}?", replace_value(node, guess.word, safe=guess.certain)
    meant = guess.word if guess else None
    return Problem(node, f"{node.label} {expectation}, not {node.shown}", help, fix, tag="invalid-value", meant=meant)


def _wrong_type(failure: Failure) -> Problem:
    node, expectation = failure.node, requirement(failure)
    found = describe(node.value)
    if node.is_secret and found.startswith("the "):
        found = f"a {found.split()[1]}"
    message = f"{node.label} {expectation}, not {found}"
    if node.value is None and (spot := node.spot) and spot.start == spot.end:
        message = f"{node.label} {expectation}, but it is left empty"
    if node.value is None and not node.path:
        message = f"the file holds nothing, but it {expectation}"
    help, fix = _type_repair(failure)
    own_help = failure.subschema.get("x-help")
    if isinstance(own_help, dict) and "type" in own_help and node.value is not None:
        help, fix = own_help["type"], None
    return Problem(node, message, help, fix, tag="wrong-type")


def _type_repair(failure: Failure) -> tuple[str, Fix | None]:
    node, types = failure.node, failure.types
    value, spot = node.value, node.spot
    if value is None:
        return ("give it a value, or remove it", None) if node.path else ("", None)
    if "string" in types and isinstance(value, bool) and node.file.suffix == ".py":  # Only YAML takes words for these.
        return "give the text that it stands for, or remove it", None
    if "string" in types and spot and spot.style == "plain":
        return "put it in quotes" + ("" if node.is_secret else f": {quote(node.place.text)}"), add_quotes(node)
    is_braced_word = isinstance(value, dict) and list(value.values()) == [None] and spot and spot.style == "flow"
    if "string" in types and is_braced_word:
        return "put it in quotes, or the braces are read as a mapping", add_quotes(node)
    if isinstance(value, str) and (meant := _unquoted(value, types)) is not None:
        return f"write it as {quote(meant)}", replace_value(node, meant, safe=True)
    if isinstance(value, str) and ("number" in types or "integer" in types) and not node.is_secret:
        from deflint.schema.quantities import quantity

        if amount := quantity(value, str(node.key), failure.subschema, is_whole="number" not in types):
            help = f"write it as {amount.number}{amount.proviso}"
            return help, replace_value(node, amount.number, safe=amount.is_certain)
        if "array" not in types and re.match(r"\W?\d", value):
            return "write a plain number, with no unit or separator", None
    if "array" in types and isinstance(value, str):
        is_one_word = re.fullmatch(r"[\w./@-]+", value) is not None
        fix = wrap_value(node, "[", "]", title="Make it a list", safe=True) if is_one_word else None
        return "write it as a list" + (f": [{node.shown}]" if is_one_word else ""), fix
    return "", None


def _unquoted(text: str, types: list[str]) -> object:
    """The number or boolean that a string spells, if one is wanted."""
    if "boolean" in types and text.lower() in ("true", "false"):
        return text.lower() == "true"
    fraction = r"(\.[0-9]{1,12})?" if "number" in types else ""
    is_wanted = "number" in types or "integer" in types
    return json.loads(text) if is_wanted and re.fullmatch(rf"-?(0|[1-9][0-9]{{0,14}}){fraction}", text) else None
