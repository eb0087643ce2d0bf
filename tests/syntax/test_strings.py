"""Positions inside strings, in every syntax and quoting style."""

import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import TOML, Json, Yaml
from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.workspace import Workspace
from support import REPOSITORY

YAML = Yaml("1.1")
each_line_end = pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])


def value_in(text, syntax):
    path = str(REPOSITORY / "unsaved")
    project = Workspace(str(REPOSITORY), Overlay(Disk(), {path: text.encode()}), SettingsFinder(Options()))
    return project.file(path).read(syntax).root["k"]


def shown(node, part):
    start = node.text.index(part)
    place = node.within(start, start + len(part))
    return (*place.document.lines.position(place.start), place.text)


@each_line_end
@pytest.mark.parametrize(
    ("syntax", "text", "line", "column"),
    [
        (TOML, 'k = "é😀 HERE"', 1, 9),
        (TOML, 'k = "a\\n\\"\\u00e9\\U0001F600\\u0020\\\\n HERE"', 1, 37),
        (TOML, "k = 'a\\n \"HERE'", 1, 11),
        (TOML, 'k = """\none\\n\\ntwo \\\n\n    three HERE\n"""', 4, 11),
        (TOML, 'k = """"quoted" HERE"""""', 1, 17),
        (TOML, "k = '''\n\n  é \\\n  HERE'''", 4, 3),
        (TOML, "k = ''''a' # HERE\n'''", 1, 14),
        (YAML, "k: é😀 HERE", 1, 7),
        (YAML, "k: one\n  two\n\n  three HERE # comment\n", 4, 9),
        (YAML, "k: 'it''s\n  ''HERE'''\n", 2, 5),
        (YAML, 'k: "a\\tb\\x41\\_\\N\\e \\\n  \\ c\n\n  HERE"\n', 4, 3),
        (YAML, "k: |\n\n  one\n    # two HERE\n", 4, 11),
        (YAML, "k: |2+ # comment\n    one\n  HERE\n\n\nz: 1\n", 3, 3),
        (YAML, "k: >-\n  one\n  two\n\n    more\n  é HERE\n# comment\n", 6, 5),
        (YAML, "k: &anchor !!str |\n  HERE\n", 2, 3),
        (YAML, "k: !!str\n  'a HERE'\n", 2, 6),
        (YAML, "{k: a HERE, z: 1}", 1, 7),
        (Json(), '{\n"k": "\\ud83d\\ude00\\n\\/ HERE"}', 2, 24),
    ],
)
def test_a_word_is_found_where_it_is_written(syntax, text, line, column, newline):
    assert shown(value_in(text.replace("\n", newline), syntax), "HERE") == (line, column, "HERE")


def test_an_escape_is_covered_whole():
    assert shown(value_in('k = "a\\u007b\\u007bx b"', TOML), "{{x") == (1, 7, "\\u007b\\u007bx")


def test_white_space_around_a_part_is_trimmed():
    assert shown(value_in("k: |\n  one\n  two\n  three\n", YAML), "\ntwo\n") == (3, 3, "two")


def test_past_the_end_is_the_last_character():
    assert value_in("k = 'ab  '", TOML).within(9, 12).text == "b"


@pytest.mark.parametrize("text", ["a: &a some text\nk: *a\n", "k: '   '\n"], ids=["alias", "blank"])
def test_what_cannot_be_traced_is_the_whole_value(text):
    node = value_in(text, YAML)
    assert node.within(1, 2) == node.place


WORDS = st.lists(st.sampled_from([*" \n\t'\"\\#:-é😀\xa0{", "\n\n", "  ", "W", "W"]), min_size=1, max_size=30).map(
    lambda pieces: "".join(f"w{index}x" if piece == "W" else piece for index, piece in enumerate(pieces))
)


def assert_words_are_traced(node, value):
    assert node.text == value
    for word in re.finditer(r"w\d+x", value):
        assert node.within(*word.span()).text == word[0]


@each_line_end
@given(WORDS, st.sampled_from([None, "'", '"', "|", ">"]), st.booleans(), st.sampled_from([12, 80]))
def test_every_word_of_a_yaml_string_lies_on_its_text(newline, value, style, unicode, width):
    text = yaml.safe_dump({"k": value}, default_style=style, allow_unicode=unicode, width=width)
    assert_words_are_traced(value_in(text.replace("\n", newline), YAML), value)


@each_line_end
@given(WORDS)
def test_every_word_of_a_toml_string_lies_on_its_text(newline, value):
    basic = json.dumps(value, ensure_ascii=False)
    long = value.replace("\\", "\\\\").replace('"', '\\"')
    forms = [basic, f'"""\n{long}"""', '"""\n' + re.sub(r"(?=w\d)", "\\\\\n   ", long) + '"""']
    forms += [f"'''\n{value}'''"] * ("'''" not in value) + [f"'{value}'"] * (not {"'", "\n"} & set(value))
    for form in forms:
        assert_words_are_traced(value_in(f"# é\nk = {form}\n".replace("\n", newline), TOML), value)


@given(WORDS, st.booleans())
def test_every_word_of_a_json_string_lies_on_its_text(value, is_ascii):
    assert_words_are_traced(value_in(json.dumps({"k": value}, ensure_ascii=is_ascii), Json()), value)
