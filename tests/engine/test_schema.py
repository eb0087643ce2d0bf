"""From schema failures to problems."""

import importlib
import sys

import pytest

from deflint.api import TOML, Schema, Yaml
from deflint.base.postponing import postponed
from deflint.model.nodes import place_of
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import (
    BOOLEAN,
    STRING,
    choice,
    integer,
    list_of,
    map_of,
    mapping,
    needs,
    number,
    owned,
    tagged,
    when,
)
from support import parse

YAML = Yaml("1.1", variables=r"\$\{\w+\}")
MODEL = mapping({"provider*": choice("openai", "azure_openai"), "temperature": number(0, 2)})


def problems(shape, text, coercion=None):
    """Each problem as (line, column, tag, message and help)."""
    document = parse(text, YAML)
    found = Schema(shape, coercion).check(document.root).problems
    return sorted((*document.lines.position(place_of(p.at).start), p.tag, f"{p.message}; {p.help}") for p in found)


def test_misspelt_required_key_is_one_problem():
    assert problems(mapping({"model*": MODEL}), "modle:\n  provider: openai\n") == [
        (1, 1, "unknown-key", 'unknown key "modle"; did you mean "model"?')
    ]


def test_misspelt_required_key_in_an_open_mapping_is_the_missing_key():
    for policy in ("near-miss", "report", "allow"):
        assert problems(mapping({"name*": STRING}, unknown=policy), "nmae: x\n") == [
            (1, 1, "missing-key", 'found "nmae" where the key "name" is required; did you mean "name"?')
        ]


def test_open_mapping_reports_only_near_misses():
    shape = mapping({"timeout": integer()}, unknown="near-miss")
    assert [found[:3] for found in problems(shape, "owner: me\ntimeuot: 3\n")] == [(2, 1, "misspelt-key")]


def test_key_at_the_wrong_level_says_where_it_belongs():
    assert problems(mapping({"model": MODEL}), "temperature: 1\n") == [
        (1, 1, "unknown-key", 'unknown key "temperature"; move it under "model"')
    ]


def test_wrong_choice_lists_the_values_and_guesses():
    assert problems(MODEL, "provider: OpenAI\n") == [
        (1, 11, "invalid-value", '"provider" must be "openai" or "azure_openai", not "OpenAI"; did you mean "openai"?')
    ]


def test_union_is_explained_by_its_tag_alone():
    shape = tagged(
        "type", {"a": mapping({"type": STRING, "x*": integer()}), "b": mapping({"type": STRING, "y*": STRING})}
    )
    assert [found[:3] for found in problems(shape, "type: a\nx: no\n")] == [(2, 4, "wrong-type")]
    assert [found[:3] for found in problems(shape, "type: c\nx: no\n")] == [(1, 7, "invalid-value")]
    assert [found[:3] for found in problems(shape, "x: 1\ntyep: a\n")] == [(2, 1, "missing-key")]


def test_condition_is_quiet_when_its_key_is_misspelt():
    shape = mapping(
        {"mode": STRING, "path": STRING},
        when("mode", {"const": "file"}, needs("path", STRING, "no path"), by_default=True),
    )
    assert [found[:3] for found in problems(shape, "mdoe: url\n")] == [(1, 1, "unknown-key")]
    assert [found[:3] for found in problems(shape, "mode: file\n")] == [(1, 1, "missing-key")]


def test_unknown_values_and_keys_are_never_faults():
    assert problems(MODEL, "provider: ${P}\ntemperature: ${T}\n") == []
    assert problems(MODEL, "${KEY}: openai\n") == []
    assert [found[:3] for found in problems(MODEL, "provider: openai\nextra: ${X}\n")] == [(2, 1, "unknown-key")]


def test_coerced_values_are_still_held_to_their_range():
    assert problems(MODEL, 'provider: openai\ntemperature: "0.5"\n', coerce) == []
    assert [found[:3] for found in problems(MODEL, 'provider: openai\ntemperature: "5"\n', coerce)] == [
        (2, 14, "invalid-value")
    ]
    assert [found[:3] for found in problems(mapping({"a": BOOLEAN | {"x-strict": True}}), 'a: "yes"', coerce)] == [
        (1, 4, "wrong-type")
    ]


