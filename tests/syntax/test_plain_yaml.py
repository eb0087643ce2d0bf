"""The quick builder gives what the parsers give, or leaves the text to them."""

import random

import pytest

from deflint.api import Unknown, Yaml
from deflint.model.document import Document
from deflint.syntax.yaml.plain import plain_data
from support import REPOSITORY, flattened, parse

SYNTAXES = [Yaml("1.1"), Yaml("1.2"), Yaml("1.1", variables=r"\$\{\w+\}")]
STARTS = ["a: ", "b: ", "c: ", "d:", "e:  ", "$f.g: ", "on: ", "- ", "- ", "- h: ", "-  i: ", "", "", "-", "j :"]
VALUES = [
    *("", "x", "|", ">") * 12,
    *("a b  ", "yes", "~", "1.5", "010", "-1", "--x", "-", "- a", "a#b", "a #b", "a:b", "a:", "a: b", "http://x?y"),
    *("'q''q'", "'q'#c", '"e\\n\\"x"', '"a\\x41"', '"a" b', "''", "'a", "é😀", "a\xa0", "a\x85", "a\tb", "${X}"),
    *("[]", "[ ]", "{}", "[a, 'b, c']", "[a,]", "[a] # c]", "[[a]]", "[a:b]", "[a?]", "[${X}]", "{a: 1}"),
    *("|-", ">-", "|+", "|2", "| #c", "|#c", "=", "<<", "2024-13-45", "&x a", "*x", "!t a", "...", "---", "# c"),
]


def random_text(chance):
    lines, indent = [], 0
    for number in range(chance.randint(1, 5)):
        opens = number and lines[-1].rstrip().endswith((":", "|", ">", "-"))
        indent = max(indent + chance.choice([0, 1, 2, 2] if opens else [0, 0, 0, 0, 2, -2, -1]), 0)
        if chance.random() < 0.15:
            lines.append(" " * chance.randint(0, 4) + chance.choice(["", "#c"]))
        lines.append(" " * indent + chance.choice(STARTS if number else STARTS[:6]) + chance.choice(VALUES))
    text = chance.choice(["", "", "---\n"]) + "\n".join(lines) + chance.choice(["\n", "\n", "", "\n\n", "\n  "])
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


def exact(value):
    if isinstance(value, dict | list):
        return type(value), [*map(exact, value.items() if isinstance(value, dict) else value)]
    if isinstance(value, tuple):
        return [*map(exact, value)]
    return (Unknown, value.text) if isinstance(value, Unknown) else repr(value)


def count_agreements(texts):
    taken = [text for text in texts if plain_data(text.replace("${X}", "x"), SYNTAXES[0].resolver(), False)]
    for number, text in enumerate(taken):
        quick = parse(text, syntax := SYNTAXES[number % len(SYNTAXES)])
        if not quick.failed:
            slow = Document(quick.file, syntax)
            assert (exact(syntax._parse_events(slow)), slow.problems) == (exact(quick.data), quick.problems), text
            assert slow.sections in ({}, quick.sections), text
            assert flattened(quick.layout) == flattened(syntax.layout_of(quick, text)), text
    return len(taken)


def test_it_agrees_with_the_parsers_on_random_lines():
    chance = random.Random(0)
    assert count_agreements([random_text(chance) for _ in range(6000)]) > 600


def test_it_agrees_with_the_parsers_on_the_conformance_seeds():
    assert count_agreements([path.read_text("utf-8") for path in REPOSITORY.glob("conformance/**/*.y*ml")]) > 30


@pytest.mark.parametrize(("levels", "tags"), [(40, []), (100, []), (101, ["limit"])])
def test_the_nesting_limit_holds(levels, tags):
    text = "".join(" " * level + "a:\n" for level in range(levels))
    assert [problem.tag for problem in parse(text, SYNTAXES[0]).problems] == tags
