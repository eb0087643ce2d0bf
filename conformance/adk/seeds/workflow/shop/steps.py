from google.adk.agents import Agent
from pydantic import BaseModel

thanker = Agent(name="thanker")


class Order(BaseModel):
    number: int


class State(BaseModel):
    total: int = 0


def judge(node_input: Order):
    return node_input


def price(node_input):
    return node_input


def pay(total):
    return total
