from typing import TypedDict

from langchain.chat_models import init_chat_model
from langgraph.graph import END, START, StateGraph

model = init_chat_model("anthropic:claude-sonnet-4-6")


class Claim(TypedDict):
    minutes_late: int
    refund: int
    letter: str


def assess(claim: Claim) -> dict:
    return {"refund": 20 if claim["minutes_late"] >= 60 else 0}


def apologise(claim: Claim) -> dict:
    return {"letter": model.invoke(f"Apologise for a late ferry, and offer {claim['refund']} euros.").text}


def decide(claim: Claim) -> str:
    return "pay" if claim["refund"] else "close"


builder = StateGraph(Claim)
builder.add_node(assess)
builder.add_node(apologise)
builder.add_edge(START, "assess")
builder.add_conditional_edges("assess", decide, {"pay": "apologise", "close": END})
graph = builder.compile()
