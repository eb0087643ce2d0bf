"""Whether a call runs, what becomes of its result, and the functions and classes that it is given."""

import pytest

from deflint_rules.common.python.defined import class_of, decorated_by, function_of
from deflint_rules.common.python.running import Runs
from support import write_files


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Agent()", Runs.ALWAYS),
        ("if __name__ == '__main__':\n    Agent()", Runs.ALWAYS),
        ("for n in (1, 2):\n    Agent()", Runs.ALWAYS),
        ("try:\n    Agent()\nexcept Exception:\n    raise", Runs.ALWAYS),
        ("def f():\n    if bad():\n        raise E\n    Agent()\ndef g():\n    f()\ng()", Runs.ALWAYS),
        ("class A:\n    def __init__(self):\n        self.f()\n    def f(self):\n        Agent()\nA()", Runs.ALWAYS),
        ("import asyncio\nasync def f():\n    Agent()\nasyncio.run(f())", Runs.ALWAYS),
        ("def imported():\n    Agent()", Runs.ALWAYS),
        ("def script():\n    Agent()", Runs.ALWAYS),
        ("import kit\n@kit.step\ndef f():\n    Agent()", Runs.ALWAYS),
        ("import click\n@click.command()\ndef f():\n    Agent()\nf()", Runs.ALWAYS),
        ("def f():\n    if not key:\n        print('Set API_KEY')\n        return\n    Agent()\nf()", Runs.ALWAYS),
        ("import sys\nif bad():\n    sys.exit(1)\nAgent()", Runs.ALWAYS),
        ("import sys\nsys.exit()\nAgent()", Runs.NEVER),
        ("[Agent() for n in range(2)]", Runs.ALWAYS),
        ("while True:\n    if done():\n        break\n    Agent()", Runs.ALWAYS),
        ("for n in (1, 2):\n    if skip(n):\n        continue\n    Agent()", Runs.MAYBE),
        ("if ready():\n    Agent()", Runs.MAYBE),
        ("for n in some():\n    Agent()", Runs.MAYBE),
        ("try:\n    Agent()\nexcept Exception:\n    pass", Runs.MAYBE),
        ("def f():\n    if bad():\n        return\n    Agent()\nf()", Runs.MAYBE),
        ("def f():\n    Agent()\nlater(f)", Runs.MAYBE),
        ("@route\ndef f():\n    Agent()", Runs.MAYBE),
        ("f = lambda: Agent()", Runs.MAYBE),
        ("def f():\n    Agent()\n    f()", Runs.UNUSED),
        ("def f():\n    Agent()\ndef g():\n    f()", Runs.UNUSED),
        ("OLD = False\nif OLD:\n    Agent()", Runs.NEVER),
        ("def f():\n    return 1\n    Agent()\nf()", Runs.NEVER),
        ("import pytest\nwith pytest.raises(E):\n    Agent()", Runs.NEVER),
    ],
)
def test_whether_it_runs(code, expected, made, folder):
    write_files(folder, {"pyproject.toml": "[project.scripts]\nrun = 'main:script'\n"})
    assert made(code, user="from main import imported as make\nmake()\n").runs(["kit.step"]) is expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = Agent()\na.add(1).add(2)\na.run().add(3)", ["method add", "method add", "method run"]),
        ("a = Agent()\na.x = 1\na.tools.append(2)\nprint(a.y['k'])", ["set x", "method tools.append", "get y[k]"]),
        ("a = Agent()\n@a.tool\ndef f(): ...\nimport kit\nkit.run(agent=a)", ["method tool", "passed agent"]),
        (
            "from parts import fill\na = Agent()\na.first()\nfill(a).last()",
            ["method first", "method add", "method last"],
        ),
        ("def f():\n    return Agent()\nf().run()", ["method run"]),
        ("def f():\n    return Agent()", ["escapes return"]),
        (
            "class A:\n    def __init__(self):\n        self.a = Agent()\n    def f(self):\n        self.a.run()",
            ["method run"],
        ),
        ("shared = Agent()", ["method elsewhere"]),
        ("a = Agent()\na = 1\na.run()", []),
        ("with Agent() as a:\n    a.run()", ["method __enter__", "method run"]),
        ("import kit\nall = []\nall.append(Agent())\nkit.Team(members=all)", ["passed members"]),
        ("unseen(Agent())", ["escapes 0"]),
        ("table['k'] = Agent()", ["escapes "]),
    ],
)
def test_what_becomes_of_the_result(code, expected, made):
    call = made(code, parts="def fill(b):\n    b.add()\n    return b\n", user="import main\nmain.shared.elsewhere()\n")
    assert [f"{use.how} {use.name}" for use in call.methods(["add"])] == expected


