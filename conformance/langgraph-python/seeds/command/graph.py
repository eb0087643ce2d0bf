from typing import Literal  # keep

from langgraph.graph import StateGraph  # keep
from langgraph.types import Command, Send
from pydantic import BaseModel  # keep


class Ticket(BaseModel):
    price: int = 0


def check(ticket: Ticket) -> Command[Literal["stamp"]]:
    return Command(goto="stamp", update={"price": ticket.price})


def share(ticket) -> Literal["print"]:
    return Send("print", ticket)


builder = StateGraph(Ticket)  # keep
builder.add_node(check, input_schema=Ticket)
for name in ("stamp", "print"):
    builder.add_node(name, lambda ticket: None)  # keep
builder.set_entry_point("check")  # keep
builder.add_conditional_edges("stamp", share)
builder.compile().invoke({"price": 2})  # keep
