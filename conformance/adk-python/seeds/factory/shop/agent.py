from google.adk.agents import LlmAgent, LoopAgent
from pydantic import BaseModel


class Answer(BaseModel):  # keep
    text: str


def brief(context):  # keep body
    return "Be brief."


class Counter(LlmAgent):
    visits: int = 0  # keep

    def __init__(self, name):
        super().__init__(name=name, instruction=brief)
        self.visits = 1  # keep


def make_clerk(name):
    return LlmAgent(name=name, output_schema=Answer)


root_agent = LoopAgent(name="shift", max_iterations=1, sub_agents=[make_clerk("early"), Counter("late")])
