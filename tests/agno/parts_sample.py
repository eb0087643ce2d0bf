"""A project with each kind of part that the dialect has, and the text of those parts."""

FILES = {
    "main.py": """\
from agno.agent import Agent
from agno.models.openai import OpenAIChat
from agno.tools.mcp import MCPTools


def book(day: str): ...


model = OpenAIChat(id="gpt-6-luna", base_url="https://a.invalid/v1", api_key="k1")
tools = [book, MCPTools("uvx diary"), MCPTools(url="https://b.invalid")]
Agent(model=model, role="Books tunings.", instructions=["Be brief."], tools=tools)
"""
}
DECLARED = {
    "Command": ["uvx diary"],
    "Credential": ["k1"],
    "Endpoint": ["https://a.invalid/v1", "https://b.invalid"],
    "Model": ["gpt-6-luna"],
    "Prompt": ["Be brief.", "Books tunings."],
    "Tool": ["book"],
}
