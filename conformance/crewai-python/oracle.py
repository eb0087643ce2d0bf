"""Run a project's main.py, which builds its crew or flow and kicks it off. OpenAI's model gives one fixed answer."""

import runpy
import sys
from pathlib import Path

from crewai.llms.providers.openai.completion import OpenAICompletion

ANSWER = '{"title": "Done"}'


def answer(self, *_, **given):
    if forwarded := self.additional_params.keys() - {"callbacks"}:
        raise TypeError(f"OpenAI's client takes no {sorted(forwarded)}")
    return ANSWER if given.get("tools") or given.get("response_model") else f"Thought: I know.\nFinal Answer: {ANSWER}"


OpenAICompletion.call = answer


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    runpy.run_path(str(folder / "main.py"), run_name="__main__")
