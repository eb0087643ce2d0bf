from google.adk.agents import Agent, SequentialAgent

from .settings import MODEL

diagnose = Agent(name="diagnose", model=MODEL, instruction="Find the fault.", output_key="fault")
estimate = Agent(name="estimate", model=MODEL, instruction="Say what mending {fault} costs.")
root_agent = SequentialAgent(name="repairs", sub_agents=[diagnose, estimate])
