from google.adk.agents import Agent
from google.adk.models import Gemini
from pydantic import BaseModel

MODEL = Gemini(model="gemini-2.5-flash")
greeter = Agent(name="greeter")


class Order(BaseModel):
    number: int


def watch(**context):
    return None
