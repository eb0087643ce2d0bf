"""What the rules about flows find in a subclass of `Flow`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import Edit, Fix, Problem, quote
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.imports import with_importers
from deflint_rules.common.requirements import unless_newer
from deflint_rules.crewai.analysis.code.flows import PythonFlow, conditions_of, events_of, has_parentheses, triggers_of
from deflint_rules.crewai.analysis.framework import crewai_name
from deflint_rules.crewai.analysis.releases import by_release, is_before, release_at
from deflint_rules.crewai.data import history


def faulty_conditions(flow: PythonFlow) -> Iterator[Problem]:
    help = "give one method or label, or several inside or_(...) or and_(...)"
    for call in (call for _, call in flow.triggers if has_parentheses(call)):
        given, conditions = call.node, conditions_of(call)
        is_absent = not conditions or conditions[0].kind == "none"
        others = [
            each
            for each in given.entries()
            if each.key == 2 or (isinstance(each.key, str) and each.key not in ("condition", "emit"))
        ]
        if others or (is_absent and given.is_complete and crewai_name(call) == "listen"):
            problem = Problem(
                others[0].key_place if others else call.given_at, f"@{call.word} takes one condition", help
            )
            yield unless_newer(problem, release_at(call.file))
        for value in conditions[is_absent:]:
            if value.kind in ("number", "boolean", "none", "list", "tuple") or (
                value.is_mapping and "type" not in value
            ):
                yield Problem(value.given_at, f"a condition cannot be {value.noun}", help)
    yield from _self_listeners(flow)


def _self_listeners(flow: PythonFlow) -> Iterator[Problem]:
    for method, call in (pair for pair in flow.triggers if crewai_name(pair[1]) != "start"):
        for event in (event for event, name in events_of(call) if name == method.name):
            if not is_before(call.file, history.REFUSES_SELF_LISTENING):
                message, help = (
                    f"the method {quote(method.name)} listens to itself",
                    "rename it, or the event that it awaits",
                )
                yield by_release(Problem(event.given_at, message, help), call.file)


def idle_steps(flow: PythonFlow) -> Iterator[Problem]:
    for call in (call for _, call in flow.triggers if not has_parentheses(call)):
        at, is_start = call.given_at, crewai_name(call) == "start"
        fix = Fix('Add "()"', [Edit(at, f"{at.text}()")], safe=False) if is_start else None
        help = f"write @{at.text}()" if is_start else f"say what it waits for: @{at.text}(method)"
        yield Problem(at, f"@{at.text} without parentheses makes no step, so the method never runs", help, fix)
    if flow.events is None:
        return
    if not any(crewai_name(call) == "start" for _, call in flow.triggers):
        yield from _no_start(flow)
        return
    for method, call in flow.triggers:
        for event, name in (pair for pair in events_of(call) if pair[1] not in flow.events):
            outcome = "is never started by it" if crewai_name(call) == "start" else "waits in vain"
            message = f"no step is called {quote(name)} or emits it, so {quote(method.name)} {outcome}"
            problem = Problem(event.given_at, message, _how_to_emit(flow, name))
            yield unknown_name(problem, [each for each in flow.events if each != method.name], name=name)


def _no_start(flow: PythonFlow) -> Iterator[Problem]:
    defined = flow.defined
    inherits = any(map(triggers_of, defined.lineage[1:]))
    is_made = any(re.search(rf"(?<!class )\b{defined.name}\(", file.text) for file in with_importers(defined.file))
    if is_made and (inherits or flow.triggers):
        help = "a flow does not inherit steps: repeat them here" if inherits else "put @start() on the first"
        yield Problem(defined.place, f"no method starts the flow {quote(defined.name)}, so nothing runs", help)


def _how_to_emit(flow: PythonFlow, name: str) -> str:
    if any(name in base.methods for base in flow.defined.lineage[1:]):
        return "a flow does not inherit steps: repeat that one here"
    if name in flow.defined.methods:
        return "make that method a step, with @start() or @listen(...)"
    giver = next((method for method, _ in flow.triggers if any(each.text == name for each in method.returns)), None)
    return (
        f"only a router's result is a label: put @router on {quote(giver.name)}"
        if giver
        else "name a step, or return it from a @router"
    )
