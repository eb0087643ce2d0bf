"""Graphs and agents in Python: wiring, state, arguments, models and runs."""

import pytest

from langgraph.projects import brief, config

HEAD = """\
import operator, os
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict
from langchain.agents import create_agent
from langchain.chat_models import init_chat_model
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, create_react_agent, tools_condition
from langgraph.types import Command, Send
from pydantic import BaseModel
class S(TypedDict):
    n: NotRequired[int]
    log: Annotated[list, operator.add]
class P(BaseModel):
    n: int = 0
def a(state): return {"n": 1}
def b(state): return {"log": []}
g = StateGraph(S)
g.add_node(a).add_edge(START, "a")
"""
COMPILE = "\napp = g.compile()\n"


@pytest.fixture
def found(check):
    """The findings in some code after `HEAD`, whose lines count from 1."""

    def run(code, tail=COMPILE, files=None):
        lines = brief(check({"main.py": HEAD + code + tail, **(files or {})}))
        split = (line.partition(":") for line in lines)
        return "; ".join(f"{int(line) - HEAD.count(chr(10))}:{rest}" for line, _, rest in split)

    return run


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('g.add_node("check", b).add_edge("a", "chekc")', '1:38 error unknown-node -> "check"'),
        ('g.add_edge("a", "END")', "1:17 error unknown-node"),
        ('g.add_edge("a", "gone").add_edge("gone", END)', "1:17 error unknown-node"),
        ('if os.getenv("X"):\n g.add_edge("a", "gone")', "2:18 warning unknown-node"),
        ('for n in ("a", "gone"):\n g.add_edge(n, END)', "1:16 error unknown-node"),
        ('g.add_edge(END, "a")', "1:12 error unknown-node"),
        ('g.add_edge(["a", "b"], END)\ng.add_node(b).add_edge(START, "b")', "1:18 error unknown-node"),
        ('g.add_conditional_edges("a", tools_condition)', "1:30 error unknown-node"),
        ('g.add_conditional_edges("a", lambda s: "x")', "1:40 warning unknown-node"),
        ('def r(s) -> Literal["gone"]: return s["n"]\ng.add_conditional_edges("a", r)', "1:21 error unknown-node"),
        ('def c(s) -> Command[Literal["x"]] | dict: ...\ng.add_node(c)', '1:29 error unknown-node -> "c"'),
        ('def c(s): return Command(goto="x")\ng.add_node(c).add_edge("a", "c")', "1:31 warning unknown-node"),
        ('g.add_node("c", b, destinations=("x",)).add_edge("a", "c")', "1:34 error unknown-node"),
        ('g.compile(interrupt_before=["x"])', "1:29 error unknown-node"),
        ("h = StateGraph(S).add_node(a).compile()", "1:5 error no-entry"),
        ("g.add_node(a)", "1:12 error node-name"),
        ('g.add_node("x:y", b).add_edge("a", "x:y")', "1:12 error node-name"),
        (
            'def r(s): return END\ng.add_conditional_edges("a", r)\ng.add_conditional_edges("a", r)',
            "3:30 error node-name",
        ),
        ('g.add_conditional_edges("a", lambda s: END, {"go": "a"})', "1:40 error unmapped-answer"),
        ('g.add_conditional_edges("a", lambda s: "END", {END: END})', "1:40 error unmapped-answer"),
        ('g.add_conditional_edges("a", lambda s: "a" if s else END, ["a"])', "1:40 warning unmapped-answer"),
        ('g.add_node(b).add_node("c", a).add_edge("b", "c")', "1:12 warning unreachable-node"),
        ('g.add_node("c", lambda: {}).add_edge("a", "c")', "1:17 error node-function"),
        ('g.add_node("c", lambda s: "x").add_edge("a", "c")', "1:27 error node-function"),
        ('g.add_node("c", lambda s: END if s else {}).add_edge("a", "c")', "1:27 warning node-function"),
        ('g.add_conditional_edges("a", lambda s: None)', "1:40 error node-function"),
        ('g.add_node("c", lambda s: {"lgo": 1}).add_edge("a", "c")', '1:28 warning state-key -> "log"'),
        ('g.add_node("c", lambda s: Command(update={"x": 1})).add_edge("a", "c")', "1:43 warning state-key"),
        ('def c(s): print(s["x"])\ng.add_node(c).add_edge("a", "c")', "1:19 error state-read"),
        ('def c(s): print(s.n)\ng.add_node(c).add_edge("a", "c")', "1:17 error state-read"),
        ('def c(s: P): print(s["n"])\ng.add_node(c).add_edge("a", "c")', "1:22 error state-read"),
        ('def c(s: P): print(s.x)\ng.add_node(c).add_edge("a", "c")', "1:20 error state-read"),
        ('def c(s):\n s["n"] += 1\ng.add_node(c).add_edge("a", "c")', "2:4 warning lost-change"),
        ('def r(s):\n s["n"] = 1\n return END\ng.add_conditional_edges("a", r)', "2:4 warning lost-change"),
        ('g.add_node("c", lambda s: {"n": 2}).add_edge(START, "c")', "1:28 error concurrent-write"),
        ('g.add_node("c", lambda s: {**s}).add_edge(START, "c")', "1:30 warning concurrent-write"),
        (
            'g.add_node("c", lambda s: {"n": 2})\n'
            'g.add_conditional_edges("a", lambda s: [Send("c", x) for x in s["log"]])',
            "1:28 warning concurrent-write",
        ),
        ('g.add_node("c")', "1:3 error missing-key"),
        ('g.add_edge("a", b)', "1:17 error wrong-type"),
        ('g.add_node("c", StateGraph(S)).add_edge("a", "c")', "1:17 error wrong-type"),
        ("g.compile(checkpointer=InMemorySaver)", "1:24 error wrong-type -> ()"),
        ("g.compile(recursion_limit=3)", "1:11 error unknown-key"),
        ('g.add_node("c", b, retries=1).add_edge("a", "c")', "1:20 warning unknown-key -> retry_policy"),
        ('g.add_conditional_edge("a", b)', "1:3 error common/not-in-release -> add_conditional_edges"),
        ("g.invoke({})", "1:3 error invocation"),
        ("g.compile().add_node(b)", "1:13 error invocation"),
        ("g.compile(InMemorySaver()).invoke({}, {'configurable': {}})", "1:28 error invocation"),
        ('async def c(s): ...\ng.add_node(c).add_edge("a", "c").compile().invoke({})', "2:44 error invocation"),
        ('create_agent("gpt-6-luna", prompt="x")', "1:28 error unknown-key -> system_prompt"),
        ('g.add_conditional_edges("a", lambda s: "x", {"x": None})', "1:51 error wrong-type"),
        ('g.add_node("c", {"x": "y"}).add_edge("a", "c")', "1:23 error wrong-type"),
        ('g.add_sequence([("c", None)]).add_edge("a", "c")', "1:17 error wrong-type"),
        ('def r(s): print(s)\ng.add_conditional_edges("a", r)', "1:5 error node-function"),
        ('def r(s):\n if s: return END\ng.add_conditional_edges("a", r)', "1:5 warning node-function"),
        ('def c(s):\n s["x"] = 1\n return s\ng.add_node(c).add_edge("a", "c")', "2:4 warning state-key"),
        (
            'g.add_node("c", lambda s: s).add_node("d", a).add_edge("a", "c").add_edge("a", "d")',
            "-3:23 error concurrent-write",
        ),
        ('init_chat_model("openai/x")', '1:17 error model -> "openai:x"'),
        ('g.add_conditional_edges("a", {"x": END})', "1:36 error wrong-type"),
        ('g.add_node(b).add_edge("a", "b").add_edge("b", "a")', "1:48 warning endless-loop"),
        ('g.add_node("c", lambda s: S(x=1)).add_edge("a", "c")', "1:29 warning state-key"),
        ('g.compile().invoke({"lgo": [], "extra": 1})', '1:21 warning state-key -> "log"'),
        (
            'g.add_node("c", a).add_node("d", lambda s: {"n": 2}).add_edge("a", "c")\n'
            'g.add_conditional_edges("a", lambda s: "d")',
            "1:45 warning concurrent-write",
        ),
        (
            'from langgraph.checkpoint.sqlite import SqliteSaver as Q\ng.compile(Q.from_conn_string("db"))',
            "2:11 error wrong-type",
        ),
        ("g.add_sequence([])", "1:16 error invalid-value"),
        ('g.compile(interrupt_before="a")', "1:28 error wrong-type"),
        ("StateGraph(P())", "1:12 warning wrong-type"),
        ('g.add_node("c", lambda s: Command(got="a")).add_edge("a", "c")', "1:35 error unknown-key -> goto"),
        ("h = g.compile(),\nh.invoke({})", "2:3 error invocation"),
        ('g.compile().invoke("Hello")', "1:20 error invocation"),
        ("g.compile().inovke({})", "1:13 error invocation"),
        ('create_react_agent("gpt-6-luna")', "1:1 error missing-key"),
        ('create_agent("gpt-6-luna", [a])', "-3:5 error missing-key"),
        ('create_agent("google:gemini-3.5-flash")', '1:14 error model -> "google_genai:gemini-3.5-flash"'),
        ('create_agent(os.getenv("M", "llama3"))', "1:29 warning model"),
        ('create_agent(init_chat_model("x", model_provider="opnai"))', '1:50 error model -> "openai"'),
    ],
)
def test_fault(code, expected, found):
    assert found(code) == expected


