"""Run a project's graph.py, which builds a graph and invokes it. OpenAI's client is a fake that answers "done"."""

import importlib
import itertools
import sys
from pathlib import Path
from types import SimpleNamespace

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel


class FakeModel(GenericFakeChatModel):
    def bind_tools(self, *_, **__):
        return self


sys.modules["langchain_openai"] = SimpleNamespace(ChatOpenAI=lambda **_: FakeModel(messages=itertools.repeat("done")))


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    importlib.import_module("graph")
