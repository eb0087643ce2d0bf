"""Build a project's crew, agent or flow, which is all that happens before kickoff."""

import importlib
import sys
from pathlib import Path

from crewai.flow import Flow
from crewai.flow.runtime._actions import _resolve_crew_declaration
from crewai.project.agent_project import load_agent_project
from crewai.project.crew_loader import load_crew, load_crew_from_definition
from crewai.project.json_loader import load_agent_from_definition
from crewai_core.project import configured_project_definition


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    if not (folder / "pyproject.toml").exists():
        importlib.import_module("crew").Library().crew()
    elif path := configured_project_definition("crew", project_root=folder):
        load_crew(path)
    elif path := configured_project_definition("flow", project_root=folder):
        load_flow(path)
    else:
        load_agent_project(folder)


def load_flow(path: Path) -> None:
    """With the agents and crews that its first steps build before they call a model."""
    for action in (
        method.do for method in Flow.from_declaration(path=path)._definition.methods.values() if method.start
    ):
        if action.call == "agent":
            load_agent_from_definition(action.with_, project_root=path.parent)
        elif action.call == "crew" and action.from_declaration is None:
            load_crew_from_definition(action.with_, project_root=path.parent)
        elif action.call == "crew":
            load_crew(_resolve_crew_declaration(action.from_declaration, base_dir=path.parent))
