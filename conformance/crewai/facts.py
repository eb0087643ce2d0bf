"""The decorators of a crew class, the keys of its entries, and the lists that values come from."""

import inspect
import json
from pathlib import Path
from typing import get_args

from celpy.evaluation import base_functions
from crewai.flow import flow_definition
from crewai.flow.conversational import ConversationState
from crewai.flow.expressions import _cel_function_registry
from crewai.project import json_loader
from crewai.rag.embeddings.types import AllowedEmbeddingProviders

import crewai
from crewai import Agent, Crew, Process, Task, project


def keys(wanted):
    models = {"agents": Agent, "tasks": Task, "crew": Crew}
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
        "RUNTIME_KEYS": {
            "agents": sorted(json_loader._AGENT_RUNTIME_FIELDS),
            "tasks": sorted(json_loader._TASK_RUNTIME_FIELDS),
            "crew": sorted(json_loader._CREW_RUNTIME_FIELDS),
        },
        "AGENT_TYPES": sorted(json_loader._AGENT_TYPE_ALIASES),
        "TASK_TYPES": sorted(json_loader._TASK_TYPE_ALIASES),
        "CONDITIONAL_TYPES": sorted(json_loader._CONDITIONAL_TASK_TYPE_ALIASES),
        "FLOW_KEYS": {
            name: [field.alias or key for key, field in model.model_fields.items()]
            for name, model in vars(flow_definition).items()
            if name.startswith("Flow") and hasattr(model, "model_fields")
        },
        "CEL_FUNCTIONS": sorted(name for name in (*base_functions, *_cel_function_registry()) if name[0].isalpha()),
    }
    (folder / "facts.json").write_text(json.dumps(facts))
