"""The file that `[tool.crewai]` in a `pyproject.toml` names."""

from __future__ import annotations

import re

from deflint.api import TOML, File
from deflint_rules.crewai.data import AGENT
from deflint_rules.crewai.recognition.declarations import crewai_table

AGENT_SUFFIXES = (".json", ".py", ".yaml", ".yml")


def project_name(folder: File) -> str | None:
    return folder.join("pyproject.toml").read(TOML).root.get("project", "name").text


def agent_candidates(pyproject: File) -> list[File]:
    """Where a single agent is looked for when no `definition` is given."""
    name = project_name(pyproject.parent) or ""
    package = re.sub(r"[^a-z0-9_]", "", re.sub("[ -]", "_", name.lower()))
    paths = [*(AGENT + suffix for suffix in AGENT_SUFFIXES), *([f"src/{package}/agent.py"] if package else ())]
    return [file for file in map(pyproject.parent.join, paths) if file.is_file]


def named_by(pyproject: File) -> File | None:
    table = crewai_table(pyproject)
    if path := (table["definition"].text or "").strip():
        return file if (file := pyproject.parent.join(path)).is_file else None
    found = agent_candidates(pyproject) if table["type"].text == AGENT and "definition" not in table else []
    return found[0] if len(found) == 1 else None


def is_named(file: File) -> bool:
    projects = (folder.join("pyproject.toml") for folder in file.ancestors())
    return any("crewai" in project.text and named_by(project) is file for project in projects)
