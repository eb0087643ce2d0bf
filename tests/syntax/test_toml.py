"""The TOML reader: where keys and values are, and where a syntax error is shown."""

import sys
import tomllib

import pytest
import tomli
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import TOML
from deflint.base.source import Disk, Overlay
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.syntax.toml import size
from deflint.workspace import Workspace
from support import REPOSITORY

each_line_end = pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])


def read(text):
    path = str(REPOSITORY / "unsaved.toml")
    project = Workspace(str(REPOSITORY), Overlay(Disk(), {path: text.encode()}), SettingsFinder(Options()))
    return project.file(path).read(TOML)


def shown(place):
    return (*place.document.lines.position(place.start), place.text)


SAMPLE = """\
# é and 😀 come first
bare = 1
"quoted key" = 'é😀' # after
'raw.key' = true
"esc\\u0061ped" = 1979-05-27T07:32:00Z
a . "b.c" . d = -1_000
inline = { "é" = "😀", deep.er = [1, { x = 2.5 }] }
list = [
  "one",  # ["two"]
  [3, 4],
]
text = '''
[fake]
key = 1
'''

[late.child]
k = 1

[ late ]
k = 2

[[fruit]]
name = "apple"

[fruit.skin]
colour = "red"

[[fruit.kinds]]
name = "cox"

[[fruit]]
name = "pear"

[[fruit.kinds]]
name = "nashi"
"""


@each_line_end
@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        (["bare"], (2, 1, "bare"), (2, 8, "1")),
        (["quoted key"], (3, 1, '"quoted key"'), (3, 16, "'é😀'")),
        (["raw.key"], (4, 1, "'raw.key'"), (4, 13, "true")),
        (["escaped"], (5, 1, '"esc\\u0061ped"'), (5, 18, "1979-05-27T07:32:00Z")),
        (["a", "b.c"], (6, 5, '"b.c"'), None),
        (["a", "b.c", "d"], (6, 13, "d"), (6, 17, "-1_000")),
        (["inline", "é"], (7, 12, '"é"'), (7, 18, '"😀"')),
        (["inline", "deep", "er", 1, "x"], (7, 39, "x"), (7, 43, "2.5")),
        (["list", 0], (9, 3, '"one"'), None),
        (["list", 1, 1], (10, 7, "4"), None),
        (["text"], (12, 1, "text"), None),
        (["late"], (20, 3, "late"), None),
        (["late", "child", "k"], (18, 1, "k"), (18, 5, "1")),
        (["late", "k"], (21, 1, "k"), (21, 5, "2")),
        (["fruit", 0], (23, 3, "fruit"), None),
        (["fruit", 1], (32, 3, "fruit"), None),
        (["fruit", 0, "skin", "colour"], (27, 1, "colour"), (27, 10, '"red"')),
        (["fruit", 0, "kinds", 0, "name"], (30, 1, "name"), (30, 8, '"cox"')),
        (["fruit", 1, "kinds", 0, "name"], (36, 1, "name"), (36, 8, '"nashi"')),
    ],
)
def test_places(path, key, value, newline):
    node = read(SAMPLE.replace("\n", newline)).root.get(*path)
    assert shown(node.key_place) == key
    assert shown(node.place) == (value or key)


def test_the_root_is_shown_at_its_first_key():
    assert shown(read("\ufeff" + SAMPLE).root.key_place) == (2, 1, "bare")


@each_line_end
def test_comments_are_those_outside_strings(newline):
    document = read("# one\na = '#' # two\nb = '''\n# not\n'''\nc = [ # three\n]\n[t] # é".replace("\n", newline))
    assert [document.text[start:end] for start, end in document.comments()] == ["# one", "# two", "# three", "# é"]


