import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import Json
from support import parse

JSON = Json()
scalars = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False, allow_infinity=False), st.text()
)
trees = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4))


@given(trees, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_every_span_lies_on_the_text_it_names(tree, indent, ensure_ascii):
    document = parse(json.dumps(tree, indent=indent, ensure_ascii=ensure_ascii), JSON)
    assert document.data == tree
    for node in document.root.walk():
        assert json.loads(document.text[node.spot.start : node.spot.end]) == node.value
        if node.spot.key:
            assert json.loads(node.key_place.text) == node.key


@given(st.text('{}[]",:\\ \n1aeNu-.', max_size=20))
def test_any_text_parses_or_has_one_problem_inside_it(text):
    document = parse(text, JSON)
    if document.failed:
        (problem,) = document.problems
        assert 0 <= problem.at.start <= problem.at.end <= len(text)
    else:
        assert document.data == json.loads(text)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ('{\n  "a": 1,\n}', (2, 9), "trailing comma"),
        ('{\n  // why\n  "a": 1}', (2, 3), "comments"),
        ('{"a": NaN}', (1, 7), "NaN"),
        ('{"a": 1\n "b": 2}', (2, 2), "delimiter"),
        ("", (1, 1), "empty"),
        ('{"a": 1,\n "a": 2}', (2, 2), "twice"),
    ],
)
def test_faults_point_at_the_mistake(text, position, words):
    document = parse(text, JSON)
    (problem,) = document.problems
    assert document.lines.position(problem.at.start) == position
    assert words in problem.message


@pytest.mark.parametrize(("text", "tags"), [('["a,b,c,d,e", 1]', []), ("[1, 2, 3, 4, 5, oops", ["limit"])])
def test_commas_outside_strings_are_counted_before_the_parse(text, tags, monkeypatch):
    monkeypatch.setattr("deflint.syntax.json.MAX_NODES", 3)
    assert [problem.tag for problem in parse(text, Json()).problems] == tags
