"""Rules about when a flow's methods run, and about its scripts and names."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, describe, rule, wrap_value
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.naming import repeats
from deflint_rules.common.python.snippets import Snippet
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.idle_steps import faulty_conditions, idle_steps
from deflint_rules.crewai.analysis.declared.flows import emitted_by, events_in, is_router, operands
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.declarations import Declaration, FlowFile
from deflint_rules.crewai.definitions.python import FlowClass
from deflint_rules.crewai.rules.examples import flow, json_crew

_OPERATORS = ("and", "or")
_SYNONYMS = {"any": "or", "one": "or", "all": "and"}
"""By their first letters, as in `any_of`. By its spelling alone, `any` would be taken for `and`."""


@rule(
    "crewai/flow-condition",
    ERROR,
    on=CrewDefinition,
    bad=changed(flow(), "n: count", "n: {orr: [count]}"),
    good=flow(),
    fixable=True,
)
def flow_condition(definition: CrewDefinition) -> Iterator[Problem]:
    """A `listen` or `start` condition is malformed, or a method listens to itself.

    A condition is a name, `{or: [...]}` or `{and: [...]}`, nested at will. Two are warnings: a name in place of the
    list is read letter by letter, and a faulty `start` fails only once a router has run.
    """
    yield from faulty_conditions(definition.flow) if isinstance(definition, FlowClass) else ()
    for method in definition.chart.methods if isinstance(definition, FlowFile) else ():
        yield from _malformed(method["listen"])
        yield from (problem._replace(level=WARNING) for problem in _malformed(method["start"]))
        for event in (event for event in events_in(method["listen"]) if event.text == method.key):
            yield Problem(
                event, f"the method {method.label} listens to itself", "rename it, or the event that it awaits"
            )


def _malformed(condition: Node) -> Iterator[Problem]:
    if not condition.is_mapping:
        return
    listed = operands(condition)
    if not listed.exists:
        first = next(iter(condition.entries()), condition)
        problem = Problem(first.key_place, 'a condition needs "and" or "or"', "write {or: [a, b]} or {and: [a, b]}")
        meant = _SYNONYMS.get(str(first.key)[:3].lower())
        yield did_you_mean(problem, meant) if meant else unknown_name(problem, _OPERATORS, name=first.key)
        return
    for other in (entry for entry in condition.entries() if entry.key != listed.key):
        message = f"{other.label} has no effect beside {listed.label}"
        yield Problem(other.key_place, message, f"nest it as an item of {listed.label}", level=WARNING)
    if listed.text is not None:
        fix = wrap_value(listed, "[", "]", title="Make it a list", safe=listed.text.isidentifier())
        yield Problem(listed, f"{listed.shown} is read letter by letter", "write it as a list", fix, level=WARNING)
    elif not listed.is_list and not listed.is_mapping:
        yield Problem(
            listed, f"{listed.label} must be a list of conditions, not {describe(listed.value)}", "write [a, b]"
        )
    for item in listed.items():
        if item.text is None and not item.is_mapping:
            message = f"a condition must be a name or a mapping, not {describe(item.value)}"
            yield Problem(item, message, "write a name, in quotes if YAML reads it as something else")
        yield from _malformed(item)


@rule(
    "crewai/never-runs",
    WARNING,
    on=CrewDefinition,
    bad=changed(flow(), "n: count", "n: cuont"),
    good=flow(),
    fixable=True,
)
def never_runs(definition: CrewDefinition) -> Iterator[Problem]:
    """A flow has no start, a method has no trigger, or it awaits something that no method is called or emits.

    `emit` counts only on a router. Nothing is said of listeners if a router does not list what it emits, or if the
    flow is conversational, which adds events of its own.

    In Python, `@start` needs its parentheses, only what a `@router` returns is a label, and a subclass does not inherit
    the steps of its base flow.
    """
    if isinstance(definition, FlowClass):
        return idle_steps(definition.flow)
    return _idle_methods(definition) if isinstance(definition, FlowFile) else iter(())


def _idle_methods(definition: FlowFile) -> Iterator[Problem]:
    chart, validation = definition.chart, definition.validation
    for method in chart.methods:
        yield from _idle_outcomes(method)
    if chart.is_conversational or not definition.node.is_mapping:
        return
    is_sound = not any(validation.is_faulty(method["start"]) or stray_for(method, "start") for method in chart.methods)
    if not chart.starts and is_sound and not validation.is_misspelt(definition.node, "methods"):
        if not validation.is_faulty(definition.node["methods"]):
            at = definition.node["methods"].key_place
            yield Problem(at, "no method starts the flow, so nothing runs", 'add "start: true" to the first')
        return
    for method in chart.methods:
        if method.is_mapping and definition.lacks(method, "listen") and method not in chart.starts and is_sound:
            help = 'add "listen" with the name of a method or an event, or "start: true"'
            yield Problem(method.key_place, f"nothing triggers the method {method.label}", help)
    yield from _unknown_events(definition)


def _idle_outcomes(method: Node) -> Iterator[Problem]:
    if method["emit"].items() and not is_router(method) and not stray_for(method, "router"):
        yield Problem(method["emit"].key_place, "only a router emits events", 'add "router: true"')
    feedback = method["human_feedback"]
    outcome, outcomes = feedback["default_outcome"], [item.text for item in feedback["emit"].items()]
    if outcome.text is not None and outcome.text not in outcomes and not stray_for(feedback, "emit"):
        problem = Problem(outcome, f'{outcome.shown} is not among the outcomes in "emit"', "add it there")
        yield unknown_name(problem, outcomes)


def _unknown_events(definition: FlowFile) -> Iterator[Problem]:
    methods = definition.chart.methods
    emitted = [emitted_by(method) for method in methods]
    is_listed = (bool(events) or not is_router(method) for method, events in zip(methods, emitted, strict=True))
    if not all(is_listed) or any(event.text is None for events in emitted for event in events):
        return
    known = dict.fromkeys(
        [*(method.key for method in methods), *(event.text for events in emitted for event in events)]
    )
    returned = " ".join(method["do"]["expr"].text or "" for method in methods if is_router(method))
    for method in methods:
        for event in (*events_in(method["listen"]), *events_in(method["start"])):
            is_returned = any(f"{mark}{event.text}{mark}" in returned for mark in "'\"")
            if event.text not in known and not is_returned and event.value != "true":
                message = f"no method is called {event.shown} or emits it, so {method.label} waits in vain"
                problem = Problem(event, message, 'name a method, or add it to a router\'s "emit"')
                yield unknown_name(problem, [name for name in known if name != method.key])


@rule(
    "crewai/flow-script",
    WARNING,
    on=FlowFile,
    bad=changed(flow(), "call: expression, expr: size(state.orders)", "call: script, code: return 1"),
    good=flow(),
)
def flow_script(definition: FlowFile) -> Iterator[Problem]:
    """A flow has a `script` action, and so loads only where `CREWAI_ALLOW_FLOW_SCRIPT_EXECUTION=1` is set.

    It is said once for a flow. A script that is not valid Python is an error, since it loads nowhere.
    """
    scripts = [action.node for action in definition.chart.actions if action.call == "script"]
    for script in scripts[:1]:
        message = "the flow loads only if CREWAI_ALLOW_FLOW_SCRIPT_EXECUTION=1 is set"
        yield Problem(
            script["call"], message, 'set it wherever the flow runs, or move the code to a "call: code" function'
        )
    for code in (Snippet(script["code"]) for script in scripts):
        if code.error:
            start, text = (code.error_span or (0, 0))[0], code.node.text or ""
            line = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", start)
            yield Problem(
                code.node.within(*line), f"the script is not valid Python: {code.error}", "correct it", level=ERROR
            )


@rule("crewai/duplicate-name", WARNING, on=Declaration, bad=json_crew(bake='"name": "plan"'), good=json_crew())
def duplicate_name(definition: Declaration) -> Iterator[Problem]:
    """Two tasks or inline agents of a declared crew have one name, or two steps of an `each` action do.

    The later hides the earlier from whatever refers to it. For steps it is an error.
    """
    groups = [(crew.node[key], WARNING) for crew in definition.declared_crews for key in ("tasks", "agents")]
    if isinstance(definition, FlowFile):
        groups += [(action.node["do"], ERROR) for action in definition.chart.actions if action.call == "each"]
    for group, level in groups:
        for name, first in repeats(item["name"] for item in group.items()):
            message = f"the name {name.shown} is used twice in {group.label}"
            yield Problem(name, message, "rename one", related=[(first, "first used here")], level=level)
