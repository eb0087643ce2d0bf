"""From schema failures to problems."""

import pytest

from deflint.api import Schema, Yaml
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
