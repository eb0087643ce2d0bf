import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import Jsonc
from support import parse

JSONC = Jsonc()
words = st.text('a/*",]\\ é', max_size=6)
trees = st.recursive(words, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3))


@given(trees, st.sampled_from([' // a "b, ]', ' /* " // \n * / */', "/**/"]), st.sampled_from(["\n", "\r\n"]))
def test_comments_and_trailing_commas_move_no_span(tree, comment, line_end):
    text = re.sub(r"(\n *[\]}])", r",\1", json.dumps(tree, indent=1))
    document = parse(text.replace("\n", comment + line_end), JSONC)
    assert document.data == tree
    assert [document.text[slice(*span)] for span in document.comments()] == [comment.strip()] * text.count("\n")
    for node in (node for node in document.root.walk() if node.text is not None):
        assert json.loads(node.place.text) == node.value


@pytest.mark.parametrize(
    ("text", "position", "words", "fixed"),
    [
        ('{"a": 1 // why\n "b": 2}', (1, 7), "comma is missing", '{"a": 1, // why\n "b": 2}'),
        ("{\n # why\n}", (2, 2), '"#"', "{\n // why\n}"),
        ('{"a": "b "c" d"}', (1, 11), "delimiter", None),
        ('{"a": 1 /* why }', (1, 9), "never closed", None),
        ('{"a": "b\nc"}', (1, 9), "one line", None),
        ('{"a": "C:\\data"}', (1, 10), "double the backslash", None),
        ("[1,,]", (1, 3), "comma", None),
        ("// nothing\n", (1, 1), "empty", None),
        ('{"a": 1, // why\n "a": 2}', (2, 2), "twice", None),
    ],
)
def test_faults_point_at_the_mistake(text, position, words, fixed):
    document = parse(text, JSONC)
    (problem,) = document.problems
    assert document.lines.position(problem.at.start) == position
    assert words in problem.message + problem.help
    edits = problem.fix.edits if problem.fix else ()
    assert [text[: place.start] + new + text[place.end :] for place, new in edits] == [fixed] * bool(fixed)
