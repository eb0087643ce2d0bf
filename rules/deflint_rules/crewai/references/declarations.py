"""What a JSON crew, a single agent, a flow and a project table refer to: files, each other's names, and Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from deflint.api import Definition, File, Node, Reference, Referent
from deflint_rules.common.python.navigation import modules_from, names_in, referents_of
from deflint_rules.common.referring import Names, names, to_name, to_path
from deflint_rules.crewai.analysis.declared.crews import DeclaredCrew
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.flows import Action, Chart, emitted_by, events_in
from deflint_rules.crewai.analysis.declared.projects import AGENT_SUFFIXES
from deflint_rules.crewai.analysis.declared.python import TOOL_CLASS, Sources, importable_from, misfits
from deflint_rules.crewai.analysis.declared.tools import CUSTOM, library_tool, tool_classes, tool_files
from deflint_rules.crewai.data import AGENTS, JSONC
from deflint_rules.crewai.data.tools import library_tools
from deflint_rules.crewai.definitions.declarations import Declaration, FlowFile, ProjectTable
from deflint_rules.crewai.recognition.declarations import JSON_SUFFIXES
from deflint_rules.crewai.references.inputs import placeholders
from deflint_rules.crewai.shapes.crews import CALLABLE, MODEL_CLASS


def references(definition: Definition) -> Iterator[Reference]:
    if isinstance(definition, ProjectTable):
        yield to_path(definition.table["definition"], [definition.file.parent], suffixes=(".jsonc", *AGENT_SUFFIXES))
    if not isinstance(definition, Declaration):
        return
    for entry in definition.declared:
        yield from _in_entry(entry)
    for crew in definition.declared_crews:
        yield from _in_team(crew)
        yield from placeholders(crew, crew.kickoffs)
    if isinstance(definition, FlowFile):
        yield from _in_flow(definition)


def _in_team(crew: DeclaredCrew) -> Iterator[Reference]:
    agents = names((name, Referent(agent.entry.written, "agent")) for name, agent in crew.by_name.items())
    for name in crew.listed:
        yield to_name(name, agents)._replace(choices=partial(_agent_files, crew))
    if crew.entry.is_inline:
        yield to_name(crew.node["manager_agent"], agents)
    earlier: Names = {}
    for task in (step.node for step in crew.steps):
        yield to_name(task["agent"], agents)
        yield from (to_name(item, earlier) for item in task["context"].items())
        earlier = {**earlier, **names([(task["name"].text, Referent(task, "task"))])}


def _agent_files(crew: DeclaredCrew) -> dict[str, str]:
    stems = (file.name.rpartition(".")[0] for file in crew.root.join(AGENTS).children() if file.suffix in JSON_SUFFIXES)
    return dict.fromkeys(stems, "agent")


def _in_entry(entry: Entry) -> Iterator[Reference]:
    for node, wanted in entry.references:
        yield _to_python(node["python"], Sources([entry.root]), wanted, ".")
    for item in entry.node["tools"].items():
        text = item.text or ""
        if "tool_type" in item or (":" in text and not text.startswith(CUSTOM)):
            at, separator = (item["tool_type"], ".") if item.is_mapping else (item, ":")
            yield _to_python(at, importable_from(item.file), TOOL_CLASS, separator)
        else:
            yield Reference(item, _tool(text, entry.root), partial(_tools, entry.root))


def _tool(text: str, root: File) -> list[Referent]:
    if file := text.startswith(CUSTOM) and tool_files(root).get(text.removeprefix(CUSTOM)):
        first = (referents_of(Sources([root]).resolver.exported(file, name)) for name in tool_classes(file, root))
        return next(first, [Referent(file)])
    return [Referent(None, f"{name}, of crewai_tools")] if (name := library_tool(text)) else []


def _tools(root: File) -> dict[str, str]:
    return {CUSTOM + stem: "tool" for stem in tool_files(root)} | dict.fromkeys(library_tools(), "crewai_tools")


def _to_python(at: Node, sources: Sources, wanted: str, separator: str) -> Reference:
    text = (at.text or "").strip()
    dotted, _, name = text.rpartition(separator)
    module = sources.module(dotted) if dotted else None

    def choices() -> dict[str, str]:
        own = names_in(module, sources.resolver, misfits(wanted), dotted + separator) if module else {}
        return own if ":" in text else modules_from(sources.roots, text) | own

    name = name.partition(".")[0]
    return Reference(at, referents_of(sources.resolver.exported(module, name)) if module else [], choices)


def _in_flow(flow: FlowFile) -> Iterator[Reference]:
    chart, state = flow.chart, flow.node["state"]
    methods = [(method.key, Referent(method, "method")) for method in chart.methods]
    outcomes = [(event.text, Referent(event, "event")) for method in chart.methods for event in emitted_by(method)]
    events = names([*methods, *outcomes])
    for method in chart.methods:
        for event in (*events_in(method["listen"]), *events_in(method["start"])):
            yield to_name(event, events, but=method.key)
    fields = (*state["json_schema"]["properties"].entries(), *state["default"].entries())
    known = names((field.key, Referent(field, "state field")) for field in fields)
    yield _to_python(state["ref"], importable_from(flow.file), MODEL_CLASS, ":")
    for action in chart.actions:
        yield from _in_action(action)
        yield from _in_expressions(action, {"state": known, "outputs": _outputs(chart, action)})
    for crew, kickoff in flow.kickoffs:
        yield from placeholders(crew, [kickoff])


def _outputs(chart: Chart, action: Action) -> Names:
    methods = ((method.key, Referent(method, "method")) for method in chart.methods)
    return names([*((step["name"].text, Referent(step, "step")) for step in action.steps), *methods])


def _in_action(action: Action) -> Iterator[Reference]:
    node = action.node
    if action.call in ("code", "tool") and not action.is_hosted:
        yield _to_python(
            node["ref"], importable_from(node.file), TOOL_CLASS if action.call == "tool" else CALLABLE, ":"
        )
    if file := action.declaration:
        path = to_path(node["from_declaration"], [node.file.parent], "any", suffixes=JSON_SUFFIXES)
        yield path._replace(
            referents=[Referent(file.read(JSONC).root, "crew")] if file.suffix in JSON_SUFFIXES and file.is_file else []
        )


def _in_expressions(action: Action, roots: dict[str, Names]) -> Iterator[Reference]:
    """By its text alone, since an expression that is being typed does not parse."""
    for node in (*action.expressions, *action.templates):
        for match in re.finditer(r"(?<![\w.])(state|outputs)\.(\w++)", node.text or ""):
            yield to_name(node.within(*match.span(2)), roots[match[1]])
