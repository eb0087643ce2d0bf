"""The small projects in the rules' documentation."""

from deflint.api import Example
from deflint_rules.common.standard import changed

GRAPH = """\
from langgraph.graph import MessagesState, StateGraph

builder = StateGraph(MessagesState).add_node("greet", print).set_entry_point("greet")
"""
COMPILED = GRAPH + "graph = builder.compile()\n"
DESK = {
    "desk.py": """\
from typing import TypedDict

from langgraph.graph import END, START, StateGraph


class Letter(TypedDict):
    kind: str


def sort(state):
    return {"kind": "question"}


def reply(state):
    print("Thank you.")


def route(state):
    return "answer" if state["kind"] == "question" else "file"


builder = StateGraph(Letter)
builder.add_node(sort)
builder.add_node(reply)
builder.add_edge(START, "sort")
builder.add_conditional_edges("sort", route, {"answer": "reply", "file": END})
builder.add_edge("reply", END)
builder.compile().invoke({})
"""
}


def desk(old: str, new: str) -> Example:
    return changed(DESK, old, new)


def project(more: str = "", *, graph: str = "./agent.py:graph", code: str = COMPILED, needs: str = '["."]') -> Example:
    """A Python project. `more` is a further entry of its config."""
    entries = [f'"dependencies": {needs}', f'"graphs": {{"agent": "{graph}"}}', *filter(None, [more])]
    return {"langgraph.json": "{\n  " + ",\n  ".join(entries) + "\n}\n", "agent.py": code}
