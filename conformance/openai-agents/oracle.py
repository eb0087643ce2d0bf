"""Run a project's main.py, then each of its agents once. OpenAI's client is a fake that answers "{}"."""

import runpy
import sys
from pathlib import Path

from agents import Agent, Runner
from openai.resources.chat.completions import AsyncCompletions
from openai.resources.responses import AsyncResponses
from openai.types.chat import ChatCompletion
from openai.types.responses import Response


def check(model, tools=(), **_):
    """As the service does, refuse a name that is no text."""
    names = [model, *(tool["name"] for tool in tools or () if "name" in tool)]
    if not all(isinstance(name, str) for name in names):
        raise TypeError("a name is not a string")


async def respond(_, **request):
    check(**request)
    text = {"type": "output_text", "text": "{}", "annotations": []}
    message = {"type": "message", "id": "1", "role": "assistant", "status": "completed", "content": [text]}
    return Response.construct(id="1", status="completed", output=[message])


async def complete(_, **request):
    check(**request)
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "{}"}}
    return ChatCompletion.construct(id="1", choices=[choice])


AsyncResponses.create, AsyncCompletions.create = respond, complete


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    for value in runpy.run_path("main.py").values():
        if isinstance(value, Agent):
            Runner.run_sync(value, "Hello")
