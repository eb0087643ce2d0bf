"""Embedded Python."""

import textwrap

import pytest

HEAD = "name: qa/smoke\ndescription: It starts\n"


def block(key, python):
    """A validation whose Python starts at line 5, column 3."""
    source = "source: custom" if key == "code" else "wraps: builtin/run"
    return f"{HEAD}{source}\n{key}: |\n{textwrap.indent(python, '  ')}\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("key", ["code", "transform"])
@pytest.mark.parametrize(
    ("python", "place"),
    [
        ("\n\nif a\n    pass", "7:6"),
        ("a = 'é😀'; b = (1,\nc = 2", "5:17"),
        ("a = 1\n  b = 2", "6:5"),
        ("a = 1\nb = 'open\nc = 2", "6:7"),
        ("def transform(o):\nreturn o", "6:3"),
        ("a = 1\nif a:", "6:7"),
        ("a = f'x' +", "5:12"),
    ],
)
def test_a_syntax_error_lands_on_its_line(found, key, python, place, newline):
    assert found(block(key, python).replace("\n", newline)) == [f"{place} error python-syntax"]


def test_the_message_holds_no_line_number(check):
    (finding,) = check({"a.yaml": block("code", "if a:\nb()")}).findings
    assert finding.message == "\"code\" is not valid Python: expected an indented block after 'if' statement"


@pytest.mark.parametrize("start", [">\n  ", '"', ""])
def test_joined_lines_are_reported_at_the_key(check, start):
    text = f"{HEAD}source: custom\ncode: {start}a = 1\n  b = 2{start.strip('>').strip()}\n"
    (finding,) = check({"a.yaml": text}).findings
    assert (finding.location.line, finding.location.column) == (4, 1)
    assert '"|"' in finding.help


@pytest.mark.parametrize("code", ["(" * 5000, "-" * 100_000 + "1", "a" + ".b" * 100_000, "a\\0"], ids=range(4))
def test_hostile_code_is_a_finding_and_no_crash(found, code):
    (finding,) = found(f'{HEAD}source: custom\ncode: "{code} ?"\n')
    assert finding.startswith("4:")
    assert finding.endswith("error python-syntax")


def test_code_is_never_run(found, folder):
    assert found(block("code", "import re\nre.compile('\\d')\nopen('ran', 'w')\nreturn 1")) == []
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("python", "expected"),
    [
        ("def transform(o, limit=5, *rest, strict=True): return o", None),
        ("def transform(*outputs): return {**outputs[0]}", None),
        ("transform = lambda o: dict(passed=o > 1)", None),
        ("def judge(o): return 1\ntransform = make(judge)", None),
        ("@adapt\ndef transform(): return 1", None),
        ("def transform(o):\n    def inner(): return 1\n    return {KEY: inner()}", None),
        ("return {'passed': True}", "4:1 warning transform-function"),
        ("class A:\n    def transform(self, o): return o", "4:1 warning transform-function"),
        ("def transform(): return x", "5:3 warning transform-function"),
        ("\ndef transform(a, b): return a", "6:3 warning transform-function"),
        ("def transform(a, *, b): return a", "5:3 warning transform-function"),
        ("async def transform(a): return a", "5:3 warning transform-function"),
        ("def transform(o):\n    é = 1; from os import path\n    return o", "6:14 warning transform-import"),
        ("def transform(o):\n    return o == 0", "6:7 warning transform-result"),
        ("def transform(o):\n    if o:\n        return\n    return o", "7:11 warning transform-result"),
        ("def transform(o):\n    return dict(ok=True)", "6:7 warning transform-result"),
        ("def transform(o):\n    return {'passed': 'yes'}", "6:7 warning transform-result"),
        ("def transform(o):\n    print(o)", "5:3 warning transform-result"),
    ],
)
def test_transform(found, python, expected):
    assert found(block("transform", python)) == ([expected] if expected else [])
