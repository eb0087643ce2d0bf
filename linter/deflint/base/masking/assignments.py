"""The values that follow a secret's name in a text, in any syntax and whether or not it parses."""

from __future__ import annotations

import re

from deflint.base.masking.extents import Extents, Reading
from deflint.base.masking.literals import Spans, in_entries, in_scalar
from deflint.base.masking.names import HINTS, holds_secrets, is_certain, is_distinctive, is_opaque, secret_name

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_SEPARATOR = r"(?:\\?[\"']|\*\*)?\]?[ \t]*+(?::[ \t]*+(?:str|string)[ \t]*+=|=(?!=)|:(?:\*\* )?)[ \t]*+"
_AFTER_A_FLAG = r"[\"']?(?:[ \t]*+,\s*+|\s++-[ \t]++|[ \t]++)(?![\"']?--)(?=\S)"
_PAIRED_VALUE = r"[\"']?[\s,]++[\"']?value[\"']?[ \t]*+[:=][ \t]*+"
_SECOND_ARGUMENT = r"[\"'],\s*+(?=[\"'])"
_ONE_VARIABLE = (
    r"(?:\.(?:get|setdefault|pop))?[(\[]\s*+[\"'][^\"'\n]*+[\"']\s*+(?:,|[)\]] *+(?:=(?!=)|or\b|\?\?|\|\|))\s*+"
    r"|\.[\w-]++ *+(?:=(?!=)|\?\?|\|\|) *+"
)
_MODEL_NAME = (
    r"(?:default ?= ?)?(?:[\"'](?:[a-z\d]{1,12}+[-./:_]){0,9}+[a-z\d]{1,12}+[\"']"
    r"|(?:[A-Z\d]{1,12}+_){0,3}MODEL(?:_NAME|_ID)?\b|os\.(?:getenv|environ\.get)\()"
)
"""Short words, which findings and the inventory have to name; a constant for them; or a variable, judged in turn."""
_ONE_WORD = r"[\"']?[\w$][^\s=:(]*+(?![=(]|:(?!//)[^\r\n])"
_ANCHOR_OR_CONSTANT = r"&([\w-]++)[ \t]*+|(?<![\w.])(\w++)[ \t]*+(?::[ \t]*+\w++[ \t]*+)?=[ \t]*+(?=[\"'`{(\[])"


def assigned_values(text: str, reading: Reading) -> Spans:
    # Each character keeps its offset, which `str.lower` does not promise.
    lowered = text.encode("ascii", "replace").lower().decode()
    values, spans = Extents(text, reading), []
    for hint in re.finditer(HINTS + "|value" if reading is Reading.BROKEN else HINTS, lowered):
        if hint.start() >= values.reached:
            spans += _after_word_at(hint.start(), values)
    settings = (*values.settings, *sources_of(text, values.settings))
    spans += ((start, end) for start, end in settings if is_distinctive(text[start:end]))
    return spans if reading is Reading.PARSED else spans + sources_of(text, spans)


def sources_of(text: str, spans: Spans) -> Spans:
    """Where a secret value is an alias or a constant: the value that it stands for."""
    names = {name[1] for start, end in spans if (name := re.compile(r"\*?([\w-]+)").match(text, start, end))}
    values, found = Extents(text, Reading.UNPARSED), []
    for source in re.finditer(_ANCHOR_OR_CONSTANT, text) if names else ():
        if source[source.lastindex or 0] in names and source.start() >= values.reached:
            found += values.value(source.start(), source.end())
    return found


def _after_word_at(position: int, values: Extents) -> Spans:
    before = values.line_before(position)
    lead = before.rstrip(_NAME_CHARACTERS)
    start = position - len(before) + len(lead)
    end = values.reached = values.end_of(r"[\w-]++", position)
    name = values.text[start:end]
    if lead.endswith(("$", "${")) and not values.text.startswith((":-", ":="), end):
        return []
    if holds_secrets(name) and not name.istitle():  # "Headers:" is prose.
        return _after_variables(start, end, lead, values)
    # In a broken text, nothing tells which name a `value` goes with.
    return _after_secret_name(start, end, lead, values) if secret_name(name) or name == "value" else []


def _after_secret_name(start: int, end: int, lead: str, values: Extents) -> Spans:
    text, is_broken = values.text, values.reading is Reading.BROKEN
    name = text[start:end]
    hides_all = is_certain(name)
    if hides_all and (table := _table(end, lead, values)):
        return table
    value = values.end_of(_SEPARATOR, end)
    if value and lead.endswith(("?", "&")) and "://" in lead:
        values.reached = values.end_of(r"[^\s&\"']*+", value)
        return in_scalar(text, value, values.reached) if hides_all or is_opaque(text[value : values.reached]) else []
    if not value and name.startswith("-") and (value := values.end_of(_AFTER_A_FLAG, end)):
        return values.argument(value) if hides_all else values.opaque_word(value)
    value = value or values.end_of(_SECOND_ARGUMENT if lead[-2:-1] == "(" else _PAIRED_VALUE, end)
    if hides_all and (value or is_broken):
        return values.value(start, value or values.end_of(r"[\"']?[ \t]*+", end))
    if value or is_broken or (hides_all and text.startswith(" ", end)):
        return values.opaque_word(value or end, is_prose=not value and name.isalpha())
    return []


def _after_variables(start: int, end: int, lead: str, values: Extents) -> Spans:
    """What follows `env` or `headers`."""
    if value := values.end_of(_ONE_VARIABLE, end):
        if values.reading is Reading.CODE and not any(map(secret_name, re.findall(r"\w+", values.text[end:value]))):
            values.settings += values.value(start, value)
            return []
        names = re.findall(r"\w++", f"{lead} {values.text[end:value]}")
        is_model = any(re.search("(?i)model|llm", name) for name in names) and not any(map(secret_name, names))
        return [] if is_model and values.match(_MODEL_NAME, value) else values.value(start, value)
    if values.text.startswith("-", start) and (value := values.end_of(f"=|{_AFTER_A_FLAG}", end)):
        return [span for a, b in values.argument(value) for span in in_entries(values.text, a, b, are_variables=True)]
    if values.text[start:end] == "ENV" and (
        value := values.end_of(r" \w++=| [A-Z\d_]++ ", end)
    ):  # A Dockerfile's line.
        return values.argument(value)
    if value := values.end_of(rf"{_SEPARATOR}|\.update(?=\()|[\"'] ?(?=\{{)", end):
        return [] if values.match(_ONE_WORD, value) else values.value(start, value, holds_variables=True)
    return _table(end, lead, values)


def _table(end: int, lead: str, values: Extents) -> Spans:
    """The entries below a TOML header that ends in the name."""
    is_header = values.text.startswith("]", end) and re.fullmatch(r"[ \t]*\[[\w.\[\"-]*", lead)
    if not is_header or values.reading is Reading.PARSED:
        return []
    values.reached = values.end_of(r"(?:[^\n]++|\n(?![ \t]*+\[))*+", end)
    return in_entries(values.text, end, values.reached, are_variables=True)
