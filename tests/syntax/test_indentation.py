"""A YAML line that is indented wrongly is told its column."""

import re

import pytest

from deflint.api import Yaml
from support import REPOSITORY, parse

TEXT = """\
name: desk
model:
  provider: openai
  name: gpt-4o
  temperature: 0.2
tools:
  - name: search
    type: mcp
    env: {REGION: north}
"""


def moved(text, number, by):
    lines = text.split("\n")
    line = lines[number - 1]
    lines[number - 1] = " " * by + line if by > 0 else line[-by:]
    return "\n".join(lines)


def error(text, version="1.1"):
    document = parse(text, Yaml(version, variables=r"\$\{\w+\}"))
    return [(*document.lines.position(p.at.start), p.help.partition(";")[0]) for p in document.problems]


@pytest.mark.parametrize("version", ["1.1", "1.2"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    ("number", "by", "expected"),
    [
        (4, -1, (4, 2, '"name" belongs in column 3 (beside "provider")')),
        (4, 1, (4, 8, '"name" belongs in column 3 (beside "provider")')),
        (3, -1, (4, 7, '"provider" on line 3 belongs in column 3 (under "model")')),
        (3, 2, (4, 3, '"provider" on line 3 belongs in column 3 (under "model")')),
        (5, -1, (5, 2, '"temperature" belongs in column 3 (beside "name") or column 1 (beside "model")')),
        (6, 1, (6, 2, '"tools" belongs in column 3 (beside "temperature") or column 1 (beside "model")')),
        (2, 1, (2, 7, '"model" belongs in column 1 (beside "name")')),
        (1, 1, (2, 1, '"name" on line 1 belongs in column 1')),
        (7, -1, (8, 9, 'the "-" on line 7 belongs in column 3 (under "tools")')),
        (9, -1, (9, 4, '"env" belongs in column 5 (beside "type")')),
    ],
)
def test_help_names_the_line_and_its_column(number, by, expected, newline, version):
    assert error(moved(TEXT, number, by).replace("\n", newline), version) == [expected]


def test_column_is_found_far_down_a_long_file_and_before_a_second_mistake():
    text = "".join(f"entry{n}:\n  role: clerk\n" for n in range(2000)) + moved(moved(TEXT, 4, -1), 9, -1)
    assert error(text) == [(4004, 2, '"name" belongs in column 3 (beside "provider")')]


@pytest.mark.parametrize("last", ["author: Attention: here", "author: 'a' b", "just text\n- item"])
def test_other_mistakes_are_not_blamed_on_indentation(last):
    ((*_, help),) = error(f"prompt: |\n  Be brief.\n{last}\n")
    assert "column" not in help


@pytest.mark.untraced
def test_every_line_of_a_clean_example_finds_its_way_back():
    text = (REPOSITORY / "examples/clean/holodeck/agent.yaml").read_text(encoding="utf-8")
    for number, line in enumerate(text.split("\n"), 1):
        indent = len(line) - len(line.lstrip())
        for at, _, help in (found for by in (1, -1)[: 1 + bool(indent)] for found in error(moved(text, number, by))):
            assert re.search(rf"column {indent + 1}\b", help), line
            assert f"on line {number} " in help if at != number else "on line" not in help, line
