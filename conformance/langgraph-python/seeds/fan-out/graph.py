import operator  # keep
from typing import Annotated, TypedDict  # keep

from langgraph.graph import START, StateGraph  # keep


class Order(TypedDict):
    notes: Annotated[list, operator.add]
    price: int


def weigh(state):  # keep
    return {"notes": ["weighed"], "price": 3}


def wrap(state):  # keep
    return {"notes": ["wrapped"]}


def build():
    builder = StateGraph(Order)
    builder.add_sequence([weigh, ("post", wrap)])
    builder.add_node(wrap).set_entry_point("weigh")
    builder.add_edge(START, "wrap")
    builder.add_edge(["weigh", "wrap"], "post")
    return builder.compile(interrupt_before=["post"], name="orders")


build().invoke({"notes": []})  # keep
