from google.adk.agents import BaseAgent, LlmAgent


class Greeter(BaseAgent):
    greeting: str = "Hello"


class Critic(LlmAgent):
    pass