def test_order_and_certainty_of_later_calls(made):
    first, perhaps, last = (use.call for use in made("a = Agent()\na.x()\nif b():\n    a.y()\na.z()").uses)
    assert [first.is_sure_before(last), perhaps.is_sure_before(last), last.is_sure_before(first)] == [
        True,
        False,
        False,
    ]


def test_helper_is_seen_again_with_each_caller_s_arguments(made):
    call = made("def make(name, **more):\n    return Agent(name=name, **more)", user="import main\nmain.make('a', x=1)")
    assert not call.node.is_complete
    assert [each.node.value for each in call.variants] == [{"name": "a", "x": 1}]


def test_decorator_takes_its_function_first(made):
    use, *_ = made("a = Agent()\n@a.tool(name='n')\ndef f(): ...").uses
    assert (use.call.name, use.call.node["name"].text, decorated_by(use.call).name) == ("kit.Agent.tool", "n", "f")
    assert function_of(use.call.node[0]) == decorated_by(use.call)


@pytest.mark.parametrize(
    ("parameters", "count", "keywords", "expected"),
    [
        ("a", 1, [], True),
        ("a, b", 1, [], False),
        ("a, b=1, *, c=2", 1, [], True),
        ("", 1, [], False),
        ("*a", 2, [], True),
        ("a, /", 0, ["a"], False),
        ("a, **b", 0, ["a", "c"], True),
        ("a", 1, ["a"], False),
    ],
)
def test_what_a_method_accepts(parameters, count, keywords, expected, made):
    call = made(f"class A:\n    def f(self, {parameters}): ...\nAgent(x=A().f)")
    assert function_of(call.node["x"]).accepts(count, keywords) is expected


def test_function_tells_its_types_results_and_reads(made):
    code = """\
from typing import Literal
def f(state: "S", n=1) -> Literal["a"] | None:
    if state["k"]:
        return "a"
class S: ...
Agent(x=f)"""
    function = function_of(made(code).node["x"])
    literal, none = function.return_annotation.parameters
    assert (literal.name, literal.parameters[0].text, none.kind) == ("typing.Literal", "a", "none")
    assert [(each.name, each.has_default) for each in function.parameters] == [("state", False), ("n", True)]
    assert class_of(function.parameters[0].annotation).name == "S"
    assert ([each.text for each in function.returns], function.may_fall_through) == (["a"], True)
    assert [(use.how, use.name) for use in function.uses_of("state")] == [("get", "[k]")]


def test_class_has_the_fields_of_its_own_bases(made):
    call = made("import kit\nclass A(kit.Base):\n    a: int\nclass B(A, total=False):\n    b = 2\nAgent(x=B)")
    own = class_of(call.node["x"])
    assert (own.base, list(own.fields), own.fields["b"].default.value) == ("kit.Base", ["a", "b"], 2)
    assert (own.keywords["total"].value, own.is_open) == (False, False)


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        ("for n, size in [('a', 1), ('b', 2)]:\n    Agent(f'{n}{size}')", ["a1", "b2"]),
        ("SIZES = {'a': 'x'}\nfor n in SIZES:\n    for m in 'y', 'z':\n        Agent(SIZES[n] + m)", ["xy", "xz"]),
        ("for n in ['a', *more()]:\n    Agent(n)", [None]),
    ],
)
def test_a_loop_over_known_items_is_unrolled(loop, expected, made):
    assert [turn.node[0].text for turn in made(loop).turns] == expected


def test_a_value_escapes_to_a_method_that_a_subclass_overrides(made):
    base = "class A:\n    def fill(self, a): ...\n    def run(self):\n        self.fill(Agent())\n"
    assert [use.how for use in made(base + "class B(A):\n    def fill(self, a): ...").uses] == ["escapes"]
