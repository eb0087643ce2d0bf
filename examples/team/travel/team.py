from agno.agent import Agent
from agno.models.anthropic import Claude
from agno.team import Team

trains = Agent(name="trains", model=Claude(id="claude-sonnet-4-6"), instructions="Find a train.")
travel = Team(name="travel", model="openai:gpt-5.4", members=[trains])
