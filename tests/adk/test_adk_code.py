"""References to Python, and classes of the project's own."""

import ast

import pytest

from deflint.syntax.python_older import without_new_syntax

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"
PARTS = """
from google.adk import agents
from google.adk.agents import Agent, BaseAgent

LIMIT = 3
helper = Agent(name="helper")
def price(item, amount): ...
def make(args): ...
@decorated
def wrapped(): ...
class Plain: ...
class Open(BaseAgent): ...
class Strict(agents.LlmAgent): ...
class Stricter(Strict): ...
class Own(Agent):
    config_type = Plain
"""


def tool(name):
    return {ROOT: f"{LLM}tools:\n  - name: {name}\n", "shop/parts.py": PARTS}


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("shop.parts.price", {}, None),
        ("shop.parts.wrapped", {}, None),
        ("shop.parts.cost", {}, "error adk/missing-attribute"),
        ("shop.parts.cost", {"shop/parts.py": "from other import *\n"}, None),
        ("shop.parts.cost", {"shop/parts.py": "def __getattr__(name): ...\n"}, None),
        (
            "shop.parts.cost",
            {"shop/parts.py": "try:\n    from a import cost\nexcept ImportError:\n    cost = 0\n"},
            None,
        ),
        ("shop.parts.cost", {"shop/parts.py": "from .b import *\n", "shop/b.py": ""}, "error adk/missing-attribute"),
        ("shop.parts.cost", {"shop/parts.py": "cost: int\n"}, "error adk/missing-attribute"),
        ("shop.parts.cost", {"shop/parts.py": "def price[T](item: T): ...\n"}, "error adk/missing-attribute"),
        ("shop.parts.price", {"shop/parts.py": "def price[T](item: T): ...\n"}, None),
        ("shop.price", {"shop/__init__.py": "from .parts import price\n"}, None),
        ("shop.cost", {"shop/__init__.py": "from .parts import cost\n"}, "error adk/missing-attribute"),
        ("shop.parts", {}, "error adk/wrong-attribute"),
        ("shop.parts.LIMIT", {}, "error adk/wrong-attribute"),
        ("shop.parts.Plain.method", {}, "error adk/missing-module"),
        ("shop.part.price", {"shop/__init__.py": ""}, "error adk/missing-module"),
        ("shop.part.price", {"shop/__init__.py": "", ".gitignore": "part.py\n"}, "warning adk/missing-module"),
        ("shop.part.price", {}, "error adk/missing-module"),
        ("shop.part.price", {"main.py": "import shop.parts\n"}, "error adk/missing-module"),
        ("shop.part.price", {"requirements.txt": "shop==1.0\n"}, "warning adk/missing-module"),
        ("parts.price", {}, "error adk/missing-module"),
        ("parts.price", {"Dockerfile": "ENV PYTHONPATH=/app/shop\n"}, "warning adk/missing-module"),
        ("parts.price", {"shop/main.py": "if __name__ == '__main__': ...\n"}, "warning adk/missing-module"),
        ("shared.price", {"shared.py": "def price(): ...\n"}, None),
        ("acme_tools.search", {}, "warning adk/missing-module"),
        ("acme_tools.search", {"requirements.txt": "acme-tools==1.0\n"}, None),
        (".parts.price", {}, "error adk/dotted-path"),
        ("shop.parts:price", {}, "error adk/dotted-path"),
        ("price", {}, "error adk/unknown-tool"),
        ("json.dumps", {}, "error adk/blocked-module"),
        ("distutils.spawn.spawn", {}, "error adk/blocked-module"),
        ("google.adk.cli.cli.run", {}, "error adk/blocked-module"),
        ("google.adk.tools._node_tool.NodeTool", {}, "error adk/blocked-module"),
    ],
)
def test_tool_reference(lint, name, files, expected):
    assert lint(tool(name) | files) == ([f"{ROOT}:4:11 {expected}"] if expected else [])


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("sub_agents: [{code: shop.parts.helper}]", None),
        ("sub_agents: [{code: shop.parts.Open}]", "3:21 error adk/wrong-attribute"),
        ("sub_agents: [{code: shop.parts.price}]", "3:21 error adk/wrong-attribute"),
        ("sub_agents: [{code: helper}]", "3:21 error adk/dotted-path"),
        ("model_code: {name: .parts.helper}", None),
        ("model_code: {name: .parts.Plain}", "3:20 error adk/wrong-attribute"),
        ("output_schema: {name: shop.parts.price}", "3:23 error adk/wrong-attribute"),
        ("after_tool_callbacks: [{name: shop.parts.log}]", "3:31 error adk/missing-attribute"),
        ("tools: [{name: shop.parts.make, args: {a: 1}}]", None),
        ("tools: [{name: shop.parts.price, args: {a: 1}}]", "3:16 error adk/wrong-attribute"),
        ("tools: [{name: FunctionTool, args: {func: shop.parts.cost}}]", "3:43 error adk/missing-attribute"),
        ("agent_class: shop.parts.Plain", "3:14 error adk/wrong-attribute"),
        ("agent_class: shop.parts.Missing\ncolour: red", "3:14 error adk/missing-attribute"),
        ("agent_class: shop.parts.Open\ntools: 3", None),
        ("agent_class: shop.parts.Own\ncolour: red", None),
        ("agent_class: shop.parts.Stricter\ncolour: red", "4:1 error adk/unknown-key"),
        ("agent_class: shop.parts.Open\nsub_agents: [{config_path: a.yaml}]", "4:28 error adk/missing-file"),
        ("agent_class: shop.parts.Own\nsub_agents: [{config_path: a.yaml}]", "4:28 warning adk/missing-file"),
    ],
)
def test_other_reference(lint, rest, expected):
    found = lint({ROOT: f"{LLM}{rest}\n", "shop/parts.py": PARTS}, ignore=["adk/args-under-web"])
    assert found == ([f"{ROOT}:{expected}"] if expected else [])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("any_clone.parts.price", None), ("any_clone.parts.cost", "missing-attribute"), ("parts.price", "missing-module")],
)
def test_agent_at_the_repository_root(lint, name, expected):
    files = {path.removeprefix("shop/"): text for path, text in tool(name).items()}
    assert lint(files) == ([f"root_agent.yaml:4:11 error adk/{expected}"] if expected else [])


