import io
import math
import warnings

import pytest
import ruamel.yaml
import yaml
from hypothesis import assume, given
from hypothesis import strategies as st

from deflint.api import Unknown, Yaml
from support import flattened, parse

OLD, NEW = Yaml("1.1"), Yaml("1.2")
PASTING = Yaml("1.1", variables=r"\$\{\w+\}")

FRAGMENTS = [
    *("a", "b", "key", "yes", "No", "on", "~", "null", "010", "0o10", "0x1F", "1_000", "1:30", "1e3", "1.0e+3", ".5"),
    *("-1", "+.inf", ".nan", "2024-10-21", "2024-13-45", "é😀", "http://x", "a?b", "=", "<<", "'q''q'", '"e\\n"'),
    *(
        ": ",
        ": ",
        ": ",
        ":",
        "- ",
        "-",
        "? ",
        ", ",
        ",",
        "[",
        "]",
        "{",
        "}",
        " ",
        "  ",
        "\n",
        "\n",
        "\n  ",
        "\n    ",
        "\r\n",
    ),
    *(
        "&x ",
        "*x",
        "&y ",
        "*y",
        "!!str ",
        "!!int ",
        "!t ",
        "| ",
        "|\n ",
        ">-\n  ",
        " #c",
        "#",
        "---\n",
        "...\n",
        "\t",
        "%",
        "@",
    ),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
words = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cf", "Zl", "Zp"), include_characters="\n"), max_size=12)
scalars = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), words, st.sampled_from(FRAGMENTS[:20])
)
trees = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4), max_leaves=12
)
dump_styles = st.fixed_dictionaries(
    {
        "default_flow_style": st.booleans(),
        "default_style": st.sampled_from([None, None, '"', "'", "|", ">"]),
        "allow_unicode": st.booleans(),
        "line_break": st.sampled_from(["\n", "\r\n"]),
        "width": st.sampled_from([10, 80]),
    }
)
FAILS = object()


def comparable(value):
    if isinstance(value, dict):
        return {comparable(key): comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return "nan" if isinstance(value, float) and math.isnan(value) else (type(value), value)


def ours(text, syntax):
    document = parse(text, syntax)
    return FAILS if document.failed else comparable(document.data)


def theirs(load, text):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return comparable(load(text))
    except Exception:  # Whatever it raises, the file does not load.
        return FAILS


def ruamel_load(text):
    return ruamel.yaml.YAML(typ="safe", pure=True).load(text)


@given(texts)
def test_version_1_1_agrees_with_pyyaml_on_any_text(text):
    assert ours(text, OLD) == theirs(yaml.safe_load, text)


@given(trees, dump_styles)
def test_version_1_1_agrees_with_pyyaml_on_what_it_writes(tree, style):
    text = yaml.safe_dump(tree, sort_keys=False, **style)
    assert ours(text, OLD) == theirs(yaml.safe_load, text) != FAILS


@given(trees, st.booleans())
def test_version_1_2_agrees_with_ruamel_on_what_it_writes(tree, is_flow):
    writer, stream = ruamel.yaml.YAML(typ="safe", pure=True), io.StringIO()
    writer.default_flow_style = is_flow
    writer.dump(tree, stream)
    expected = theirs(ruamel_load, stream.getvalue())
    assume(expected is not FAILS)
    assert ours(stream.getvalue(), NEW) == expected


# ruamel.yaml keeps some 1.1 types that the 1.2 core schema dropped, and takes collections as keys.
CORE_FRAGMENTS = [f for f in FRAGMENTS if f not in ("1_000", "2024-10-21", "2024-13-45", "=", "<<", "? ", "!!int ")]


@given(st.lists(st.sampled_from(CORE_FRAGMENTS), max_size=14).map("".join))
def test_version_1_2_takes_what_ruamel_takes(text):
    expected, document = theirs(ruamel_load, text), parse(text, NEW)
    assume(expected is not FAILS and not any("cannot be a key" in problem.message for problem in document.problems))
    assert ours(text, NEW) == expected


@given(trees, dump_styles)
def test_every_span_lies_on_the_text_it_names(tree, style):
    document = parse(yaml.safe_dump({"root": tree}, sort_keys=False, **style), OLD)
    for node in document.root.walk():
        spot = node.spot
        if spot.key and "\n" not in (key := document.text[slice(*spot.key)]) and key[0] not in "|>":
            assert yaml.safe_load(f"- {key}") == [node.key]
        written = document.text[spot.start : spot.end]
        if node.text is not None and spot.style != "block":
            assert yaml.safe_load(f"- {written}") == [node.value]
        elif spot.style == "flow":
            assert yaml.safe_load(written) == node.value


@given(st.lists(texts | trees.map(yaml.safe_dump), min_size=1, max_size=3), st.sampled_from([OLD, NEW, PASTING]))
def test_layout_by_section_equals_that_of_the_whole_text(values, syntax):
    indented = (value.replace("%", "${X}").removesuffix("...\n").replace("\n", "\n  ") for value in values)
    document = parse("".join(f"key{number}:\n  {value}\n" for number, value in enumerate(indented)), syntax)
    assume(not document.failed)
    assert flattened(document.layout) == flattened(syntax.layout_of(document, document.text))


@given(texts, st.sampled_from([OLD, NEW, PASTING]))
def test_any_text_has_places_and_comments(text, syntax):
    document = parse(text.replace("%", "${X}"), syntax)
    places = [problem.at for problem in document.problems]
    places += [place for node in document.root.walk() for place in (node.place, node.key_place)]
    assert all(0 <= place.start <= place.end <= len(document.text) for place in places)
    assert all(document.text[start] == "#" for start, _ in document.comments())


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("a: b: c\n", (1, 5), "colon"),
        ("a:\n\tb: 1\n", (2, 1), "tab"),
        ('a: "open\nb: 1\n', (1, 4), "never closed"),
        ("a: [1, 2\nb: 1\n", (1, 4), "bracket"),
        ("a: 1\nb\nc: 1\n", (2, 1), "no colon"),
        ("a: 1\n---\n", (2, 1), "more than one document"),
        ("a: !env X\n", (1, 4), '"!env"'),
        ("a: *b\n", (1, 4), "no anchor"),
        ("a: &x 1\nb: &x 2\n", (2, 4), "defined twice"),
        ("a: 2024-13-45\n", (1, 4), "date"),
        ("a: {{b}}\n", (1, 5), "cannot be a key"),
        ("a: =\n", (1, 4), "bare ="),
        ("a: @b\n", (1, 4), "cannot start with @"),
        ("é: \x1b\n", (1, 4), "control"),
        ("a:\n  b: 1\n c: 2\n", (3, 2), "does not fit"),
    ],
)
def test_syntax_errors_point_at_the_mistake(text, position, words):
    document = parse(text, OLD)
    (problem,) = document.problems
    assert document.lines.position(problem.at.start) == position
    assert words in problem.message