def test_change_after_compiling_is_lost(found):
    assert found('g.compile()\ng.add_edge("a", END)', "") == "2:3 warning lost-change"


@pytest.mark.parametrize(
    "code",
    [
        'for n in names():\n g.add_node(n, b)\ng.add_edge("a", "x")',
        'for n, f in {"b": b, "c": a}.items():\n g.add_node(n, f)\ng.add_edge("a", "b").add_edge("b", "c")',
        'def r(s):\n to = s.get("to", "DONE")\n return END if to == "DONE" else to\ng.add_conditional_edges("a", r)',
        'def r(s):\n to = "none"\n if s: to = "a"\n if to == "none": return END\n return to\n'
        'g.add_conditional_edges("a", r, ["a", END])',
        'def c(s):\n done = ""\n if s: done = {}\n return done\ng.add_node(c).add_edge("a", "c")',
        '({"x": a} | wrap()).invoke("Hello")',
        'import other\nclass T(other.AgentState): x: int\nStateGraph(T).add_node(a).set_entry_point("a").compile()',
        'g.compile(interrupt_before=["a" if wrap() else "x"])',
        'from langgraph.checkpoint.sqlite import SqliteSaver as Q\nwith Q.from_conn_string("db") as q: g.compile(q)',
        'g.add_node("c", lambda s: {"log": [input()]}).add_edge("a", "c").add_edge("c", "a")',
        'g.add_node(**options())\ng.add_edge("a", "x")',
        'import extras\nextras.fill(g)\ng.add_edge("a", "x")',
        'if os.getenv("X"):\n g.add_node(b)\nelse:\n g.add_node("b", a)\ng.add_edge("a", "b")',
        'if False:\n g.add_edge("a", "x")',
        'def unused():\n StateGraph(S).add_edge("x", "y").compile()',
        'StateGraph(S).add_edge("x", "y")',
        'class Mine(StateGraph):\n def fill(self): ...\nMine(S).add_edge("x", "y").compile()',
        'import other\nother.StateGraph(S).add_edge("x", "y").compile()',
        "import pytest\nwith pytest.raises(ValueError):\n StateGraph(S).compile()",
        'g.add_node(ToolNode([])).add_conditional_edges("a", tools_condition)',
        'g.add_node(create_agent("gpt-6-luna", name="x")).add_edge("a", "x")',
        'def r(s) -> Literal["x"]: return "x"\ng.add_conditional_edges("a", r, {"x": END})',
        'g.add_conditional_edges("a", lambda s: "x", routes())',
        'def r(s): return "b" if s["n"] else END\n'
        'g.add_node(b).add_conditional_edges("a", r, ["b"]).add_conditional_edges("b", r, [END])',
        'def jump(): return Command(goto="b")\ng.add_node("c", lambda s: wrap(jump)).add_edge("a", "c").add_node(b)',
        'import other\ng.add_node("c", other.node).add_edge("a", "c").add_node(b)',
        'def c(s): return Command(goto="x", graph=Command.PARENT)\ng.add_node(c).add_edge("a", "c")',
        'class C:\n def __call__(self, s, config): return {"n": s["n"]}\ng.add_node("c", C()).add_edge("a", "c")',
        'h = StateGraph(dict).add_node("c", lambda s: {"x": s["y"]}).set_entry_point("c").compile()',
        'T = TypedDict("T", {"n": int})\nStateGraph(T).add_node(a).set_entry_point("a").compile()',
        'import other\nclass T(other.Base): x: int\nStateGraph(T).add_node(a).set_entry_point("a").compile()',
        'def c(s):\n if isinstance(s, P): print(s.n)\ng.add_node(c).add_edge("a", "c")',
        'def c(s):\n if "x" in s: print(s["x"])\ng.add_node(c).add_edge("a", "c")',
        'def c(s):\n s["n"] = 1\n return s\ng.add_node(c).add_edge("a", "c")',
        'def c(s):\n s["n"] = 1\n print(s["n"])\ng.add_node(c).add_edge("a", "c")',
        'g.add_node(b).add_node("c", b).add_edge("a", "b").add_edge("a", "c")',
        'g.add_node("c", a, defer=True).add_edge(START, "c")',
        "g.compile(InMemorySaver()).invoke({}, {'configurable': {'thread_id': 1}})",
        "sub = g.compile(InMemorySaver())\ndef node(s): sub.invoke(s)\nprint(node)",
        'create_agent(init_chat_model("llama3", model_provider="ollama").bind_tools([]))',
    ],
)
def test_quiet(code, found):
    unbound = "from installed import names, options, routes, wrap\n"
    assert found(unbound + code) == ""


