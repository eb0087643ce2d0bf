"""Check the shape of an app, and of each node and edge apart, so that a problem can name its node."""

from __future__ import annotations

import datetime
from collections.abc import Callable

from deflint.api import WARNING, Node, Problem, Validation, suggest
from deflint_rules.dify.analysis.flow import Flow
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data.slips import NODE_SLIPS
from deflint_rules.dify.shapes.app import EDGE, NODE, app_schema
from deflint_rules.dify.shapes.nodes import NODE_TYPES, node_schema, shape_name

_OF_OLD_ASSIGNERS = ("write_mode", "input_variable_selector")


def validate(root: Node, mode: str, flow: Flow) -> Validation:
    validation = Validation()

    def take(outcome: Validation, reword: Callable[[Problem], Problem]) -> None:
        outcome.problems = [reword(problem) for problem in outcome.problems if not _is_stored_date(problem)]
        validation.extend(outcome)

    take(app_schema(mode).check(root), lambda problem: problem)
    for step in flow.steps:
        outcome = NODE.check(step.node, called="the list of nodes")
        if step.data.is_mapping:
            kind, version = step.data["type"].text, step.data["version"]
            name = shape_name(kind, version.value if version.exists else "1") if kind in NODE_TYPES else ""
            outcome.extend(node_schema("packaged agent" if step.is_packaged else name).check(step.data))
            if any(
                problem.subject == "assigned_variable_selector" and not problem.meant for problem in outcome.problems
            ):
                # The assigner is not of the old form at all, which is one mistake.
                outcome.problems = [problem for problem in outcome.problems if problem.subject not in _OF_OLD_ASSIGNERS]
        take(outcome, lambda problem, step=step: at_step(flow, step, _with_outer_type(step, problem)))  # type: ignore[misc]
    for edge in flow.edges:
        # Only recent releases refuse a faulty edge. Earlier ones skip it.
        take(EDGE.check(edge.node, called="an edge"), lambda problem: problem._replace(level=WARNING))
    return validation


def _with_outer_type(step: Step, problem: Problem) -> Problem:
    if problem.tag != "missing-key" or problem.subject != "type" or problem.meant or "type" in step.data:
        return problem
    outer = step.node["type"].text or ""
    guess = suggest(outer, NODE_TYPES, NODE_SLIPS)
    meant = outer if outer in NODE_TYPES else guess and guess.word
    help = f'write "type: {meant}" under "data": the "type" beside it is only for the canvas'
    return problem._replace(help=help) if meant else problem


def _is_stored_date(problem: Problem) -> bool:
    """Whether it is about a date in the graph or the features. `dify/date` reports those, wherever they stand."""
    at = problem.at
    return isinstance(at, Node) and isinstance(at.value, datetime.date) and at.path[1:2] in (("graph",), ("features",))


def at_step(flow: Flow, step: Step, problem: Problem) -> Problem:
    """A problem with a node's settings. Earlier releases pass over a node that no run comes to."""
    is_imported = step.data.is_mapping or not step.data.exists
    if is_imported and flow.is_unconnected(step):
        return problem._replace(message=f"in the unconnected {step}: {problem.message}", level=WARNING)
    return problem._replace(message=f"in {step}: {problem.message}") if step.id or step.title else problem
