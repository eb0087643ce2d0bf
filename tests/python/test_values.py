"""From an expression to a node: its value, what else it may be, and its place."""

import pytest

from deflint.api import Unknown, rename_key, replace_value
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.nodes import possible_items, possible_values
from support import write_files

SETTINGS = """\
import os
from dataclasses import dataclass
from enum import Enum
from pydantic_settings import BaseSettings
NAME = "tuner"
TOOLS = ["a"]
TOOLS.append("b")
class Size(str, Enum):
    SMALL = "mini"
@dataclass
class Config:
    model: str = "base"
config, other = Config(), Config(model="given")
class Env(BaseSettings):
    model: str = "usual"
env = Env()
def pick(size="s", *, loud=False):
    if loud:
        return "LOUD"
    return f"size-{size}"
"""


def shown(value):
    if isinstance(value, Unknown):
        return f"?{value.text}"
    if isinstance(value, dict):
        return {shown(key): shown(item) for key, item in value.items()}
    return [shown(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("before", "expression", "expected"),
    [
        ("", "[1, -2.5, True, None, 'a' 'b']", [1, -2.5, True, None, "ab"]),
        ("from settings import NAME", "NAME", "tuner"),
        ("from settings import *", "NAME + '!'", "tuner!"),
        ("import settings as s", "f'{s.NAME} {{x}} {3} {other()}'", "?tuner {x} 3 ${}"),
        ("from settings import TOOLS", "[*TOOLS, 'c'] + ['d']", ["a", "b", "c", "d"]),
        ("from settings import Size", "(Size.SMALL, Size.SMALL.value)", ["mini", "mini"]),
        ("from settings import config, other, env", "[config.model, other.model, env.model]", ["base", "given", "?"]),
        ("from settings import pick", "[pick(), pick('m'), pick(loud=True)]", ["size-s", "size-m", "LOUD"]),
        ("from textwrap import dedent", "dedent('''\n    a\n    b''').strip()", "a\nb"),
        ("", "'{a} {{b}} {}'.format(2, a='x').upper()", "X {B} 2"),
        ("", "', '.join(['a', 'b']).replace(',', ';')", "a; b"),
        ("import os", "f\"{os.environ['HOST']}/{os.getenv('PORT', '80')}\"", "?${HOST}/${PORT}"),
        ("a = {'x': 1}\na['y'] = 2\na.update(z=3)", "{**a, 'x': 0} | dict(w=4)", {"x": 0, "y": 2, "z": 3, "w": 4}),
        ("a = {'x': 1}", "[a['x'], a.get('y', 2), a.get('y'), list(a.values()), (1, 2)[-1]]", [1, 2, None, [1], 2]),
        ("a = 'x'\na += 'y'\na, b = a, 1", "[a, b]", ["xy", 1]),
        (
            "ON = False\na = 1\nif ON:\n    a = 2",
            "[a, 1 if not ON else 2, None or 'b', ON == False]",
            [1, 1, "b", True],
        ),
        ("a = 1\nif ready():\n    a = 2", "a", "?"),
        ("a = 1\ndef f():\n    global a\n    a = 2", "a", "?"),
        ("def f(a):\n    a = a or g()\n    return a", "f('')", "?"),
        ("def f(a):\n    a = g(a)\n    return a", "f('given')", "?"),
        ("def f(n):\n    return f(n)\na = b = a", "[f(1), a]", ["?", "?"]),
        ("def f(*a, **k):\n    return [a, k]", "f(1, x=2)", [[1], {"x": 2}]),
        ("import asyncio\nasync def f():\n    return 1", "asyncio.run(f())", 1),
        (
            "class A:\n    def __init__(self, x):\n        self.y = x\nclass B:\n    z = 2",
            "[A(1).y, B.z, B().z]",
            [1, 2, 2],
        ),
        (
            "class A:\n    @property\n    def p(self):\n        return self.q()\n    def q(self):\n        return 3",
            "A().p",
            3,
        ),
        ("import os.path as p", "p.join('a', p.dirname('b/c'))", "a/b"),
        ("", "[isinstance('a', str), isinstance(None, list), isinstance(g(), dict)]", [True, False, "?"]),
        ("def f():\n    a = 1\ndef stub(): ...", "[f(), stub()]", [None, "?"]),
        ("a = {'k': {}, 'l': {}}\na['k']['x'] = 1", "a", {"k": "?", "l": {}}),
        ("a = {'k': {}, 'l': 1}\nfor b in a.values():\n    b['x'] = 1", "a", {"k": "?", "l": 1}),
        ("a = {'k': {}}\nfor b in a.values():\n    print(b['x'])", "a", {"k": {}}),
        ("class A:\n    x = 1\n    def __init__(self, k):\n        setattr(self, k, 2)", "A('x').x", "?"),
        ("class A:\n    x: int\n    @field_validator('x')\n    def f(cls, x): ...", "A(x=1).x", "?"),
        ("class A:\n    def __init__(self):\n        self.x = []", "A().x", ["?"]),
        ("from typing import cast", "cast(str, 'a')", "a"),
    ],
)
def test_value(before, expression, expected, made):
    assert shown(made(f"{before}\nAgent(x={expression})", settings=SETTINGS).node["x"].value) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import os\nAgent(x=os.getenv('M', 'a'))", ["?${M}", "a"]),
        ("import os\nAgent(x=os.environ.get('M') or 'a')", ["?${M}", "a"]),
        ("import os\nAgent(x='p/' + os.getenv('M', 'a'))", ["?p/${M}", "p/a"]),
        ("Agent(x='a' if ready() else 'b')", ["a", "b"]),
        ("for one in ('a', 'b'):\n    Agent(x=one)", ["a", "b"]),
        ("for key, one in {'k': {'m': 'a'}, 'l': {'m': 'b'}}.items():\n    Agent(x=one['m'])", ["a", "b"]),
        ("[Agent(x=one) for one in ['a']]", ["a"]),
        ("def f(x='a'):\n    return Agent(x=x)", ["?", "a"]),
        ("def f(x='a'):\n    return Agent(x=x)\nf()\nf('b')", ["a", "b"]),
        (
            "class A:\n def __init__(self, x):\n  self.x = x\n def f(self):\n  Agent(x=self.x)\nA('a')",
            ["a"],
        ),
        ("from settings import env\nAgent(x=env.model)", ["?", "usual"]),
        ("k = {'x': 'a'}\nif ready():\n    k['x'] = 'b'\nAgent(**k)", ["b", "a"]),
        ("Agent(x={'k': 'a', 'l': 'b'}[key()])", ["a", "b"]),
    ],
)
def test_conditional_value_is_unknown_but_has_options(code, expected, made):
    node = made(code, settings=SETTINGS).node["x"]
    assert node.is_unknown
    assert [shown(each.value) for each in possible_values(node)] == expected


