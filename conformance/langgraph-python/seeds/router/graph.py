from typing import TypedDict  # keep

from langgraph.graph import END, START, StateGraph


class Letter(TypedDict):
    kind: str


def sort(state):
    return {"kind": "question"}


def reply(state, config):
    return {}


def route(state):
    return "answer" if state["kind"] == "question" else "file"


builder = StateGraph(Letter)
builder.add_node(sort)
builder.add_node("reply", reply)
builder.add_edge(START, "sort")
builder.add_conditional_edges("sort", route, {"answer": "reply", "file": END})
builder.add_edge("reply", END)
graph = builder.compile()
graph.invoke({"kind": "complaint"})  # keep
