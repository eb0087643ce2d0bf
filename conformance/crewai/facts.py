"""The decorators of a crew class, the keys of its entries, and the lists that values come from."""

import inspect
import json
from pathlib import Path
from typing import get_args

from crewai.flow.conversational import ConversationState
from crewai.rag.embeddings.types import AllowedEmbeddingProviders

import crewai
from crewai import Agent, Process, Task, project


def keys(wanted):
    models = {"agents": Agent, "tasks": Task}
    return {kind: [name for name, f in model.model_fields.items() if wanted(f)] for kind, model in models.items()}


def load(folder: Path) -> None:
    marks = [name for name in project.__all__ if inspect.getmodule(getattr(project, name)) is project.annotations]
    facts = {
        "RELEASE": crewai.__version__,
        "MARKS": sorted(marks),
        "KEYS": keys(lambda field: True),
        "REQUIRED": keys(lambda field: field.is_required()),
        "DEPRECATED": keys(lambda field: field.deprecated or "[DEPRECATED" in (field.description or "")),
        "PROCESSES": [process.value for process in Process],
        "EMBEDDERS": sorted(get_args(AllowedEmbeddingProviders)),
        "CONVERSATION_FIELDS": list(ConversationState.model_fields),
    }
    (folder / "facts.json").write_text(json.dumps(facts))