def test_tests_are_left_alone(check):
    assert brief(check({"tests/test_graph.py": HEAD + 'g.add_edge("a", "x")' + COMPILE})) == []


def test_server_compiles_a_builder_that_it_is_given(found):
    served = {"langgraph.json": config(graphs={"a": "./main.py:g"}, dependencies=["."])}
    assert found('g.add_edge("a", "x")', "", served) == "1:17 error unknown-node"


def test_naming_a_module_of_constants_reports_the_edge_that_it_breaks(check):
    files = {"main.py": f'{HEAD}from names import LAST\ng.add_edge("a", LAST){COMPILE}', "names.py": 'LAST = "x"'}
    assert brief(check(files, "names.py")) == ["1:8 error unknown-node"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"requirements.txt": "langgraph\nlangchain[anthropic]\n"}, ""),
        ({"requirements.txt": "langgraph\nlangchain\n"}, "1:14 warning common/missing-package"),
        ({"requirements.txt": "langgraph\nlangchain-anthropic\n"}, "1:1 warning common/missing-package"),
        (
            {"requirements.txt": "langgraph==1.3.6\n    # via langchain\nlangchain==1.7.1\n"},
            "1:14 error common/missing-package",
        ),
        (
            {
                "requirements.txt": "langgraph\nlangchain\n",
                "langgraph.json": config(graphs={"a": "./main.py:app"}, dependencies=[".", "langchain_anthropic"]),
            },
            "",
        ),
    ],
)
def test_provider_needs_its_package(files, expected, found):
    assert found('create_agent("claude-sonnet-4-6")', files=files) == expected


