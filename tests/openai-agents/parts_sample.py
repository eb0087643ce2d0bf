"""A project with each kind of part that the dialect has, and the text of those parts."""

FILES = {
    "main.py": """\
from agents import Agent, OpenAIChatCompletionsModel, function_tool
from agents.mcp import MCPServerSse, MCPServerStdio
from openai import AsyncOpenAI


@function_tool
def book(day: str): ...


client = AsyncOpenAI(base_url="https://a.invalid/v1", api_key="k1")
servers = [MCPServerStdio({"command": "uvx", "args": ["diary"]}), MCPServerSse(params={"url": "https://b.invalid"})]
model = OpenAIChatCompletionsModel("gpt-6-luna", client)
Agent("Tuner", "Books tunings.", instructions="Be brief.", model=model, tools=[book], mcp_servers=servers)
"""
}
DECLARED = {
    "Command": ["uvx"],
    "Credential": ["k1"],
    "Endpoint": ["https://a.invalid/v1", "https://b.invalid"],
    "Model": ["gpt-6-luna"],
    "Prompt": ["Be brief.", "Books tunings."],
    "Tool": ["book"],
}
