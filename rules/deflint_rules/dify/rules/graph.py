"""The rules for how nodes are joined."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from deflint.api import ERROR, WARNING, Node, Problem, quote, quote_all, rule
from deflint_rules.common.graphs import cycles
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.naming import repeats
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.guesses import meant_handle, with_guess
from deflint_rules.dify.analysis.references import MAX_CANDIDATES
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import CLOSING_NODES
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import END, IF_ELSE, LLM, TEMPLATE, app, edge, node
from deflint_rules.dify.shapes.nodes import NODE_TYPES

_IN_LINE = edge("start", "step") + edge("step", "end")


@rule("dify/entry-node", ERROR, on=App, bad=changed(app(), "type: start", "type: loop-start"), good=app())
def entry_node(app: App) -> Iterator[Problem]:
    """A graph has no entry, or has both a `start` node and a trigger.

    A run begins at the `start` node or at a trigger. Without either the graph does not build, and the import refuses
    a graph with both.
    """
    flow, nodes = app.flow, app.flow.node["nodes"]
    is_legible = all(step.kind for step in flow.steps) and all(item.is_mapping for item in nodes.items())
    if nodes.is_list and is_legible and not flow.entries:
        yield Problem(nodes, "the graph has no entry node", 'add a node whose "data" has "type: start"')
    if starts := app.steps("start"):
        for step in (step for step in flow.steps if step.is_trigger):
            related = [(starts[0].data["type"], "the start node")]
            message = f"{step} is a trigger, and the graph has a start node too"
            yield Problem(step.data["type"], message, "remove one of the two", related=related)


@rule("dify/closing-node", WARNING, on=App, bad=changed(app(), "mode: workflow", "mode: advanced-chat"), good=app())
def closing_node(app: App) -> Iterator[Problem]:
    """A workflow has no `end` node, a chatflow has no `answer` node, or one has the other's.

    It runs but gives no result, and the editor refuses to publish it. A workflow with a trigger needs no end.
    """
    flow, wanted = app.flow, CLOSING_NODES.get(app.mode)
    if not wanted or not flow.entries or any(step.kind not in NODE_TYPES for step in flow.steps):
        return
    other = next(mode for mode in CLOSING_NODES if mode != app.mode)
    for step in (strays := app.steps(CLOSING_NODES[other])):
        message = f"{step} is of type {quote(step.kind)}, which the mode {quote(app.mode)} does not have"
        yield Problem(step.data["type"], message, f'make it an {quote(wanted)} node, or set "mode" to {quote(other)}')
    if not strays and not app.steps(wanted) and flow.has_unique_ids and flow.entries[0].kind == "start":
        message = f"the graph has no {quote(wanted)} node, so a run gives no result"
        yield Problem(flow.node["nodes"], message, f'add a node whose "data" has "type: {wanted}"')


@rule("dify/duplicate-id", WARNING, on=App, bad=app(nodes=node("end", END)), good=app())
def duplicate_id(app: App) -> Iterator[Problem]:
    """Two nodes, or two edges of one container, have the same `id`.

    Recent releases of Dify refuse the graph. Earlier ones keep the last of the nodes.
    """
    flow = app.flow
    by_container: dict[Step | None, list[Node]] = {}
    for one in flow.edges:
        by_container.setdefault(one.source and one.source.container, []).append(one.node["id"])
    for what, ids in (
        ("node", [step.node["id"] for step in flow.steps]),
        *(("edge", ids) for ids in by_container.values()),
    ):
        for id, first in repeats(id for id in ids if id.text):
            message = f"another {what} has the id {id.shown}, which recent releases of Dify refuse"
            yield Problem(id, message, f"give each {what} its own id", related=[(first, "first used here")])


@rule("dify/edge-end", ERROR, on=App, bad=app(edges=edge("start", "End")), good=app(), fixable=True)
def edge_end(app: App) -> Iterator[Problem]:
    """An edge's `source` or `target` names no node.

    The graph does not build. It is a warning if no run comes to the edge, since Dify's earlier engine ignored those.
    """
    flow, help = app.flow, "write a node's id, or remove the edge"
    if not flow.has_ids or not flow.entries:
        return
    for one in flow.edges:
        source, target = app.references.end(one, "source"), app.references.end(one, "target")
        if source and not source.target:
            what = f"the edge to {one.target}" if one.target else "an edge"
            message = f"{what} starts at {quote(source.written)}, which is no node's id"
            yield with_guess(Problem(source.at, message, help, level=WARNING), source)
        elif target and not target.target:
            what = f"the edge from {one.source}" if one.source else "an edge"
            message = f"{what} leads to {quote(target.written)}, which is no node's id"
            # The engine never gets as far as an end that lacks its quotes.
            level = None if one.source in flow.connected and target.value.text is not None else WARNING
            yield with_guess(Problem(target.at, message, help, level=level), target, is_likely=flow.is_unconnected)


@rule(
    "dify/dead-handle",
    WARNING,
    on=App,
    bad=app(IF_ELSE, edges=edge("start", "step") + edge("step", "end", "gievn")),
    good=app(IF_ELSE, edges=edge("start", "step") + edge("step", "end", "given")),
    fixable=True,
)
def dead_handle(app: App) -> Iterator[Problem]:
    """An edge's `sourceHandle` is not one that its node can take.

    The run succeeds and skips the branch. An `if-else` has each `case_id` and `'false'`, a classifier has each class's
    `id`, and a node with `error_strategy: fail-branch` has `source` and `fail-branch`. Without that strategy, an edge
    with the handle `fail-branch` is taken on success.
    """
    for one in app.flow.edges:
        source, reference, value = one.source, app.references.handle(one), one.node["sourceHandle"]
        if source is None or app.validation.is_misspelt(one.node, "sourceHandle"):
            continue
        if reference and not reference.target and (value.text is not None or not value.exists):
            help = f'set "sourceHandle" to {quote_all(islice(source.handles or (), MAX_CANDIDATES))}'
            message = f"{source} has no handle {quote(one.handle)}, so this edge is never taken"
            problem = Problem(value if value.exists else one.node["source"], message, help)
            yield did_you_mean(problem, meant_handle(source, one.handle) if value.exists else None)
        elif one.handle == "fail-branch" and not source.has_choice and not app.validation.is_faulty(source.data):
            message = f"{source} has no fail branch, so this edge is taken when it succeeds"
            yield Problem(value, message, 'give the node "error_strategy: fail-branch"')


@rule("dify/unconnected-node", WARNING, on=App, bad=app(nodes=node("spare", TEMPLATE)), good=app(TEMPLATE))
def unconnected_node(app: App) -> Iterator[Problem]:
    """No edges lead from the entry to a node.

    It never runs, and the editor refuses to publish the app. Of a chain of such nodes, the first is reported.
    """
    flow = app.flow
    for step in flow.steps if flow.has_clear_order else ():
        is_first = not any(one.source for one in flow.entering[step])
        if step in flow.connected or not is_first or (step.container and step.container not in flow.connected):
            continue
        if step.kind == "start":
            yield Problem(step.node["id"], f"{step} never runs, since only the first start node does", "remove it")
        else:
            yield Problem(
                step.node["id"], f"{step} is not connected, so it never runs", "add an edge to it, or remove it"
            )


@rule(
    "dify/blocked-node",
    WARNING,
    on=App,
    bad=app(nodes=node("spare", TEMPLATE), edges=edge("start", "end") + edge("spare", "end")),
    good=app(TEMPLATE),
)
def blocked_node(app: App) -> Iterator[Problem]:
    """An edge leads from an unconnected node to a connected one.

    A node waits for all its edges, so the connected one never runs either. The run succeeds without it.
    """
    for one in app.flow.blocking if app.flow.has_clear_order else ():
        message = f"{one.target} waits for ever for {one.source}, which is not connected"
        yield Problem(one.node["source"], message, "connect that node, or remove this edge")


@rule("dify/cycle", WARNING, on=App, bad=app(LLM, edges=_IN_LINE + edge("end", "step")), good=app(LLM))
def cycle(app: App) -> Iterator[Problem]:
    """Edges lead round in a circle.

    Recent releases of Dify refuse the graph, and the editor deletes the edges. Repeat steps with a `loop` node.
    """
    flow = app.flow
    inner = {step: [one for one in flow.leaving[step] if one.target and not one.crosses] for step in flow.steps}
    starts = (*flow.entries, *flow.steps) if flow.has_unique_ids else ()
    for way in cycles(starts, inner.__getitem__, lambda one: one.target or starts[0]):
        message = (
            f"the edge from {way[-1].source} to {way[-1].target} closes a cycle, which recent releases of Dify refuse"
        )
        yield Problem(way[-1].node["target"], message, 'remove the edge, or put the repeated nodes in a "loop" node')