@each_line_end
@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("a = 1\nb = yes\n", (2, 5, "y"), "strings need quotes"),
        ("a = 1\nb: 2\n", (2, 2, ":"), "write key = value"),
        ("a = 1\nb =\n", (2, 3, "="), "invalid value"),
        ("a = 1\n  a = '''\nx\n'''\nc = 1\n", (2, 3, "a"), 'the key "a" is already set'),
        ("a = 1\na = [\n1,\n]", (2, 1, "a"), "already set"),
        ("a = 1\na.b = 2\n", (2, 1, "a.b"), "already set"),
        ("[t]\na = 1\n[t]\nb = 1\n", (3, 1, "[t]"), "the table [t] is already defined"),
        ("t = {a = 1}\n[t.u]\n", (2, 1, "[t.u]"), "already defined"),
        ('a = """\né \\\\ \\d{5}\n"""\n', (2, 6, "\\d"), "double the backslash"),
        ('a = "C:\\Users"\n', (1, 8, "\\U"), "double the backslash"),
        ('a = "\\ud800"\n', (1, 6, "\\ud800"), "not an escape"),
        ('a = "one\nb = 2\n', (1, 5, '"'), "not closed on its line"),
        ("a = 'one\nb = 2\n", (1, 5, "'"), "not closed on its line"),
        ("a = 'one\nb = 'two'\n", (1, 5, "'"), "not closed on its line"),
        ("a = 1\nb = '''\none\ntwo\n", (2, 5, "'''"), "add ''' where it ends"),
        ("a = 1\nb = \"\"\"\none\n'''\n", (2, 5, '"""'), "never closed"),
        ("a = '''\none\nb = '''\nsome text\n'''\n", (4, 6, "t"), "lacks its closing quotes"),
        ("a = [\n  1,\n  2,\n", (1, 5, "["), "never closed"),
        ('a = ["x"\nb = 1\n', (2, 1, "b"), "put a comma between items"),
        ("a = {b = 1,}\n", (1, 12, "}"), "no final comma"),
        ('a = "say "hi""\n', (1, 11, "h"), "escape the quotes"),
    ],
)
def test_syntax_errors(text, place, words, newline):
    (problem,) = read(text.replace("\n", newline)).problems
    assert (problem.tag, shown(problem.at)) == ("syntax", place)
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 101 + "]" * 101, "a = " + "{a = " * 5000, "a." * 102 + "b = 1", "[" + "a." * 200_000 + "b]"],
    ids=["arrays", "inline tables", "dotted key", "huge header"],
)
def test_deep_nesting_names_the_limit(text):
    assert [problem.tag for problem in read(text).problems] == ["limit"]


NEW_IN_1_1 = [
    ("a = {b = 1,}", (1, 12, "}")),
    ("a = {b = 1,\n c = 2}", (1, 11, ",")),
    ("a = {\n}", (1, 5, "{")),
    ("a = [{b = [\n1,\n] # c\n}]", (3, 3, "#")),
    ('a = "\\\\e \\e"', (1, 10, "\\e")),
    ('"\\x41" = 1', (1, 2, "\\x")),
    ('a = """\n\\x41"""', (2, 1, "\\x")),
    ("a = 07:32", (1, 6, "7")),
    ("a = [1979-05-27T07:32:00+07:00, 1979-05-27 07:32Z]", (1, 44, "0")),
]


