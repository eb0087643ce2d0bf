"""Run a project's main.py, which runs its agents. Each model is made as usual, and a fake answers its requests."""

import runpy
import sys
from pathlib import Path

from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.models.test import TestModel


async def request(_, messages, settings, parameters):
    """The fake calls every tool once."""
    return await TestModel().request(messages, settings, parameters)


AnthropicModel.request = OpenAIChatModel.request = OpenAIResponsesModel.request = request


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    runpy.run_path("main.py")
