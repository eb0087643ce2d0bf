"""What `deflint agents` lists of graphs and agents in Python."""

import json

import pytest

from langgraph.projects import config

FILES = {
    "models.py": """\
import os
from langchain_anthropic import ChatAnthropic
WRITER = ChatAnthropic(model="claude-sonnet-4-6", api_key=os.getenv("SHOP_KEY"))
SPARE = ChatAnthropic(model="claude-haiku-4-5")
""",
    "desk.py": """\
from contextlib import asynccontextmanager
from langchain.agents import create_agent
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph_supervisor import create_supervisor
import models
def look_up():
    "Find an order."
clerk = create_agent(models.WRITER, [look_up])
class Desk:
    def __init__(self, model):
        self.model = model
    def write(self, state):
        return {"messages": [self.model.invoke(state["messages"])]}
    def build(self):
        builder = StateGraph(MessagesState).add_node(self.write).add_node("ask", clerk)
        builder.add_edge(START, "write").add_conditional_edges("write", pick, {"more": "ask", "done": END})
        return builder.compile(name="front")
def pick(state): ...
graph = Desk(models.WRITER).build()
@asynccontextmanager
async def opened():
    yield graph
team = create_supervisor([clerk]).compile()
""",
}


@pytest.fixture
def listed(cli):
    def run(files):
        return {each["name"]: each for each in json.loads(cli("agents", "--format", "json", files=files).out)["agents"]}

    return run


def test_graph_has_what_the_code_behind_its_nodes_uses(listed, cli):
    agents = listed(FILES)
    graph = agents["front"]
    assert [*agents] == ["clerk", "front"]
    assert (graph["model"], graph["other_models"]) == ("anthropic/claude-sonnet-4-6", [])
    assert (graph["tools"], graph["sub_agents"], graph["variables"]) == (["look_up"], ["clerk"], ["SHOP_KEY"])
    assert "more" in cli("agents", "--format", "mermaid").out


@pytest.mark.parametrize(
    ("name", "expected"),
    [("graph", ["clerk", "served"]), ("opened", ["clerk", "served"]), ("team", ["clerk", "front", "served"])],
)
@pytest.mark.parametrize(("place", "start"), [("", "."), ("deploy/", "..")])
def test_served_graph_is_listed_once_under_its_name(name, expected, place, start, listed):
    served = config(graphs={"served": f"{start}/desk.py:{name}"}, dependencies=[start])
    assert sorted(listed({**FILES, f"{place}langgraph.json": served})) == expected
