from typing import Literal

from langchain.chat_models import init_chat_model
from langgraph.graph import END, START, MessagesState, StateGraph

model = init_chat_model("openai:gpt-5.4")


def sort(state: MessagesState):
    return {"messages": [model.invoke(state["messages"])]}


def escalate(state: MessagesState):
    return {"messages": ["A person will call you."]}


def urgency(state: MessagesState) -> Literal["urgent", "routine"]:
    return "urgent" if "urgent" in state["messages"][-1].text else "routine"


builder = StateGraph(MessagesState)
builder.add_node("sort", sort)
builder.add_node("escalate", escalate)
builder.add_edge(START, "sort")
builder.add_conditional_edges("sort", urgency, {"urgent": "escalate", "routine": END})
builder.add_edge("escalate", END)
graph = builder.compile()
