"""Python inside a string gets the same verdict, on the same line, in every dialect and on every Python."""

from textwrap import indent

import pytest

from deflint_rules.crewai.rules.examples import flow
from deflint_rules.dify.rules.examples import app

MAIN = "def main():\n  return {}\n"


def in_cleveragents(code):
    return {"a.yaml": f"name: qa/smoke\ndescription: It starts\nsource: custom\ncode: |\n{indent(code, '  ')}"}


def in_dify(code):
    return app(f"type: code\ncode_language: python3\nvariables: []\noutputs: {{}}\ncode: |\n{indent(code, '  ')}")


def in_crewai(code):
    step = f"\n      call: script\n      code: |\n{indent(code, ' ' * 8)}"
    return flow(f"  last:\n    listen: report\n    do:{step}")


@pytest.mark.parametrize("written", [in_cleveragents, in_dify, in_crewai])
@pytest.mark.parametrize(
    "code",
    [
        'a = f"{stops["a"]}"',
        "type A = int",
        "def f[T = int](a): pass",
        "try: pass\nexcept KeyError, OSError: pass",
        "a = 'é'; b = »(1,\nc = 2",
        "if »a\n  pass",
        'a = f"{stops["a"]}"\nb = 1 »2',
    ],
)
def test_one_verdict(check, written, code):
    marked = written(f"{MAIN}{code}\n")
    result = check({name: text.replace("»", "") for name, text in marked.items()})
    lines = (line for text in marked.values() for line in enumerate(text.split("\n"), 1))
    assert "def main" in "".join(marked.values())
    whole = written is in_crewai  # It marks the whole line, by which the baselines of 0.2 know the finding.
    assert [(f.location.line, f.location.column) for f in result.findings if f.level == "error"] == [
        (number, line.index(line.strip()[0] if whole else "»") + 1) for number, line in lines if "»" in line
    ]
