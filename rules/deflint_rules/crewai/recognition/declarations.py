"""JSON crews, their agent files, flows, and the `pyproject.toml` that names one."""

from __future__ import annotations

import re

from deflint.api import TOML, File, Node, Project, near_miss
from deflint_rules.crewai.data import AGENT, AGENTS, CALLS, CREW, FLOW, JSONC, PROJECT, REQUIRED, SYNTAX

JSON_SUFFIXES = (".jsonc", ".json")
"""In the order in which CrewAI tries them."""
_FLOW_IN_TEXT = (
    r"(?m)^[{\s]*+\"?schema\"?: *+[\"']?crewai\.flow/"
    rf"|^\s*+\"?do\"?:[{{\s]++\"?call\"?: *+[\"']?(?:{'|'.join(CALLS)})\b"
)
_TEMPLATE_NAME = r"(?m)^\s*+\"?name\"?(?:: *+| = \")\{\{"


def declared_kind(file: File) -> str | None:
    if file.suffix == ".toml":
        return PROJECT if file.name == "pyproject.toml" and _is_project(file) else None
    if file.suffix != ".jsonc" and ("methods" in file.text or "crewai.flow/" in file.text) and file.derive(_is_flow):
        return FLOW
    if file.suffix in JSON_SUFFIXES:
        return CREW if is_crew(file) else AGENT if root_of_agent(file) else None
    return None


def crewai_table(pyproject: File) -> Node:
    return pyproject.read(TOML).root.get("tool", "crewai")


def json_file(folder: File, stem: str) -> File | None:
    return next((file for suffix in JSON_SUFFIXES if (file := folder.join(stem + suffix)).is_file), None)


def _is_project(file: File) -> bool:
    if "tool.crewai" not in file.text or re.search(_TEMPLATE_NAME, file.text):
        return False
    if file.read(TOML).failed:
        return "definition" in file.text
    table, crew = crewai_table(file), json_file(file.parent, CREW)
    if "definition" in table or any(near_miss(entry.key, ["definition"]) for entry in table.entries()):
        return True
    return table["type"].text == AGENT or (table["type"].text == CREW and crew is not None and is_crew(crew))


def _is_flow(file: File) -> bool:
    if not {"methods", "schema"} & file.top_keys or not re.search(r"crewai\.flow/|\bcall[\"']?:", file.text):
        return False
    root = file.read(SYNTAX).root
    if root.is_unknown:
        return bool(re.search(_FLOW_IN_TEXT, file.text)) and not re.search(_TEMPLATE_NAME, file.text)
    is_marked = (root["schema"].text or "").startswith("crewai.flow/")
    return is_marked or any(method["do"]["call"].text in CALLS for method in root["methods"].entries())


def is_crew(file: File) -> bool:
    """Under another name than its usual ones, it must also be one that the project's Python loads."""
    if file.name.startswith("crew.json") and file is json_file(file.parent, CREW):
        return file.derive(_has_a_crews_mark)
    if '"agents"' not in file.text or '"tasks"' not in file.text or not file.derive(_has_a_crews_mark):
        return False
    return any(file.name in source.text for source in file.project.derive(crew_loaders))


def crew_loaders(project: Project) -> list[File]:
    """The Python files that call CrewAI's `load_crew`."""
    sources = project.files_with_suffix(".py", holding=["load_crew"])
    return [file for file in sources if "load_crew" in file.text and "crewai.project" in file.text]


def _has_a_crews_mark(file: File) -> bool:
    root, folder = file.read(JSONC).root, file.parent.join(AGENTS)
    if root.is_unknown:
        is_marked = "expected_output" in file.text or any(map(_is_agent, folder.children()))
        return is_marked and not re.search(_TEMPLATE_NAME, file.text)
    listed = (json_file(folder, item.text) for item in root["agents"].items() if item.text)
    return any("expected_output" in task for task in root["tasks"].items()) or any(map(_is_agent, listed))


def _is_agent(file: File | None) -> bool:
    return file is not None and file.suffix in JSON_SUFFIXES and len(file.top_keys.intersection(REQUIRED[AGENTS])) >= 2


def root_of_agent(file: File) -> File | None:
    """The folder of the `crew.jsonc` that lists an agent's file."""
    for folder in file.ancestors() if AGENTS in file.path else ():
        crew = json_file(folder.parent, CREW) if folder.name == AGENTS else None
        if crew and is_crew(crew) and file in crew.derive(_agent_files):
            return folder.parent
    return None


def _agent_files(crew: File) -> set[File | None]:
    root, folder = crew.read(JSONC).root, crew.parent.join(AGENTS)
    return {json_file(folder, name.text) for name in (*root["agents"].items(), root["manager_agent"]) if name.text}


def declarations_around(file: File) -> list[File]:
    """Those that may load a file. What a declaration names lies in or below its own folder, or its project's."""
    dialect = file.project.dialect_of(file)
    if file.suffix not in (*JSON_SUFFIXES, ".yaml", ".yml", ".py") or (dialect and dialect.name != "crewai"):
        return []
    return [other for folder in file.ancestors() for other in folder.derive(_declarations_in) if other is not file]


def _declarations_in(folder: File) -> list[File]:
    suffixes = (*JSON_SUFFIXES, ".yaml", ".yml", ".toml")
    named = (file for file in folder.children() if re.search("crew|flow|pyproject", file.name))
    return [file for file in named if file.suffix in suffixes and declared_kind(file)]