@pytest.mark.parametrize("shape", [STRING, integer(), BOOLEAN, MODEL, list_of(STRING)])
def test_a_date_fits_no_type(shape):
    assert [found[:3] for found in problems(mapping({"a": shape}), "a: 2024-01-01\n")] == [(1, 4, "wrong-type")]


def test_keys_that_are_not_strings_or_look_like_indexes_keep_their_places():
    found = problems(map_of(STRING), '"8": 1\n"007": 2\nyes: x\n"a/b~": 3\n')
    assert [entry[:3] for entry in found] == [
        (1, 6, "wrong-type"),
        (2, 8, "wrong-type"),
        (3, 1, "wrong-type"),
        (4, 9, "wrong-type"),
    ]


def test_owned_constraint_goes_to_its_rule():
    shape = mapping({"n": owned(integer(1), "count", keywords=["minimum"])})
    assert [problems(shape, text)[0][2] for text in ("n: 0", "n: x")] == ["count", "wrong-type"]


def advice(shape, text, syntax=YAML):
    """The help and the fix of the first problem: none, unsafe or safe, and what it writes."""
    problem = Schema(shape, coerce).check(parse(text, syntax).root).problems[0]
    fix = problem.fix and ("safe " if problem.fix.safe else "unsafe ") + "".join(e.text for e in problem.fix.edits)
    return problem.help, fix


@pytest.mark.parametrize(
    ("key", "shape", "written", "help", "fix"),
    [
        ("llm_timeout", integer(1), "60s", "60, if it counts seconds", "unsafe 60"),
        ("llm_timeout", integer(1), "5m", "300, if it counts seconds", "unsafe 300"),
        ("llm_timeout", integer(1), "1h 30 min", "5400, if it counts seconds", "unsafe 5400"),
        ("timeout", number(), "500ms", "0.5, if it counts seconds", "unsafe 0.5"),
        ("timeout", integer() | {"x-unit": "milliseconds"}, "60s", "60000", "safe 60000"),
        ("timeout_ms", integer(), "1.5 seconds", "1500", "safe 1500"),
        ("timeout_ms", integer(), "1,500ms", "1500", "safe 1500"),
        ("maxExecutionTimeSec", integer(), "2m", "120", "safe 120"),
        ("delay_min", integer(), "60s", "60, if it counts seconds", "unsafe 60"),
        ("memory_mb", integer(), "256MB", "256", "safe 256"),
        ("memory_mb", integer(), "1GB", "1024", "unsafe 1024"),
        ("size", integer(), "2kB", "2048, if it counts bytes", "unsafe 2048"),
        ("top_p", number(0, 1), "90%", "0.9", "safe 0.9"),
        ("temperature", number(0, 2), "70 %", "0.7", "unsafe 0.7"),
        ("share", integer(0, 100), "70%", "70", "safe 70"),
        ("accept_percent", number(), "70%", "70", "unsafe 70"),
        ("max_tokens", integer(), "4,096", "4096", "safe 4096"),
        ("max_tokens", integer(), "1 000 000", "1000000", "safe 1000000"),
        ("max_tokens", integer(), "'4.096'", "4096", "unsafe 4096"),
        ("max_tokens", integer(), "1e3", "1000", "safe 1000"),
        ("max_tokens", integer(), "4k", "4000", "unsafe 4000"),
        ("max_tokens", integer(), "500 tokens", "500", "unsafe 500"),
        ("budget", number(), "1,500", "1500", "unsafe 1500"),
        ("budget", number(), "$2.50", "2.5", "unsafe 2.5"),
        ("temperature", number(0, 2), "0,7", "0.7", "safe 0.7"),
        ("temperature", number(0, 2), "1,5", "1.5", "unsafe 1.5"),
    ],
)
def test_amount_says_which_number_to_write(key, shape, written, help, fix):
    assert advice(mapping({key: shape}), f"{key}: {written}") == (f"write it as {help}", fix)


