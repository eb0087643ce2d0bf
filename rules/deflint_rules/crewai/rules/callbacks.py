"""Rules about the functions that CrewAI is given to call."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Problem, quote, rule
from deflint_rules.common.python.checks import signature_problem
from deflint_rules.common.python.defined import Function, function_of
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.code.flows import has_parentheses
from deflint_rules.crewai.analysis.code.guardrails import guardrail_problem
from deflint_rules.crewai.analysis.framework import crewai_name
from deflint_rules.crewai.analysis.releases import is_before, refused_since
from deflint_rules.crewai.data import AGENTS, CREW, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.python import CallDefinition, ClassDefinition, FlowClass, ToolCall
from deflint_rules.crewai.rules.examples import python_crew

_GIVEN = {
    AGENTS: {"step_callback": "step"},
    TASKS: {"callback": "output", "condition": "output", "guardrails": "output"},
    CREW: {
        "step_callback": "step",
        "task_callback": "output",
        "before_kickoff_callbacks": "inputs",
        "after_kickoff_callbacks": "result",
    },
}
"""What the function under each keyword is called with."""
_HOOKS = {"before_kickoff": "inputs", "after_kickoff": "result"}
_GONE = ("result", "raw_output", "exported_output")
_GOOD = dict(python_crew(top="def show(output):\n    print(output.raw)\n\n\n", task=", callback=show")) | {
    "requirements.txt": "crewai\n"
}


@rule("crewai/callback", ERROR, on=CrewDefinition, bad=changed(_GOOD, ".raw", ".result"), good=_GOOD, fixable=True)
def callback(definition: CrewDefinition) -> Iterator[Problem]:
    """A callback, a hook or a guardrail cannot be called as CrewAI calls it, or reads what a task's output lacks.

    Each gets one positional argument. A task's output has `raw`; `result` and `raw_output` went in 0.41. A `@callback`
    method that a YAML file names is called with no argument, and must return the function. A task's guardrail may be
    annotated only as returning `tuple[bool, Any]`.
    An `@agent`, `@task` or `@start()` method must do without arguments.
    """
    if isinstance(definition, ClassDefinition):
        yield from _in_class(definition.owner)
    for method, call in definition.flow.triggers if isinstance(definition, FlowClass) else ():
        is_first = crewai_name(call) == "start" and has_parentheses(call) and len(call.node.entries()) == 1
        if (
            is_first
            and len(method.decorators) == 1
            and not method.accepts()
            and not method.accepts(0, ["crewai_trigger_payload"])
        ):
            yield Problem(
                method.place, f"the flow starts {quote(method.name)} with no argument", "let it take self alone"
            )
    if not isinstance(definition, CallDefinition):
        return
    for key, argument in _GIVEN[definition.makes].items():
        for value in definition.node[key].items() or [definition.node[key]]:
            if function := function_of(value):
                problem = signature_problem(value, [argument])
                yield from [problem] if problem else _lost_attributes(function) if argument == "output" else ()
    guardrail = definition.node["guardrail"]
    if (
        definition.makes == TASKS
        and (function := function_of(guardrail))
        and "guardrail" not in definition.uses[0].unjudged
    ):
        problem = guardrail_problem(guardrail.given_at, function, function.name)
        yield from [problem] if problem else _lost_attributes(function)


def _lost_attributes(function: Function) -> Iterator[Problem]:
    uses = function.uses_of(function.parameters[0].name) if function.parameters else ()
    for use in (use for use in uses if use.how != "set" and use.is_certain and use.selectors):
        name, _, at = use.selectors[0]
        if name in _GONE and use.runs_with_its_function and not is_before(function.file, history.HAS_RAW_OUTPUT):
            at = at._replace(start=at.end - len(name or ""))
            fix = Fix('Replace with "raw"', [Edit(at, "raw")], safe=False)
            yield refused_since(
                Problem(at, f"a task's output has no {quote(name)}", 'read "raw"', fix),
                function.file,
                history.HAS_RAW_OUTPUT,
            )


def _in_class(owner: ClassWithConfigs) -> Iterator[Problem]:
    level = None if owner.is_certain else WARNING
    for member in (member for member in owner.code.members.values() if member.is_method and member.is_own):
        function, name = member.function, quote(member.name)
        for argument in (argument for decorator, argument in _HOOKS.items() if decorator in member.decorators):
            if function and not function.accepts(1):
                message = f"{name} cannot be called with {quote(argument)}"
                yield Problem(function.place, message, f"give it the parameters (self, {argument})", level=level)
        built = member.decorators & {"agent", "task"} if owner.code.decorated("crew") else ()
        if function and built and not function.accepts():
            message = f"CrewAI calls the @{min(built)} method {name} with no argument"
            yield Problem(
                function.place, message, "let it take self alone", level=WARNING if owner.is_taken_apart else level
            )
        if function and "callback" in member.decorators and member in owner.running and not function.accepts():
            message = f"CrewAI calls the @callback method {name} with no argument, and uses what it returns"
            yield Problem(function.place, message, "let it take self alone, and return the function", level=level)


_TOOL = python_crew(top='from crewai.tools import tool\n\n\n@tool\ndef oven():\n    """Heat it."""\n\n\n')


@rule("crewai/tool-docstring", ERROR, on=ToolCall, bad=changed(_TOOL, '"""Heat it."""', "pass"), good=_TOOL)
def tool_docstring(tool: ToolCall) -> Iterator[Problem]:
    """A function under `@tool` from `crewai.tools` has no docstring.

    The docstring is what tells the model about the tool, and CrewAI refuses a function without one.
    """
    function = function_of(tool.node[0])
    if function and not function.docstring and "__doc__" not in tool.file.text:
        yield Problem(function.place, f"the tool {quote(function.name)} has no docstring", "say in one what it does")
