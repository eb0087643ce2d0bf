"""An app's graph: what is connected, what comes before what, and what every run reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from operator import and_, or_
from typing import NamedTuple

from deflint.api import Node
from deflint_rules.common.graphs import reachable
from deflint_rules.dify.analysis.steps import Step, as_string
from deflint_rules.dify.data import CONTAINERS

# What comes before what takes memory in proportion to the square of this.
_MAX_ORDERED = 10_000


class FlowEdge(NamedTuple):
    """An edge of the graph. An end is None if it names no node."""

    node: Node
    source: Step | None
    target: Step | None

    @property
    def handle(self) -> str:
        return as_string(self.node["sourceHandle"]) or "source"

    @property
    def crosses(self) -> bool:
        """Whether it leads into or out of a container."""
        return bool(self.source and self.target and self.source.container is not self.target.container)


class Flow:
    """An app's graph. Sets of steps are held as the bits of a number, since there is one set for each step."""

    def __init__(self, workflow: Node) -> None:
        self.workflow = workflow
        self.node = workflow["graph"]
        written = (node for node in self.node["nodes"].items() if node.is_mapping)
        self.steps = [Step(node, n) for n, node in enumerate(written) if node["type"].text != "custom-note"]
        self.by_id = {step.id: step for step in self.steps if step.id}
        self.edges = [
            FlowEdge(node, self.named(node["source"]), self.named(node["target"]))
            for node in self.node["edges"].items()
            if node.is_mapping
        ]
        self.leaving: defaultdict[Step | None, list[FlowEdge]] = defaultdict(list)
        self.entering: defaultdict[Step | None, list[FlowEdge]] = defaultdict(list)
        for edge in self.edges:
            self.leaving[edge.source].append(edge)
            self.entering[edge.target].append(edge)
        for step in self.steps:
            container = self.named(self.membership(step))
            step.container = container if container and container.kind in CONTAINERS and container is not step else None
        self._drop_stale_containers()

    def _drop_stale_containers(self) -> None:
        """Take a node out of its container if its edges lie outside. Exports keep the old `iteration_id`."""
        if any(edge.crosses for edge in self.edges):
            inside = set(reachable(filter(None, map(self.body_start, self.steps)), self.successors))
            for step in self.connected - inside:
                step.container = step.container if self.membership(step).key in ("parentId", "container_id") else None

    def named(self, id: Node) -> Step | None:
        return self.by_id.get(as_string(id) or "")

    def membership(self, step: Step) -> Node:
        """The value that names the step's container. Of an iteration and a loop, the inner one counts."""
        if "container_id" in step.data:
            return step.data["container_id"]
        if as_string(step.node["parentId"]):
            return step.node["parentId"]
        iteration, loop = step.data["iteration_id"], step.data["loop_id"]
        other = self.named(loop)
        around_loop = (as_string(other.node["parentId"]), as_string(other.data["iteration_id"])) if other else ()
        return iteration if as_string(iteration) and as_string(iteration) not in around_loop else loop

    def body_start(self, step: Step) -> Step | None:
        return self.named(step.data["start_node_id"]) if step.kind in CONTAINERS else None

    def containers_around(self, step: Step) -> Iterator[Step]:
        return reachable(filter(None, [step.container]), lambda inner: filter(None, [inner.container]))

    def successors(self, step: Step) -> list[Step]:
        """The steps that its edges lead to, and the start of its body."""
        return [other for other in (*(edge.target for edge in self.leaving[step]), self.body_start(step)) if other]

    @cached_property
    def entries(self) -> list[Step]:
        """The steps at which a run may begin: any trigger, and the first `start` node."""
        entries = [step for step in self.steps if step.is_entry]
        return [step for step in entries if step.kind != "start" or step is entries[0]]

    @cached_property
    def connected(self) -> set[Step]:
        return set(reachable(self.entries, self.successors))

    def is_unconnected(self, step: Step) -> bool:
        """Whether it is certain that no run comes to it."""
        return bool(step.id and self.entries and self.node["edges"].is_list) and step not in self.connected

    @cached_property
    def has_ids(self) -> bool:
        """Whether each node has an id, so that a name which is not among them is wrong."""
        return all(node.is_mapping for node in self.node["nodes"].items()) and all(step.id for step in self.steps)

    @cached_property
    def has_unique_ids(self) -> bool:
        """Whether each node has an id of its own."""
        return self.has_ids and len(self.by_id) == len(self.steps)

    @cached_property
    def has_clear_order(self) -> bool:
        """Whether the order of the nodes is plain. If not, there is a finding that says why, and that is enough."""
        if not (self.has_unique_ids and self.entries and self.node["edges"].is_list) or self._order is None:
            return False
        if len(self.edges) < len(self.node["edges"].items()) or any(edge.crosses for edge in self.edges):
            return False
        has_body = all(self.body_start(step) for step in self.connected if step.kind in CONTAINERS)
        leads_nowhere = any(edge.source in self.connected for edge in self.entering[None])
        lacks_source = any(edge.target and edge.target not in self.connected for edge in self.leaving[None])
        return has_body and not leads_nowhere and not lacks_source and all(step.kind for step in self.steps)

    @cached_property
    def _order(self) -> list[Step] | None:
        """Each step after all that it leads to. None if there is a cycle, or there are too many."""
        if len(self.steps) > _MAX_ORDERED:
            return None
        try:
            return list(TopologicalSorter({step: self.successors(step) for step in self.steps}).static_order())
        except CycleError:
            return None

    @cached_property
    def _upstream(self) -> dict[Step, int]:
        upstream = dict.fromkeys(self.steps, 0)
        for step in reversed(self._order or ()):
            for following in self.successors(step):
                upstream[following] |= upstream[step] | 1 << step.number
        return upstream

    def precedes(self, earlier: Step, later: Step) -> bool:
        return bool(self._upstream[later] >> earlier.number & 1)

    def runs_after(self, later: Step, step: Step) -> bool:
        """Whether `later` follows the step, or a container that the step is in."""
        around = (step, *self.containers_around(step))
        return any(one.container is later.container and self.precedes(one, later) for one in around)

    @cached_property
    def blocking(self) -> list[FlowEdge]:
        """The edges for which a connected node waits in vain. The engine skips those of an idle `start`."""
        idle = set(reachable((step for step in self.steps if step.is_entry), self.successors))
        return [
            edge for edge in self.edges if edge.source and edge.source not in idle and edge.target in self.connected
        ]

    @cached_property
    def _entailed(self) -> dict[tuple[Step | None, str | None], int]:
        """The steps that are sure to run once a step does. With a handle in place of None, once that is taken."""
        blocked = set(reachable((edge.target for edge in self.blocking if edge.target), self.successors))
        entailed: dict[tuple[Step | None, str | None], int] = defaultdict(int)
        for step in (step for step in self._order or () if step not in blocked):
            for edge in self.leaving[step]:
                entailed[step, edge.handle] |= entailed[edge.target, None]
            if step.has_choice and not step.is_entry:
                after = reduce(and_, (entailed[step, handle] for handle in step.handles)) if step.handles else 0
            else:
                after = reduce(or_, (entailed[step, edge.handle] for edge in self.leaving[step]), 0)
            # An iteration may have no items, and a loop may break before its first round.
            is_entered = step.kind == "loop" and not step.data["break_conditions"].items()
            body = entailed[self.body_start(step), None] if is_entered else 0
            entailed[step, None] = 1 << step.number | after | body
        return entailed

    @cached_property
    def _inevitable(self) -> int:
        return reduce(and_, (self._entailed[entry, None] for entry in self.entries)) if self.entries else 0

    @cached_property
    def _runs_with(self) -> dict[Step, int]:
        """For each step that can run, the steps that are in every run that it is in."""
        runs_with = dict.fromkeys(self.entries, 0)
        for step in (step for step in reversed(self._order or ()) if step in runs_with):
            runs_with[step] |= self._entailed[step, None]
            taken = (edge for edge in self.leaving[step] if step.handles is None or edge.handle in step.handles)
            ways = [(edge.target, self._entailed[step, edge.handle]) for edge in taken]
            for target, alongside in (*ways, (self.body_start(step), 0)):
                if target:
                    runs_with[target] = runs_with.get(target, -1) & (runs_with[step] | alongside)
        return runs_with

    def may_run_without(self, step: Step, other: Step) -> bool:
        """Whether some choice of handles leads to the step and skips the other."""
        return self.has_clear_order and not self.blocking and not self._runs_with.get(step, -1) >> other.number & 1

    def can_end_every_run(self, step: Step) -> bool:
        """Whether every run reaches the step, and fails if it fails."""
        is_guarded = any(one.data["error_strategy"].is_set for one in (step, *self.containers_around(step)))
        return not is_guarded and bool(self._inevitable >> step.number & 1)