def test_a_module_that_cannot_be_imported_is_reported_where_it_is_broken(lint):
    files = {**tool("shop.parts.price"), "shop/parts.py": "from common.money import price\n"}
    found = lint({**files, "common/__init__.py": "", "common/money.py": "def price(:\n"}, "common/money.py")
    assert found == ["common/money.py:1:11 error common/invalid-python"]


def test_sub_agent_in_a_subfolder_imports_from_above_the_root(lint):
    files = {ROOT: f"{LLM}sub_agents: [{{config_path: desks/b.yaml}}]\n", "shop/desks/parts.py": PARTS}
    desk = "name: b\ninstruction: Hi.\ntools: [{{name: {}.parts.price}}]\n"
    assert lint({**files, "shop/desks/b.yaml": desk.format("shop.desks")}, "shop/desks/b.yaml") == []
    found = lint({"shop/desks/b.yaml": desk.format("desks")}, "shop/desks/b.yaml")
    assert found == ["shop/desks/b.yaml:3:16 error adk/missing-module"]


def test_code_agent_in_a_file_that_is_loaded_twice(lint):
    twice = "  - {name: AgentTool, args: {agent: {config_path: b.yaml}}}\n" * 2
    files = {ROOT: f"{LLM}tools:\n{twice}", "shop/b.yaml": f"{LLM}sub_agents: [{{code: shop.parts.helper}}]\n"}
    found = lint({**files, "shop/parts.py": PARTS}, ignore=["adk/args-under-web"])
    assert found == ["shop/b.yaml:3:21 error adk/second-parent"]


@pytest.mark.parametrize("named", ["shop/tools/__init__.py", "shop/tools/money.py"])
def test_named_module_reports_only_what_it_breaks(lint, named):
    files = {
        ROOT: f"{LLM}colour: red\nsub_agents: [{{config_path: b.yaml}}]\n",
        "shop/b.yaml": "name: b\ninstruction: Hi.\ntools: [{name: shop.tools.price}]\n",
        "shop/tools/__init__.py": "from .money import price\n",
        "shop/tools/money.py": "def cost(): ...\n",
    }
    assert lint(files, named) == ["shop/b.yaml:3:16 error adk/missing-attribute"]


@pytest.mark.parametrize(
    "code",
    [
        "def first[T: (int, list[str]), *Ts](x): ...",
        "class first[T](Base): ...",
        "type first[T] = list[T] | None",
        'first = f"{row["a"]:>{width}} {{ {", ".join(f"{x!r}" for x in y[1:])} \\{z}"  # it\'s "fine',
        'first = f"{\n  x  # why\n}" + rf"\\d{"}"}" + t"{x}" + "def f[T]"',
        "try:\n    first = 1\nexcept A, b.C:\n    pass",
    ],
)
def test_newer_syntax_is_rewritten_for_python_3_11(code):
    tree = ast.parse(without_new_syntax(f"{code}\nlast = 1\n"), feature_version=(3, 11))
    assert "first" in ast.dump(tree.body[0])
    assert ast.unparse(tree.body[1]) == "last = 1"
    assert tree.body[1].lineno == code.count("\n") + 2


@pytest.mark.parametrize("code", ['f"{é["a"]}"', 'f"{\n  x\n\n}"', 't"{x}"', 'f"""{\n"""a"""}"""'])
def test_what_follows_a_newer_string_keeps_its_column(code):
    (statement,) = ast.parse(without_new_syntax(f"g({code}, last)"), feature_version=(3, 11)).body
    last, line = statement.value.args[1], f"g({code}, last)".split("\n")[-1]
    assert (last.lineno, len(line) - 5 <= last.col_offset <= len(line.encode()) - 5) == (code.count("\n") + 1, True)


def test_broken_field_of_a_string_is_no_newer_syntax():
    with pytest.raises(SyntaxError):
        without_new_syntax('x = f"{a b}"')