@pytest.mark.parametrize(
    "code", ["from langgraph.checkpoint.sqlite import SqliteSaver", 'create_react_agent("gpt-6-luna", [])']
)
def test_langgraph_brings_no_database_and_no_langchain(code, found):
    files = {"requirements.txt": "langgraph\nlangchain-openai\n"}
    assert found(code, files=files) == "1:1 warning common/missing-package"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("g.compile(speed=1)", "1:11 warning unknown-key"),
        ("g.add_loop()", "1:3 warning common/not-in-release"),
        ('create_agent("novel:model")', "1:14 warning model"),
        ('create_agent("gpt-6-luna", system_prompt=a)', "1:42 warning wrong-type"),
        ('create_agent("opnai:gpt-6-luna")', '1:14 error model -> "openai:gpt-6-luna"'),
    ],
)
def test_newer_release_is_not_blocked(code, expected, found):
    assert found(code, files={"requirements.txt": "langgraph==9.0.0\nlangchain[openai]==9.0.0\n"}) == expected


@pytest.mark.parametrize(("release", "expected"), [("0.4.10", "1:12 error node-name"), ("0.5.0", "")])
def test_node_may_be_named_as_a_key_only_in_later_releases(release, expected, found):
    assert (
        found('g.add_node("n", b).add_edge("a", "n")', files={"requirements.txt": f"langgraph=={release}"}) == expected
    )


def test_target_names_a_release_of_the_library(cli):
    files = {"main.py": HEAD + 'g.add_node("c", b, input_schema=S).add_edge("a", "c")' + COMPILE}
    assert "20:20: error[langgraph/unknown-key]" in cli("check", "--target", "langgraph=0.4", files=files).out
    assert "no findings" in cli("check", "--target", "langgraph=1.0").out
