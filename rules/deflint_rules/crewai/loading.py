"""From a file to its definitions, and to the crews that it affects."""

from __future__ import annotations

from deflint.api import PYTHON, Definition, File
from deflint_rules.common.requirements import folder_served_by, may_set_release
from deflint_rules.crewai.analysis.code.classes import classes_in
from deflint_rules.crewai.analysis.code.inputs import kickoffs_in
from deflint_rules.crewai.analysis.code.modules import module_of
from deflint_rules.crewai.analysis.code.starts import shortcuts_in
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.data import AGENTS, CREW, FLOW, TASKS
from deflint_rules.crewai.definitions import UnparsedCrew, config_of, crew_of
from deflint_rules.crewai.recognition import kind_of
from deflint_rules.crewai.recognition.declarations import JSON_SUFFIXES, declared_kind, root_of_agent


def load(file: File) -> list[Definition]:
    if file.suffix == ".py":
        return [*map(crew_of, classes_in(file))] if module_of(file) else [UnparsedCrew(file.read(PYTHON).root)]
    if declaration := _declaration(file):
        return [declaration]
    kinds = index_of(file).kinds_of(file)
    return [config_of(file, kind) for kind in kinds or [kind_of(file) or (TASKS if "task" in file.name else AGENTS)]]


def _declaration(file: File) -> Definition | None:
    """By its content, else, for a file that the user assigned, by its suffix and keys."""
    kind = declared_kind(file)
    if kind is None and file.suffix not in (*JSON_SUFFIXES, ".toml") and "methods" not in file.top_keys:
        return None
    from deflint_rules.crewai.definitions import declarations as d

    if file.suffix == ".toml":
        return file.derive(d.ProjectTable)
    if kind == FLOW or (kind is None and "methods" in file.top_keys):
        return file.derive(d.FlowFile)
    if kind == CREW or (kind is None and "tasks" in file.top_keys):
        return file.derive(d.CrewFile)
    return d.agent_file(
        file, root_of_agent(file) or (file.parent.parent if file.parent.name == AGENTS else file.parent)
    )


def dependents(file: File) -> list[File]:
    if may_set_release(file, "crewai"):
        return list(file.project.search("crewai", below=folder_served_by(file)))
    if file.suffix == ".py":
        started = [start.crew_file for start in file.real.derive(kickoffs_in)]
        started += (start.crew_file for start in file.real.derive(shortcuts_in))
        # Any module may hold a model that a crew imports, or that a project's own loader passes.
        crews = file.project.search("crewai") if file.options("policy") else ()
        return [*index_of(file).heirs.get(file.real, ()), *filter(classes_in, started), *crews]
    return [] if declared_kind(file) else [code.module.file for code, _ in index_of(file).loaders(file)]
