"""One table of modules, through each dialect whose files name Python."""

import pytest

from support import AGENT

TOOL = "def price(item):\n    return 3\n"
CREW = '{"name": "c", "agents": ["clerk"], "tasks": [{"description": "d", "expected_output": "e", "agent": "clerk"%s}]}'
FUNCTION = "{name: p, type: function, description: d, file: shop/tools.py, function: price}"
ROOT = "name: a\nmodel: gemini-3.5-flash\ninstruction: Sell.\n"
PROJECT = '[project]\nname = "c"\nversion = "1"\n[tool.crewai]\ntype = "crew"\ndefinition = "crew.jsonc"\n'
NAMING = {
    "holodeck": (
        {
            "agent.yaml": AGENT
            + "tools:\n  - {name: p, type: function, description: d, file: shop/tools.py, function: price}\n"
        },
        "agent.yaml:8:78 error holodeck/missing-function",
    ),
    "adk": (
        {"shop/root_agent.yaml": ROOT + "tools:\n  - name: shop.tools.price\n"},
        "shop/root_agent.yaml:5:11 error adk/missing-attribute",
    ),
    "langgraph": (
        {"langgraph.json": '{"dependencies": ["."], "graphs": {"a": "shop.tools:price"}}'},
        "langgraph.json:1:41 error langgraph/missing-name",
    ),
    "crewai": (
        {
            "crew.jsonc": CREW % ', "callback": {"python": "shop.tools.price"}',
            "agents/clerk.jsonc": '{"role": "r", "goal": "g", "backstory": "b", "llm": "gpt-6-luna"}',
            "pyproject.toml": PROJECT,
        },
        "crew.jsonc:1:132 error crewai/python-reference",
    ),
}
OTHERS = {
    "shop/__init__.py": "",
    "shop/stock.py": TOOL,
    "shop/empty.py": "",
    "shop/left.py": "from shop.empty import *\n",
    "shop/right.py": "from shop.empty import *\n",
}
each_dialect = pytest.mark.parametrize("dialect", NAMING)


def indented(code):
    return "".join(f"    {line}\n" for line in code.splitlines())


@each_dialect
@pytest.mark.parametrize(
    "code",
    [
        TOOL,
        "from shop.stock import price\n",
        "from shop.stock import *\n",
        "from installed import *\n",
        f"if ready():\n{indented(TOOL)}",
        f"try:\n    from fast import price\nexcept ImportError:\n{indented(TOOL)}",
        "globals().update(made())\n",
        'def price(item):\n    return f"{item["a"]}"\n',
        ("# coding: latin-1\nCAFE = 'é'\n" + TOOL).encode("latin-1"),
        "\ufeff" + TOOL.replace("\n", "\r\n"),
    ],
)
def test_an_import_gives_the_name(dialect, code, lint):
    assert lint({**NAMING[dialect][0], **OTHERS, "shop/tools.py": code}) == []


@each_dialect
@pytest.mark.parametrize(
    "code",
    [
        "",
        f'if __name__ == "__main__":\n{indented(TOOL)}',
        f"from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n{indented(TOOL)}",
        "price: object\n",
        TOOL + "del price\n",
        "from shop.empty import *\n",
        "from shop.empty import price\n",
        "from shop.left import *\nfrom shop.right import *\n",
    ],
)
def test_an_import_gives_no_such_name(dialect, code, lint):
    files, finding = NAMING[dialect]
    assert lint({**files, **OTHERS, "shop/tools.py": code}) == [finding]


@each_dialect
@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("<<<<<<< HEAD\n" + TOOL, "1:1 error common/invalid-python"),
        ("LIMITS = [1,\n" + TOOL, "1:10 error common/invalid-python"),
        (TOOL.encode("utf-16"), "1:1 error common/invalid-python"),
        ("from shop.stok import price as other\n" + TOOL, "1:11 error common/missing-import"),
        ("from shop.stock import LIMIT\n" + TOOL, "1:24 error common/missing-import"),
    ],
)
def test_module_cannot_be_imported(dialect, code, finding, lint):
    assert lint({**NAMING[dialect][0], **OTHERS, "shop/tools.py": code}) == [f"shop/tools.py:{finding}"]


@each_dialect
def test_naming_a_module_brings_in_the_agent_behind_its_importer(dialect, lint):
    files, finding = NAMING[dialect]
    assert lint({**files, **OTHERS, "shop/tools.py": "from shop.empty import *\n"}, "shop/empty.py") == [finding]


@pytest.mark.parametrize(
    "base", ["from agents import Agent as Clerk\n", "import agents\nclass Clerk(agents.Agent): ...\n"]
)
def test_agent_is_read_where_its_class_comes_through_an_own_module(base, lint):
    files = {"base.py": base, "main.py": 'from base import Clerk\nClerk(name="a", instruction="Sell.")\n'}
    assert lint(files) == ["main.py:2:17 error openai-agents/unknown-key"]
