"""The decorators of a crew class, and the keys that an entry must have."""

import inspect
import json
from pathlib import Path

from crewai import Agent, Task, project


def required(model):
    return [name for name, field in model.model_fields.items() if field.is_required()]


def load(folder: Path) -> None:
    marks = [name for name in project.__all__ if inspect.getmodule(getattr(project, name)) is project.annotations]
    facts = {"MARKS": sorted(marks), "REQUIRED": {"agents": required(Agent), "tasks": required(Task)}}
    (folder / "facts.json").write_text(json.dumps(facts))
