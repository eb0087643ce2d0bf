"""A project with each kind of part that the dialect has, and the text of those parts."""

FILES = {
    "main.py": """\
from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

model = OpenAIChatModel("gpt-6-luna", provider=OpenAIProvider(base_url="https://a.invalid/v1", api_key="k1"))
servers = [MCPToolset(StdioTransport("uvx", ["diary"])), MCPToolset("https://b.invalid").prefixed("b")]
tuner = Agent(model, system_prompt=["Be brief."], toolsets=servers)


@tuner.instructions
def manners():
    return "Be kind."


@tuner.tool_plain
def book(day: str): ...
"""
}
DECLARED = {
    "Command": ["uvx"],
    "Credential": ["k1"],
    "Endpoint": ["https://a.invalid/v1", "https://b.invalid"],
    "Model": ["gpt-6-luna"],
    "Prompt": ["Be brief.", "Be kind."],
    "Tool": ["book"],
}
