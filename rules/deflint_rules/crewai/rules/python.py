"""The rule about the Python that a declaration names."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.standard import changed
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
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.definitions.declarations import FlowFile, ProjectTable
from deflint_rules.crewai.rules.examples import json_crew
from deflint_rules.crewai.shapes.crews import CALLABLE, MODEL_CLASS, OBJECT

_GOOD = {
    **json_crew(bake='"output_pydantic": {"python": "models.Recipe"}'),
    "models.py": "from pydantic import BaseModel\n\n\nclass Recipe(BaseModel):\n    flour: str\n",
}
_PLAIN_TYPES = ("bool", "str", "int", "float", "dict", "list", "tuple", "Tuple", "Dict", "List", "Optional")


@rule(
    "crewai/python-reference",
    ERROR,
    on=Subject,
    bad=changed(_GOOD, "models.Recipe", "models.Recpie"),
    good=_GOOD,
    fixable=True,
)
def python_reference(subject: Subject) -> Iterator[Problem]:
    """The Python that a JSON crew, a single agent or a flow names is absent, or is not what its key needs.

    `{"python": "module.name"}` starts from the folder of the crew or flow: neither `src/` nor installed packages are
    searched. `module:name` is imported as usual, and is checked if the package is the project's own. A file in
    `tools/` needs a subclass of `BaseTool`. A task's guardrail takes one argument, and may be annotated only as
    returning `tuple[bool, Any]`. The code is parsed, never run.
    """
    for entry in subject.declared:
        problems = [class_problem(item, entry.root) for item in entry.node["tools"].items()]
        for node, wanted in entry.references:
            if node["python"].text and not subject.validation.is_faulty(node):
                problems.append(dotted_problem(node["python"], entry.root, wanted) or _bad_guardrail(entry, node))
        yield from map(entry.blame, filter(None, problems))
    if isinstance(subject, FlowFile):
        yield from filter(None, map(_bad_action, subject.chart.actions))
        yield from _bad_settings(subject)
    if isinstance(subject, ProjectTable) and subject.agent_module:
        sources = Sources([subject.file.parent])
        if problem := sources.problem(subject.table["type"], subject.agent_module, AGENT, OBJECT):
            yield problem._replace(help="end that file with: agent = Agent(...)", fix=None)


def _function(sources: Sources, module: str, name: str) -> tuple[ast.FunctionDef | ast.AsyncFunctionDef, str] | None:
    """An undecorated function, and the text of its file."""
    file = sources.module(module)
    symbol = file and sources.finder.find(file, name).symbol
    if symbol and symbol.kind == "function" and isinstance(symbol.definition, ast.FunctionDef | ast.AsyncFunctionDef):
        return symbol.definition, symbol.files[-1].text
    return None


def _bad_guardrail(entry: Entry, reference: Node) -> Problem | None:
    at, sources = reference["python"], Sources([entry.root])
    module, _, name = (at.text or "").strip().rpartition(".")
    if (entry.kind, reference.key) != (TASKS, "guardrail") or not (found := _function(sources, module, name)):
        return None
    (function, source), because = found, list(filter(None, [sources.module(module)]))
    given = function.args
    needed = len([*given.posonlyargs, *given.args]) - len(given.defaults) + given.kw_defaults.count(None)
    if needed + bool(given.vararg) + bool(given.kwarg) != 1:
        message = f"the guardrail {quote(name)} must have exactly one parameter without a default"
        return Problem(at, message, "let it take the task's output alone", because=because)
    if function.returns and "from __future__ import annotations" in source:
        message = f'CrewAI refuses the return annotation of {quote(name)}, which "from __future__" turns into a string'
        return Problem(at, message, "remove that annotation", because=because)
    if function.returns and _is_other_than_a_verdict(function.returns):
        message = f"CrewAI refuses the return annotation of the guardrail {quote(name)}"
        return Problem(
            at, message, "write tuple[bool, Any], and return whether it passes with the result", because=because
        )
    return None


def _is_other_than_a_verdict(annotation: ast.expr) -> bool:
    match annotation:
        case ast.Subscript(ast.Name("tuple" | "Tuple"), ast.Tuple([first, second])):
            wrong = (name for name in _PLAIN_TYPES if name != "str")
            return _head(first) in _PLAIN_TYPES[1:] or _head(second) in (*wrong, "object")
    return isinstance(annotation, ast.Constant) or _head(annotation) in _PLAIN_TYPES


def _head(annotation: ast.expr) -> str:
    return getattr(annotation.value if isinstance(annotation, ast.Subscript) else annotation, "id", "")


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
    if not (found := _function(sources, module, name)):
        return None
    taken, because = found[0].args, list(filter(None, [sources.module(module)]))
    positional = [argument.arg for argument in (*taken.posonlyargs, *taken.args)]
    if not positional and not taken.vararg:
        message = f"{quote(name)} has no parameter for the flow, which CrewAI passes first"
        return Problem(ref, message, 'add "flow" as its first parameter', because=because)
    keywords = [*positional[1:], *(argument.arg for argument in taken.kwonlyargs)]
    for value in (value for value in given.entries() if value.key not in keywords and not taken.kwarg):
        help = (
            'its first parameter gets the flow; put "flow" before it' if [value.key] == positional[:1] else "remove it"
        )
        message = f"{quote(name)} takes no argument {value.label}"
        problem = Problem(value.key_place, message, help, level=action.level, because=because)
        return unknown_name(problem, [word for word in keywords if word not in given], name=value.key)
    for word in positional[1 : len(positional) - len(taken.defaults)] if given.is_mapping else ():
        if word not in given:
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
