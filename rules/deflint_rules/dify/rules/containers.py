"""The rules for iterations and loops."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, remove, rule
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.guesses import with_guess
from deflint_rules.dify.analysis.references import WrittenName
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import CONTAINERS
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import LLM, app, iteration
from deflint_rules.dify.shapes.nodes import NODE_TYPES


@rule("dify/container", WARNING, on=App, bad=app(f"{LLM}\niteration_id: gone"), good=app(LLM), fixable=True)
def container(app: App) -> Iterator[Problem]:
    """A node is inside something that is no iteration or loop, or an edge crosses the border of one.

    Recent releases of Dify refuse the graph. A node belongs to a container by its `parentId`, else by its
    `iteration_id` or `loop_id`. The body begins at `start_node_id`, and no edge joins it to the outside.
    """
    flow, astray = app.flow, set()
    for step in flow.steps if flow.has_unique_ids else ():
        reference = app.references.container(step)
        if reference and reference.written and not step.container:
            astray.add(step)
            if not (owner := flow.by_id.get(reference.written)) or owner.kind in NODE_TYPES:
                yield _astray(step, reference, owner)
    for one in flow.edges:
        if one.crosses and one.source and one.target and astray.isdisjoint((one.source, one.target)):
            is_inward = one.source.container in (None, *flow.containers_around(one.target))
            border = one.target.container if is_inward else one.source.container
            message = f"the edge from {one.source} to {one.target} crosses the border of {border}"
            help = 'join the container itself, or put both nodes in it with "parentId"'
            yield Problem(one.node["target" if is_inward else "source"], message, help)


def _astray(step: Step, reference: WrittenName, owner: Step | None) -> Problem:
    value = reference.value
    if owner and owner is not step and owner.kind in CONTAINERS:
        message = f"{step} is marked as inside {owner}, but its edges lie outside"
    else:
        message = f"{step} is marked as inside {owner or quote(reference.written)}, which is no iteration or loop"
    problem = Problem(value, message, f"remove {value.label}", remove(value, safe=False))
    return problem if owner else with_guess(problem, reference)


@rule(
    "dify/body-start",
    ERROR,
    on=App,
    bad=changed(iteration(), "start_node_id: first", "start_node_id: frist"),
    good=iteration(),
    fixable=True,
)
def body_start(app: App) -> Iterator[Problem]:
    """The `start_node_id` of an iteration or loop names no node inside it.

    The container fails when it runs. It is a warning if a run can avoid the container, or if the node exists elsewhere.
    """
    for step in app.flow.steps if app.flow.has_unique_ids else ():
        reference = app.references.body_start(step)
        if not reference or reference.value.text is None:
            continue
        first = reference.target and reference.target.step
        if first is None:
            problem = Problem(
                reference.at,
                f"its body starts at {quote(reference.written)}, which is no node's id",
                "write the id of the first node inside",
            )
            guessed = with_guess(problem, reference, is_likely=lambda other: not app.flow.entering[other])
            # The editor gives a start to a container that names none.
            yield app.failure(step, guessed, is_certain=bool(reference.written))
        elif first.container is not step and not (app.references.container(first) and not first.container):
            problem = Problem(
                reference.at,
                f"its body starts at {first}, which is not inside it",
                'give that node this one\'s id as its "parentId"',
            )
            yield app.failure(step, problem, is_certain=False)