def test_placeholders_are_unknown_wherever_they_stand():
    document = parse('a: [x, ${A}]\nb: {k: ${B}}\nc: "pre ${C}"\n${KEY}: 1\n${LINES}\nd: $D\n', PASTING)
    root = document.root
    assert [root["a"][1].value.text, root.get("b", "k").value.text, root["c"].value.text] == [
        "${A}",
        "${B}",
        "pre ${C}",
    ]
    assert root["d"].value == "$D"
    assert not root.is_complete
    assert [entry.key_place.line for entry in root.entries() if isinstance(entry.key, Unknown)] == [4, 5]


def test_merged_keys_point_to_the_anchor_and_own_keys_win():
    root = parse("base: &b\n  x: 1\n  y: 2\nuse:\n  y: 3\n  <<: *b\n", OLD).root
    assert root["use"].value == {"x": 1, "y": 3}
    assert [root.get("use", key).place.line for key in "xy"] == [2, 5]


def test_merge_keys_can_be_plain_keys():
    assert parse("<<: {a: 1}\n", Yaml("1.2", merge_keys=False)).data == {"<<": {"a": 1}}


def test_duplicate_key_is_reported_at_the_second_with_the_first_beside_it():
    document = parse("a: 1\nb: 2\na: 3\n", OLD)
    (problem,) = document.problems
    assert (problem.tag, problem.at.line, problem.related[0][0].line, document.data["a"]) == ("duplicate-key", 3, 1, 3)


def test_comments_exclude_text_in_strings():
    document = parse('# one\na: "# no" # two\nb: | # three\n  # no\nc: x#no\n', OLD)
    assert [document.text[start:end] for start, end in document.comments()] == ["# one", "# two", "# three"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("- a\n" * 98, []),
        ("- a\n" * 99, [(0, "values")]),
        ("".join(f"k{number}: 1\n" for number in range(98)), []),
        ("".join(f"k{number}: 1\n" for number in range(99)), [(0, "values")]),
        ("- a\n" * 20 + "- |\n" + "  - a, [b]\n" * 200, []),
        ("- ['a']\n" * 32, []),
        ("- ['a']\n" * 33, [(0, "values")]),
        ("- a\n" * 20 + "- " + '["]", ' * 200, [(676, "levels")]),
        ("- a\n" * 30 + "- 'a", [(122, "closed")]),
    ],
    ids=lambda value: str(len(value)),
)
def test_large_text_is_held_to_the_limits_before_it_is_built(text, found, monkeypatch):
    for name, value in (("data.MAX_NODES", 100), ("size.MAX_NODES", 100), ("data._MANY_NODES", 10)):
        monkeypatch.setattr(f"deflint.syntax.yaml.{name}", value)
    monkeypatch.setattr("deflint.syntax.yaml.plain._MAX_CHARACTERS", 100)
    problems = parse(text, Yaml("1.1")).problems
    assert [(problem.at.start, problem.message.split()[-1]) for problem in problems] == found


@pytest.mark.parametrize("first", [0, 59])
def test_repeated_key_of_a_long_mapping_has_both_places(first):
    (problem,) = parse("".join(f"k{number}: 1\n" for number in (*range(60), first)), Yaml("1.1")).problems
    assert (problem.related[0][0].line, problem.at.line) == (first + 1, 61)


@pytest.mark.untraced
@pytest.mark.parametrize(
    "text", ['a: "\\ud83c\\udf31"\n', "a: |\n  \tb\n", "a: b\t\n", "a: {label: City?}\n", "a: [b\n"]
)
@pytest.mark.parametrize("syntax", [OLD, NEW], ids=["1.1", "1.2"])
def test_the_verdict_is_the_same_at_every_size(text, syntax):
    def verdict(document):
        return document.root["a"].value if not document.failed else [(p.message, p.at.start) for p in document.problems]

    start = f"first: 1\n{text}last: 2\n"
    assert verdict(parse(start + "#" * 2**18, syntax)) == verdict(parse(start, syntax))
