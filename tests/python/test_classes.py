"""What a class does with `self`, and what stands behind a call's arguments."""

from deflint_rules.common.python.defined import classes_in, function_around, function_of
from deflint_rules.common.python.parts import environment_of


def test_uses_of_self(made):
    call = made("class A:\n    def f(self):\n        one = self.table['a']\n        return Agent(config=one)")
    (use,) = classes_in(call.file)[0].uses_of_self
    assert [(each.text, each.is_item, each.place.text) for each in use.selectors] == [
        ("table", False, "self.table"),
        ("a", True, "'a'"),
    ]
    assert function_around(use).name == "f"
    assert [(each.how, each.name, each.call) for each in use.further] == [("passed", "config", call)]


def test_members_that_a_body_shows(made):
    plain, inner, other = classes_in(made("class A:\n    class B: pass\nclass C:\n    if x: y = Agent()").file)
    assert (plain.classes, plain.is_plain, other.is_plain) == ({"B": inner}, True, False)


def test_strings_behind_arguments(made):
    call = made("one = load('x.yaml')['a']\nAgent(role=one['role'], goal='g', **more('b'))")
    assert call.strings_behind("role", None) == {"x.yaml", "a", "role", "b"}


def test_result_for_an_argument(made):
    node = made("def hook(given):\n    given['b'] = 2\n    return {**given, 'c': 3}\nAgent(f=hook, x={'a': 1})").node
    assert [each.value for each in function_of(node["f"]).returns_for(node["x"])] == [{"a": 1, "b": 2, "c": 3}]


def test_partial_gives_its_keywords(made):
    call = made("import functools\nmake = functools.partial(Agent, a=1, b=2)\nmake(b=3)")
    assert call.node.value == {"a": 1, "b": 3}


def test_what_a_module_sets_in_the_environment(made):
    assert environment_of(made("import os\nos.environ['M'] = 'x'\nAgent()").file)["M"].text == "x"


def test_bare_decorator_keeps_its_name_and_is_no_mention(made):
    call = made("from kit import crew\nclass A:\n    @crew\n    def crew(self): return Agent()\nA().crew().run()")
    assert [(use.how, use.name) for use in call.uses] == [("method", "run")]
    assert [each.name for each in function_around(call).decorators] == ["kit.crew"]
