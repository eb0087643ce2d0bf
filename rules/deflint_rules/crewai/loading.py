"""From a file to its definitions, and to the crews that it affects."""

from __future__ import annotations

from deflint.api import Definition, File
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.importing import modules_imported
from deflint_rules.common.requirements import folder_served_by, may_set_release
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.data import AGENTS, CREW, FLOW, TASKS
from deflint_rules.crewai.definitions.configs import config_of
from deflint_rules.crewai.definitions.python import definitions_of
from deflint_rules.crewai.recognition import kind_of
from deflint_rules.crewai.recognition.declarations import JSON_SUFFIXES, declared_kind, root_of_agent


def load(file: File) -> list[Definition]:
    if file.suffix == ".py":
        return definitions_of(file)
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
        # It may start, complete or subclass what it imports.
        imported = reachable(
            [file], lambda each: modules_imported(each) if each is file or each.name == "__init__.py" else ()
        )
        return [
            each
            for each in imported
            if each is not file and any(one.name == "crewai" for one in file.project.dialects_of(each))
        ]
    return [] if declared_kind(file) else [code.file for code, _ in index_of(file).loaders(file)]
