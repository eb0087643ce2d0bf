"""A project with each kind of part that the dialect has, and the text of those parts."""

FILES = {
    "main.py": """\
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamablehttp_client
from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.tools.mcp import MCPClient


@tool
def book(day: str): ...


diary = MCPClient(lambda: stdio_client(StdioServerParameters(command="uvx", args=["diary"])))
maps = MCPClient(lambda: streamablehttp_client("https://b.invalid"))
model = OpenAIModel(model_id="gpt-6-luna", client_args={"base_url": "https://a.invalid/v1", "api_key": "k1"})
Agent(model, system_prompt="Be brief.", tools=[book, diary] + maps.list_tools_sync())
"""
}
DECLARED = {
    "Command": ["uvx"],
    "Credential": ["k1"],
    "Endpoint": ["https://a.invalid/v1", "https://b.invalid"],
    "Model": ["gpt-6-luna"],
    "Prompt": ["Be brief."],
    "Tool": ["book"],
}
