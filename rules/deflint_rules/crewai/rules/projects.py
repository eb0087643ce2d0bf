"""Rules about `[tool.crewai]`, and the files that it and the declarations name."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, File, Node, Problem, quote, quote_all, rule
from deflint_rules.common.guesses import corrected, did_you_mean, unknown_name
from deflint_rules.common.references import is_absolute, missing_file, resolve
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.declared.crews import DeclaredCrew
from deflint_rules.crewai.analysis.declared.flows import Action
from deflint_rules.crewai.analysis.declared.projects import AGENT_SUFFIXES, agent_candidates
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENT, AGENTS, CREW, FLOW, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.declarations import FlowFile, ProjectTable
from deflint_rules.crewai.definitions.python import SourceCall
from deflint_rules.crewai.recognition.declarations import JSON_SUFFIXES, crew_loaders, json_file
from deflint_rules.crewai.rules.examples import json_crew
from deflint_rules.crewai.shapes import FILE_SOURCES

_TYPES = (CREW, FLOW, AGENT)
_PROJECT = {**json_crew(), "pyproject.toml": '[tool.crewai]\ntype = "crew"\ndefinition = "crew.jsonc"\n'}


@rule(
    "crewai/project-table",
    ERROR,
    on=ProjectTable,
    bad=changed(_PROJECT, 'type = "crew"', 'type = "flow"'),
    good=_PROJECT,
    fixable=True,
)
def project_table(project: ProjectTable) -> Iterator[Problem]:
    """`[tool.crewai]` in `pyproject.toml` does not lead `crewai run` to the project's crew, flow or agent.

    `definition` is a path inside the project, and it counts only along with the right `type`. Without the two,
    `crewai run` takes the project for a Python one: a warning, since code may load the file all the same.
    """
    table, kind, path = project.table, project.table["type"], project.table["definition"]
    if not table.is_mapping or is_before(project.file, history.NEEDS_DEFINITION):
        return
    if project.type not in _TYPES:
        message, help = '"definition" counts only along with a known "type"', f'set "type" to {quote_all(_TYPES)}'
        yield unknown_name(Problem(kind if kind.exists else path.key_place, message, help, level=WARNING), _TYPES)
    elif project.type == AGENT and is_before(project.file, history.RUNS_ONE_AGENT):
        return
    elif not path.exists:
        yield from _without_definition(project)
    elif not (text := (path.text or "").strip()) or _leaves(text, project.file.parent):
        yield Problem(path, '"definition" must be a path inside the project', "write it from the folder of this file")
    elif other := project.other_kind:
        problem = Problem(
            kind, f"{path.shown} is a {other}, and not {'an' if project.type == AGENT else 'a'} {project.type}"
        )
        yield did_you_mean(problem, other)._replace(because=[project.file.parent.join(text)])
    elif project.type == AGENT and project.target and project.target.suffix not in AGENT_SUFFIXES:
        yield Problem(path, f"a single agent's file must end in {quote_all(AGENT_SUFFIXES)}", "rename it")


def _leaves(path: str, folder: File) -> bool:
    return (
        path.startswith("~") or is_absolute(path) or folder not in (folder.join(path), *folder.join(path).ancestors())
    )


def _without_definition(project: ProjectTable) -> Iterator[Problem]:
    kind, crew = project.table["type"], json_file(project.file.parent, CREW)
    if stray := stray_for(project.table, "definition"):
        problem = Problem(stray.key_place, f"unknown key {stray.label} has no effect", level=WARNING)
        yield did_you_mean(problem, "definition")
    elif project.type == CREW and crew and not project.node.get("project", "scripts", "run_crew").exists:
        message = f'"crewai run" does not look for {quote(crew.name)} by itself'
        yield Problem(kind, message, f"add: definition = {quote(crew.name)}", level=WARNING)
    if project.type == AGENT and len(found := agent_candidates(project.file)) != 1 and not stray:
        names = quote_all((file.name for file in found), "and") if found else ""
        message = f"{names} could each be the agent" if found else "the project has no agent.py, .json, .yaml or .yml"
        yield Problem(kind, message, 'name the agent\'s file in "definition"', because=found)


@rule(
    "crewai/missing-file",
    ERROR,
    on=CrewDefinition,
    bad=changed(_PROJECT, '= "crew.jsonc"', '= "crew.json"'),
    good=_PROJECT,
    error_type="file_not_found",
    fixable=True,
)
def absent_file(definition: CrewDefinition) -> Iterator[Problem]:
    """A project's `definition`, a JSON crew's agent, a flow's `from_declaration` or a knowledge file does not exist.

    The agent `x` is `agents/x.jsonc` or `agents/x.json` beside the crew's file. `from_declaration` and a task's
    `input_files` stay within the folder of the flow or crew. `file_paths` start inside `knowledge/`. A file that git
    ignores is a warning.
    """
    if isinstance(definition, ProjectTable) and definition.type in _TYPES and not definition.target:
        path, folder = definition.table["definition"], definition.file.parent
        if (text := (path.text or "").strip()) and not _leaves(text, folder):
            yield missing_file(path, folder, "definition")
    for crew in definition.declared_crews:
        yield from (crew.blame(_no_agent_file(crew, name)) for name in crew.listed if name.text not in crew.files)
        yield from map(crew.blame, _outside_inputs(crew))
    for action in definition.chart.actions if isinstance(definition, FlowFile) else ():
        yield from (problem._replace(level=problem.level or action.level) for problem in _no_declaration(action))
    for use in (use for use in definition.uses_of(AGENTS, CREW) if use.is_direct):
        sources = (item for item in use.value("knowledge_sources").items() if item["source_type"].text in FILE_SOURCES)
        yield from (
            definition.blame(use, problem) for source in sources for problem in _no_knowledge(source["file_paths"])
        )
    is_read = isinstance(definition, SourceCall) and definition.expects_its_files
    for key in ("file_paths", "file_path") if is_read else ():
        yield from (problem for problem in _no_knowledge(definition.node[key]) if problem.level != WARNING)


def _no_agent_file(crew: DeclaredCrew, name: Node) -> Problem:
    folder, text = crew.root.join(AGENTS), name.text or ""
    file = folder.join(f"{text}.jsonc")
    is_elsewhere = any("agents_dir" in source.text for source in file.project.derive(crew_loaders))
    level = WARNING if file.is_ignored or file.is_outside or is_elsewhere else None
    problem = Problem(name, f"there is no file {quote(f'agents/{text}.jsonc')}", "create it", level=level)
    stem = text.removeprefix("agents/").removesuffix(".jsonc").removesuffix(".json")
    if json_file(folder, stem):
        return corrected(problem, stem)
    if other := next((child for child in folder.children() if child.name in (f"{text}.yaml", f"{text}.yml")), None):
        return problem._replace(help=f"a JSON crew does not read {quote(other.name)}; rewrite it as JSON")
    stems = (child.name.rpartition(".")[0] for child in folder.children() if child.suffix in JSON_SUFFIXES)
    return unknown_name(problem, [stem for stem in stems if stem not in crew.files])


def _outside_inputs(crew: DeclaredCrew) -> Iterator[Problem]:
    given = (file for step in crew.steps for file in step.node["input_files"].entries())
    for path in (path for file in given for path in (file, file["source"], file["path"])):
        if path.text and path.text.startswith("..") and _leaves(path.text, crew.root):
            yield Problem(path, f"{path.shown} is outside the crew's folder", "move the file into that folder")


def _no_declaration(action: Action) -> Iterator[Problem]:
    path, file = action.node["from_declaration"], action.declaration
    if not file or is_absolute(path.text or "") or action.node["with"].is_set:
        return
    if _leaves(path.text or "", path.file.parent):
        yield Problem(path, f"{path.shown} is outside the flow's folder", "move the crew into that folder")
    elif file.is_absent and path.file.parent.join(path.text or "").is_folder:
        yield Problem(path, f"the folder {path.shown} has no crew.jsonc or crew.json", "name the crew's file")
    elif file.is_absent:
        yield missing_file(path, path.file.parent, "crew")


def _no_knowledge(paths: Node) -> Iterator[Problem]:
    """They start from the working directory, so every folder above is tried."""
    for path in paths.items() or [paths]:
        folders = [folder.join("knowledge") for folder in path.file.ancestors()]
        if resolve(path, folders).is_absent:
            nearest = next((folder for folder in folders if folder.is_folder), folders[0])
            problem = missing_file(path, nearest, "knowledge file")
            inner = (path.text or "").removeprefix("./").removeprefix("knowledge/")
            yield corrected(problem, inner) if nearest.join(inner).is_file else problem
