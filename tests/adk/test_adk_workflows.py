"""Workflow edges and graphs."""

import pytest

ROOT = "shop/root_agent.yaml"
STEPS = """
from google.adk.agents import Agent
from pydantic import BaseModel

class Order(BaseModel):
    total: int
class Refund(BaseModel): ...
def a(node_input): ...
def b(total): ...
def c(coupon): ...
def order() -> Order: ...
def refund(node_input: Refund): ...
greeter = Agent(name="hello")
made = build()
"""


def workflow(*edges, rest=""):
    text = "agent_class: Workflow\nname: flow\nedges:\n" + "".join(f"  - {edge}\n" for edge in edges) + rest
    return {ROOT: text, "shop/s.py": STEPS, "shop/d.yaml": "name: draft\ninstruction: Write.\n"}


@pytest.mark.parametrize(
    "edges",
    [
        ["[START, [.s.a, .s.b], {agent_class: JoinNode, name: both}]", "[both, d.yaml]"],
        ["[START, d.yaml, .s.a]", "[.s.a, {again: d.yaml, 2: [.s.b, .s.c], __DEFAULT__: draft}]"],
        ["[START, {config_path: d.yaml}]", "[{name: draft}, {code: shop.s.greeter}]", "[hello, .s.a]"],
        ["[START, .s.made]", "[whatever, .s.a]"],
        ["[START, {agent_class: FunctionNode, func_code: .s.a}]", "{from_node: a, to_node: a, route: [x, y]}"],
        ["[START, .s.a, {name: .s.b, other: .s.c}]"],
    ],
)
def test_graph_that_loads(lint, edges):
    assert lint(workflow(*edges), ROOT) == []


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        (["[.s.a, .s.b]"], "3:1 error adk/workflow-graph"),
        (["[start, .s.a]"], "4:6 error adk/unknown-node"),
        (["[START, a]", "[.s.a, .s.b]"], "4:13 error adk/unknown-node"),
        (["[START, .s.a, START]"], "4:19 error adk/workflow-graph"),
        (["[START, {x: .s.a, y: .s.b}]"], "4:14 error adk/workflow-graph"),
        (["[START, .s.a]", "[.s.b, .s.c]"], "5:6 error adk/workflow-graph"),
        (["[START, .s.a]", "[START, a]"], "5:13 error adk/workflow-graph"),
        (["[START, d.yaml, ./d.yaml]"], "4:21 error adk/workflow-graph"),
        (["[START, .s.a, .s.b, a]"], "4:25 error adk/workflow-graph"),
        (["[START, .s.a, {}]"], "4:19 error adk/workflow-graph"),
        (["[START, .s.a, {x: .s.b}, {y: .s.c}]"], "4:30 error adk/workflow-graph"),
        (["[START, .s.a]", "{from_node: a, to_node: .s.b, route: [__DEFAULT__]}"], "5:35 error adk/workflow-graph"),
        (["START", ".s.a"], "3:1 error adk/wrong-type"),
        (["[START, .s.a]", "a"], "5:5 error adk/wrong-type"),
        (["[START, {agent_clas: JoinNode, name: x}]"], "4:14 error adk/unknown-key"),
        (["[START, first]", "[second, .s.a]"], "4:13 error adk/unknown-node"),
        (["[START, 3]"], "4:13 error adk/wrong-type"),
        (["{from_node: START, to: .s.a}"], "4:24 error adk/unknown-key"),
        (["[START, e.yaml]", "[essay, .s.a]"], "4:13 error adk/missing-file"),
        (["[START, .s.z]", "[z, .s.a]"], "4:13 error adk/missing-attribute"),
        (["[START, .s.Order]"], "4:13 error adk/wrong-attribute"),
        (["[START, {name: x, instructoin: Say hi.}]"], "4:23 error adk/unknown-key"),
        (["[START, {name: x, func_code: .s.a}]"], "4:13 error adk/missing-key"),
        (["[START, {agent_class: Workflow, name: x, edges: [[.s.a, .s.b]]}]"], "4:46 error adk/workflow-graph"),
        (["[START, .s.order, .s.refund]"], "4:23 error adk/node-schema"),
    ],
)
def test_mistake(lint, edges, expected):
    assert lint(workflow(*edges), ROOT) == [f"{ROOT}:{expected}"]


def test_parameters_must_be_in_the_state_schema(lint):
    files = workflow("[START, .s.b, .s.c]", rest="state_schema: shop.s.Order\n")
    assert lint(files, ROOT) == [f"{ROOT}:4:19 error adk/node-schema"]


def test_renaming_a_node_in_its_file_breaks_the_edges(lint):
    files = workflow("[START, d.yaml]", "[draft, .s.a]") | {"shop/d.yaml": "name: essay\ninstruction: Write.\n"}
    assert lint(files, "shop/d.yaml") == [f"{ROOT}:5:6 error adk/unknown-node"]