@pytest.mark.parametrize(
    ("change", "is_complete", "items"),
    [
        ("a.append(2)", True, [1, 2]),
        ("a += [2]", True, [1, 2]),
        ("print(a)", True, [1]),
        ("if ready():\n    a.append(2)", False, [1, 2]),
        ("for n in (2, 3):\n    a.append(n)", False, [1, 2, 3]),
        ("a.extend(more())", False, [1, "?"]),
        ("a.pop()", False, [1, "?"]),
        ("def fill(b):\n    b.append(2)\nfill(a)", False, [1, "?"]),
        ("a.append(2)\na = [1]", True, [1]),
        ("b = a\nb.append(2)", False, [1, "?"]),
    ],
)
def test_list_that_is_changed(change, is_complete, items, made):
    node = made(f"a = [1]\n{change}\nAgent(x=a)").node["x"]
    assert (node.is_complete, [shown(each.value) for each in possible_items(node)]) == (is_complete, items)


@pytest.mark.parametrize(
    ("user", "expected"),
    [("import state\nstate.MODEL = 'a'", ["?", []]), ("from state import TOOLS\nTOOLS.append(1)", [None, ["?"]])],
)
def test_empty_variable_that_another_module_fills(user, expected, made):
    call = made("import state\nAgent(x=[state.MODEL, state.TOOLS])", state="MODEL = None\nTOOLS = []\n", user=user)
    assert shown(call.node["x"].value) == expected


def test_unknown_spread_leaves_the_arguments_open(made):
    assert not made("Agent(a=1, **settings())").node.is_complete
    assert made("Agent(1, *[2], b=3)").bind("first").value == {"first": 1, 1: 2, "b": 3}