@pytest.mark.parametrize(
    ("key", "shape", "written"),
    [
        ("timeout", integer(), "500ms"),
        ("timeout", integer(1, 600), "1h"),
        ("timeout_ms", integer(), "5MB"),
        ("rate", number(), "0.001%"),
        ("count", integer(), "3-5"),
        ("count", integer(), "1 " * 30),
    ],
)
def test_amount_whose_number_would_not_do_has_no_fix(key, shape, written):
    assert advice(mapping({key: shape}), f"{key}: {written}") == (
        "write a plain number, with no unit or separator",
        None,
    )


TOOL = tagged("type", {"file": mapping({"type": STRING, "path": STRING})})
AGENT = mapping({"name": STRING, "model": MODEL, "tags": list_of(STRING), "tools": list_of(TOOL), "count": integer(1)})


@pytest.mark.parametrize(
    ("text", "help", "fix"),
    [
        ("cuont: many", '"count"? Then its value must be a whole number', None),
        ("cuont: 0", '"count"? Then its value must be at least 1', None),
        ("cuont:", '"count"? Then its value must be a whole number', None),
        ("modle: gpt-4o", '"model"? Then its value must be a mapping', None),
        ("tool: search", '"tools"? Then its value must be a list', None),
        ("tool: [search]", '"tools"? Then each of its items must be a mapping', None),
        ("model: {provder: acme}", '"provider"? Then its value must be "openai" or "azure_openai"', None),
        ("model: {provder: OpenAI}", '"provider"?', "safe provider"),
        ("Count: '3'", '"count"?', "safe count"),
        ("Count: ${N}", '"count"?', "safe count"),
        ("Tags: new", '"tags"?', "safe tags"),
        ("Model: {temperature: 9}", '"model"?', "safe model"),
    ],
)
def test_rename_is_offered_only_where_the_value_can_fit(text, help, fix):
    assert advice(AGENT, text) == (f"did you mean {help}", fix)


def test_rename_follows_references_where_it_can():
    shape = mapping({"count": {"$ref": "#/$defs/n"}, "limit": {"$ref": "#/properties/count"}}) | {
        "$defs": {"n": integer()}
    }
    assert [advice(shape, text)[1] for text in ("cuont: many", "Limit: 1")] == [None, "safe limit"]


@pytest.mark.parametrize(
    ("text", "help"),
    [
        ("model:\n    provider: openai\ntemperature: 1\n", 'move it under "model", to column 5'),
        ("model: {provider: openai}\ntemperature: 1\n", 'move it under "model"'),
        ("model:\n  provider: openai\n  count: 1\n", 'move it out of "model", to column 1'),
        ("tools:\n- type: file\npath: a\n", 'move it into the last item of "tools", to column 3'),
        ("tools:\n- type: file\n  count: 1\n", 'move it out of "tools", to column 1'),
        (
            "count: 2\nmodel:\n  provider: openai\n  count: 1\n",
            "remove it, or use one of: temperature (already set: provider)",
        ),
    ],
)
def test_key_that_is_a_level_off_is_given_its_column(text, help):
    assert advice(AGENT, text) == (help, None)


def test_columns_are_named_only_where_they_matter():
    assert advice(AGENT, '[model]\nprovider = "openai"\ncount = 1\n', TOML) == ('move it out of "model"', None)


def test_the_stand_in_for_email_gives_way_to_the_real_module(monkeypatch):
    monkeypatch.delitem(sys.modules, "email.utils", raising=False)
    monkeypatch.setattr("_thread._count", lambda: 0)
    with postponed("email.utils", parsedate_to_datetime=str):
        stand_in = importlib.import_module("email.utils")
        assert not hasattr(stand_in, "__file__")
        assert stand_in.parseaddr("A <a@example.invalid>") == ("A", "a@example.invalid")
    assert sys.modules["email.utils"].parsedate_to_datetime("1 Jan 2026 00:00").year == 2026
