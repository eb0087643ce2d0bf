"""Load an agent as the `adk` command does, and run one turn.

Gemini is a fake that calls each of its tools once and then answers. Toolsets offer nothing, so no server is started.
"""

import asyncio
from pathlib import Path

from google.adk.apps import App
from google.adk.cli.utils.agent_loader import AgentLoader
from google.adk.models import Gemini, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.mcp_tool import McpToolset
from google.genai import types


async def answer(self, llm_request, stream=False):
    has_called = any(part.function_response for content in llm_request.contents for part in content.parts or ())
    names = [] if has_called else [name for name in llm_request.tools_dict if name != "transfer_to_agent"]
    calls = [types.Part.from_function_call(name=name, args={"request": "Hello"}) for name in names]
    yield LlmResponse(content=types.Content(role="model", parts=calls or [types.Part(text='{"text": "done"}')]))


async def no_tools(self, readonly_context=None):
    return []


Gemini.generate_content_async = answer
McpToolset.get_tools = no_tools


def load(folder: Path) -> None:
    found = AgentLoader(str(folder)).load_agent("shop")
    runner = InMemoryRunner(app=found if isinstance(found, App) else App(name="shop", root_agent=found))
    events = asyncio.run(asyncio.wait_for(runner.run_debug("Hello", quiet=True), 20))
    if failed := next((event for event in events if event.error_code), None):
        raise RuntimeError(failed.error_message)