@pytest.mark.parametrize(
    ("code", "kind", "name"),
    [
        ("import kit.tools as t\nAgent(x=t.Search())", "instance", "kit.tools.Search"),
        ("from kit import search\nAgent(x=search)", "external", "kit.search"),
        ("from kit import Tool\nclass Own(Tool[int]): ...\nAgent(x=Own())", "instance", "kit.Tool"),
        ("from kit import tool\n@tool(name='n')\ndef f(): ...\nAgent(x=f)", "instance", "kit.tool"),
        ("from kit import tool\ndef f(): ...\nf = tool(f)\nAgent(x=f)", "instance", "kit.tool"),
        ("def own(f): ...\n@own\ndef f(): ...\nAgent(x=f)", "unknown", ""),
        ("import functools\n@functools.cache\ndef f(): ...\nAgent(x=f)", "function", ""),
        ("async def f(): ...\nAgent(x=f())", "coroutine", ""),
        ("import settings\nAgent(x=settings)", "module", ""),
        ("from pathlib import Path\nAgent(x=Path(__file__).resolve().parents[0] / 'a')", "path", ""),
    ],
)
def test_kind_and_qualified_name(code, kind, name, made):
    node = made(code, settings="").node["x"]
    assert (node.kind, node.name) == (kind, name)


def test_one_agent_is_told_from_two(made):
    code = "Agent(x=[(one := make()), one, make()])"
    first, again, other = map(call_of, made(f"from parts import make\n{code}", parts=MAKER).node["x"].items())
    assert first is again is not other
    assert first.site is other.site


MAKER = "from kit import Agent\ndef make():\n    return Agent()\n"


def where(place):
    return place.document.file.name, *place.document.lines.position(place.start), place.text


def test_constant_lies_where_it_is_written_and_its_keyword_where_it_is_given(made):
    node = made("from settings import NAME\nAgent(é='à', nme=NAME)", settings=SETTINGS).node["nme"]
    assert where(node.place) == ("settings.py", 5, 8, '"tuner"')
    assert where(node.key_place) == ("main.py", 3, 14, "nme")
    assert where(node.written.place) == ("main.py", 3, 18, "NAME")
    assert [edit.text for edit in rename_key(node.written, "name", safe=True).edits] == ["name"]


@pytest.mark.parametrize(
    ("written", "spelt"), [("'a'", "'it\\'s'"), ('"""a"""', '"""it\'s"""'), ("'a' 'b'", None), ("f'{1}'", None)]
)
def test_fix_keeps_the_quoting(written, spelt, made):
    fix = replace_value(made(f"Agent(x={written})").node["x"], "it's", safe=True)
    assert (fix and fix.edits[0].text) == spelt


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('"a\\n {b} {b}"', ("main.py", 4, 18, "{b}")),
        ('r"\\d {b} {b}"', ("main.py", 4, 18, "{b}")),
        ('("{b} "\n  "and {b}")', ("main.py", 5, 8, "{b}")),
        ('dedent("""\n    {b}\n    x {b}""").strip()', ("main.py", 6, 7, "{b}")),
        ('f"{b} {{b}} {{b}}"', ("main.py", 4, 21, "{{b}}")),
        ('"{b}" + TAIL', ("parts.py", 1, 13, "{b}")),
    ],
)
def test_place_inside_a_string(expression, expected, made):
    code = f"from textwrap import dedent\nfrom parts import TAIL\nAgent(x={expression})"
    node = made(code, parts='TAIL = "and {b}"').node["x"]
    start = (node.text or node.value.text).rindex("{b}")
    assert where(node.within(start, start + 3)) == expected


@pytest.mark.parametrize(
    "code",
    [
        "from pathlib import Path\nAgent(x=(Path(__file__).parent / 'p.md').read_text().strip())",
        "import os\nwith open(os.path.join(os.path.dirname(__file__), 'p.md')) as f:\n    Agent(x=f.read())",
    ],
)
def test_text_of_a_file_names_it(code, made, folder):
    write_files(folder, {"p.md": "Hello"})
    assert made(code).node["x"].read_from == str(folder / "p.md")


@pytest.mark.parametrize("step", ["a{1} = a{0} + a{0}", "a{1} = [a{0}, a{0}]", "def a{1}(): return [a{0}(), a{0}()]"])
def test_doubling_ends_as_unknown(step, made):
    lines = "\n".join(step.format(number, number + 1) for number in range(30))
    first, last = ("def a0(): return 'x'", "a30()") if "def" in step else ("a0 = 'x'", "a30")
    assert "Unknown" in repr(made(f"{first}\n{lines}\nAgent(x={last})").node["x"].value)


def test_loop_variable_hides_a_star_import(made):
    call = made("from texts import *\nAgent(tools=[name for name in ['own']])", texts="name = 'starred'")
    assert [each.value for each in possible_values(call.node["tools"][0])] == ["own"]
