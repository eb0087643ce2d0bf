"""The rule about the Python that a declaration names."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.python.defined import Function, function_of
from deflint_rules.common.python.nodes import exported_value
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.guardrails import guardrail_problem
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.flows import Action
from deflint_rules.crewai.analysis.declared.python import (
    TOOL_CLASS,
    Sources,
    dotted_problem,
    importable_from,
    imported_problem,
)
from deflint_rules.crewai.analysis.declared.tools import class_problem
from deflint_rules.crewai.data import AGENT, TASKS
from deflint_rules.crewai.data.tools import library_tools
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.declarations import FlowFile, ProjectTable
from deflint_rules.crewai.rules.examples import json_crew
from deflint_rules.crewai.shapes.crews import CALLABLE, MODEL_CLASS, OBJECT

_GOOD = {
    **json_crew(bake='"output_pydantic": {"python": "models.Recipe"}'),
    "models.py": "from pydantic import BaseModel\n\n\nclass Recipe(BaseModel):\n    flour: str\n",
}


@rule(
    "crewai/python-reference",
    ERROR,
    on=CrewDefinition,
    bad=changed(_GOOD, "models.Recipe", "models.Recpie"),
    good=_GOOD,
    fixable=True,
)
def python_reference(definition: CrewDefinition) -> Iterator[Problem]:
    """The Python that a JSON crew, a single agent or a flow names is absent, or is not what its key needs.

    `{"python": "module.name"}` starts from the folder of the crew or flow: neither `src/` nor installed packages are
    searched. `module:name` is imported as usual, and is checked if the package is the project's own. A file in
    `tools/` needs a subclass of `BaseTool`. A task's guardrail takes one argument, and may be annotated only as
    returning `tuple[bool, Any]`. The code is parsed, never run.
    """
    for entry in definition.declared:
        problems = [class_problem(item, entry.root) for item in entry.node["tools"].items()]
        for node, wanted in entry.references:
            if node["python"].text and not definition.validation.is_faulty(node):
                problems.append(dotted_problem(node["python"], entry.root, wanted) or _bad_guardrail(entry, node))
        yield from map(entry.blame, filter(None, problems))
    if isinstance(definition, FlowFile):
        yield from filter(None, map(_bad_action, definition.chart.actions))
        yield from _bad_settings(definition)
    if isinstance(definition, ProjectTable) and definition.agent_module:
        sources = Sources([definition.file.parent])
        if problem := sources.problem(definition.table["type"], definition.agent_module, AGENT, OBJECT):
            yield problem._replace(help="end that file with: agent = Agent(...)", fix=None)


def _function(sources: Sources, module: str, name: str) -> Function | None:
    """An undecorated function."""
    file = sources.module(module)
    value = file and sources.resolver.exported(file, name).kind == "function" and exported_value(file, name)
    return function_of(value) if value else None


def _bad_guardrail(entry: Entry, reference: Node) -> Problem | None:
    at, sources = reference["python"], Sources([entry.root])
    module, _, name = (at.text or "").strip().rpartition(".")
    function = _function(sources, module, name) if (entry.kind, reference.key) == (TASKS, "guardrail") else None
    problem = guardrail_problem(at, function, name) if function else None
    return problem and problem._replace(because=[*problem.because, *filter(None, [sources.module(module)])])


def _bad_action(action: Action) -> Problem | None:
    ref = action.node["ref"]
    if ref.text is None or action.call not in ("code", "tool") or action.is_hosted:
        return None
    problem = imported_problem(ref, CALLABLE if action.call == "code" else TOOL_CLASS)
    if problem and ref.text in library_tools():
        return did_you_mean(problem, f"crewai_tools:{ref.text}")
    return problem or (_bad_call(action) if action.call == "code" else None)


def _bad_call(action: Action) -> Problem | None:
    """CrewAI binds a function to the flow, as if it were a method, and passes `with` as keywords."""
    ref, given = action.node["ref"], action.node["with"]
    sources, (module, _, name) = importable_from(ref.file), (ref.text or "").partition(":")
    if not (function := _function(sources, module, name)):
        return None
    taken, because = function.parameters, list(filter(None, [sources.module(module)]))
    kinds = {each.kind for each in taken}
    if kinds <= {"keyword", "**"}:
        message = f"{quote(name)} has no parameter for the flow, which CrewAI passes first"
        return Problem(ref, message, 'add "flow" as its first parameter', because=because)
    keywords = [each.name for each in taken[1:] if each.kind not in ("*", "**")]
    for value in (value for value in given.entries() if value.key not in keywords and "**" not in kinds):
        help = 'its first parameter gets the flow; put "flow" before it' if value.key == taken[0].name else "remove it"
        message = f"{quote(name)} takes no argument {value.label}"
        problem = Problem(value.key_place, message, help, level=action.level, because=because)
        return unknown_name(problem, [word for word in keywords if word not in given], name=value.key)
    for word in (each.name for each in taken[1:] if each.name in keywords and not each.has_default):
        if given.is_mapping and word not in given:
            message = f"{quote(name)} needs the argument {quote(word)}"
            return Problem(given.key_place, message, "add it here", level=action.level, because=because)
    return None


def _bad_settings(flow: FlowFile) -> Iterator[Problem]:
    state, provider = flow.node["state"], flow.node["config"]["input_provider"]
    if (
        state["type"].text == "pydantic"
        and state["ref"].text
        and (problem := imported_problem(state["ref"], MODEL_CLASS))
    ):
        yield problem._replace(message=f"{problem.message}, so the state does not get this class", level=WARNING)
    if ":" in (provider.text or "") and (problem := imported_problem(provider, CALLABLE)):
        yield problem
    for action in (action for action in flow.chart.actions if not action.each):
        provider = action.node.parent["human_feedback"]["provider"]
        if provider.text and (problem := imported_problem(provider, CALLABLE)):
            yield problem._replace(level=problem.level or action.level)