def verdict(text, parser):
    """What the reader makes of a text when the parser stands in for this Python's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "tomllib", parser)
        document = read(text)
    return [(shown(p.at), p.message, p.help) for p in document.problems] or repr(document.data)


@each_line_end
@pytest.mark.parametrize(("text", "place"), NEW_IN_1_1)
def test_what_toml_1_1_added_is_the_same_error_on_every_python(text, place, newline):
    text = f"{text}\n".replace("\n", newline)
    assert tomli.loads(text)
    assert verdict(text, tomli) == verdict(text, tomllib)
    assert verdict(text, tomli)[0][0] == place


def test_line_end_after_an_open_string_is_no_addition():
    assert verdict('a = {b = "c\n}', tomli) == verdict('a = {b = "c\n}', tomllib)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a = 1\nb = 'c.d' # e = 1\n'f.g' = 1.5\n", 4),
        ("a = [1, [2], {b = 3}]\n", 8),
        ('a = ["b", "c,d", 1,\n2, 3]\n[e]\n[f]\ng = "h"\ni = 2\n', 14),
        ("[a]\nb = 1\n[[c]]\n", 6),
        ("a.b.c = 1\na.b.d = 2\n", 7),
    ],
)
def test_values_are_counted_before_the_parse(text, values, monkeypatch):
    text += "#" * 2**18 + "\nnot TOML"
    for limit, tag in ((values, "syntax"), (values - 1, "limit")):
        monkeypatch.setattr(size, "MAX_NODES", limit)
        assert [problem.tag for problem in read(text).problems] == [tag]


@pytest.mark.parametrize("nested", ["[" * 40 + "]" * 40, "{" + "c." * 39 + "c = 1}"])
def test_nesting_is_measured_alike_before_and_after_the_parse(nested):
    for levels, is_refused in ((59, False), (60, True)):
        text = f"[{'a.' * (levels - 1)}a]\nb = {nested}\n"
        assert [read(text).failed, read(text + "#" * 2**18).failed] == [is_refused] * 2


def test_dots_in_strings_comments_and_numbers_are_no_nesting():
    dots = "a." * 3000
    assert not read(f"a = '{dots}' # {dots}\nb = '''\n{dots}'''\nc = [{'1.5, ' * 3000}]\n").failed


@pytest.mark.parametrize(
    ("value", "like", "is_key", "expected"),
    [
        ("a-b", "old", True, "a-b"),
        ("a.b", "old", True, '"a.b"'),
        ("a", '"old"', True, '"a"'),
        ("é", "'old'", False, "'é'"),
        ("it's", "'old'", False, '"it\'s"'),
        ("\x7f", '"old"', False, '"\\u007f"'),
        (True, '"true"', False, "true"),
    ],
)
def test_spelling_keeps_the_quoting_where_it_can(value, like, is_key, expected):
    assert TOML.spell(value, like, is_key) == expected


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=6).map("".join)


PLAIN = ["a", " ", "é", "😀", "#", "[t]", "=", "{", "\t", ".", "\u2028", "\x85"]
ESCAPES = ["\\n", '\\"', "\\\\", "\\u00e9", "\\U0001F600", "\\b", "'"]
STRINGS = st.one_of(
    joined(*PLAIN, *ESCAPES).map('"{}"'.format),
    joined(*PLAIN, '"', "\\").map("'{}'".format),
    st.tuples(
        joined(*PLAIN, *ESCAPES, "\n", "\\\n ", "\\ \n", '"x', '""x', "'''"), st.sampled_from(["", '"', '""'])
    ).map(lambda parts: '"""{}{}"""'.format(*parts)),
    st.tuples(joined(*PLAIN, "\n", "\\", "'x", "''x", '"""'), st.sampled_from(["", "'", "''"])).map(
        lambda parts: "'''{}{}'''".format(*parts)
    ),
)
SCALARS = STRINGS | st.sampled_from(
    [
        *("1", "-0", "+1_000", "0xDEAD_beef", "0o17", "0b1", "1e06", "6.02E+23", "-0.0", "-inf", "true", "false"),
        *("1979-05-27", "07:32:00.5", "1979-05-27 07:32:00", "1979-05-27t07:32:00z", "1979-05-27T00:32:00-07:00"),
    ]
)
NAMES = st.sampled_from(
    ["a", "b", "c", "0", "1", "true", "a-b", "1979-05-27", '"a"', "'b'", '""', '"é.😀"', '"\\u0063"']
)
KEYS = st.tuples(st.sampled_from([".", " . "]), st.lists(NAMES, min_size=1, max_size=3)).map(lambda k: k[0].join(k[1]))
VALUES = st.recursive(
    SCALARS,
    lambda values: st.one_of(
        st.lists(values, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
        st.lists(values, max_size=3).map(lambda items: "[ # é\n" + "".join(f" {v} # ]\n,\n" for v in items) + "]"),
        st.lists(st.tuples(KEYS, values).map("=".join), max_size=3).map(lambda pairs: "{" + " , ".join(pairs) + "}"),
    ),
    max_leaves=5,
)
STATEMENTS = st.one_of(
    st.tuples(KEYS, VALUES).map(" = ".join),
    st.tuples(KEYS, VALUES).map(lambda pair: "\t{}={}#😀".format(*pair)),
    KEYS.map("[{}]".format),
    KEYS.map("  [[ {} ]] # é".format),
    st.sampled_from(["", "# a = 1"]),
)


@st.composite
def documents(draw):
    """Valid TOML: each drawn statement is kept if the text still parses."""
    text = ""
    for statement in draw(st.lists(STATEMENTS, min_size=1, max_size=8)):
        try:
            tomllib.loads(text + statement)
        except tomllib.TOMLDecodeError:
            continue
        text += statement + "\n"
    return text[: len(text) - draw(st.booleans())].replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(documents())
def test_every_span_lies_on_the_text_it_names(text):
    for node in read(text).root.walk():
        spot = node.spot
        assert spot, node.path
        if isinstance(node.key, str):
            assert list(tomllib.loads(f"{node.key_place.text} = 1")) == [node.key]
        if spot.style not in ("lines", "indirect"):
            written = text[spot.start : spot.end]
            assert written == written.strip()
            assert tomllib.loads(f"v = {written}")["v"] == node.value


@given(documents(), st.data())
def test_damaged_text_gives_one_problem_inside_it_or_parses(text, data):
    cut = data.draw(st.integers(0, len(text)))
    text = (
        text[:cut]
        + data.draw(st.sampled_from(["", *"\"'[]{}\\=\n\r,\x01"]))
        + text[cut + data.draw(st.integers(0, 3)) :]
    )
    document = read(text)
    assert len(document.problems) == document.failed
    assert all(0 <= problem.at.start <= problem.at.end <= len(text) for problem in document.problems)
    assert document.failed or all(node.spot for node in document.root.walk())


@given(documents(), st.data())
def test_a_reader_of_toml_1_1_gives_the_same_verdicts(text, data):
    cut = data.draw(st.integers(0, len(text)))
    text = text[:cut] + data.draw(st.sampled_from(["", "\n", ",", "#", "\\e", "\\x41", "12:30", "{a=1,}"])) + text[cut:]
    assert verdict(text, tomli) == verdict(text, tomllib)
