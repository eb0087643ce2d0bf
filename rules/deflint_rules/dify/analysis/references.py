"""What each written name refers to, and which names are legal in its place.

A variable is written as two mentions: its owner (a node, `sys`, `env` or `conversation`), and its name there.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, partial
from typing import NamedTuple

from deflint.api import Node, Place
from deflint_rules.dify.analysis.flow import Flow, FlowEdge
from deflint_rules.dify.analysis.sites import Site, sites_of
from deflint_rules.dify.analysis.steps import Step, as_string
from deflint_rules.dify.data import CHAT_VARIABLES, CONTAINERS, SYSTEM_VARIABLES, USER_INPUT, VARIABLE_LISTS

PLACEHOLDER = re.compile(r"\{\{#([A-Za-z0-9_]{1,50})\.([A-Za-z_]\w{0,29})(?:\.[A-Za-z_]\w{0,29}){0,9}#\}\}", re.ASCII)
_BEGUN = re.compile(r"\{\{#(\w+)(?:\.(\w+))?")
# A guess looks at each candidate, so a huge graph with as many mistakes would take quadratic time.
MAX_CANDIDATES = 300
_PER_ROUND = ("item", "index")


class NameTarget(NamedTuple):
    """What a name stands for."""

    declaration: Node | None
    """Where it is declared. None for what Dify itself provides."""
    step: Step | None = None
    """The node that it is, or that it belongs to."""


Names = Mapping[str, NameTarget]
_Part = tuple[Node, tuple[int, int] | None, str]
"""The first three fields of a `WrittenName`."""


class WrittenName(NamedTuple):
    """One name, which is a whole value or a span of a text."""

    value: Node
    span: tuple[int, int] | None
    written: str
    target: NameTarget | None
    """What it stands for, even if that is not legal here. None if nothing, or if there is no telling."""
    legal: Callable[[], Names | None]
    """The names that may stand here, or None if any may. They are worked out on demand."""

    @property
    def at(self) -> Node | Place:
        return self.value.within(*self.span) if self.span else self.value


class UseFault(Enum):
    """Why a variable cannot be read where it is."""

    INCOMPLETE = auto()
    """The selector has fewer than two items."""
    NO_OWNER = auto()
    NO_NAME = auto()
    NOT_YET = auto()
    """It is certainly not set here: its node runs later or never, or it is gone with a round of an iteration."""
    NOT_UPSTREAM = auto()
    """No edges lead from its node to this one, so it is set by luck at best."""


class VariableUse(NamedTuple):
    """A place at which a node reads a variable. An incomplete selector lacks its name, or both parts."""

    step: Step
    site: Site
    owner: WrittenName | None
    name: WrittenName | None
    fault: UseFault | None


class References:
    """Resolves the names in one graph."""

    def __init__(self, flow: Flow, mode: str) -> None:
        self.flow = flow
        self._outputs = {
            step: None
            if step.outputs is None
            else {name: NameTarget(node, step) for name, node in step.outputs.items()}
            for step in flow.steps
        }
        self.system = SYSTEM_VARIABLES if mode == "workflow" else (*CHAT_VARIABLES, *SYSTEM_VARIABLES)
        self._globals: dict[str, Names | None] = {"sys": dict.fromkeys(self.system, NameTarget(None))}
        if USER_INPUT not in flow.by_id:
            self._globals[USER_INPUT] = {"files": NameTarget(None)}
        for owner, key in VARIABLE_LISTS.items():
            holder = flow.workflow[key]
            names = [item["name"] for item in holder.items()]
            is_sound = (holder.is_list or not holder.exists) and all(name.text for name in names)
            self._globals[owner] = {str(name.text): NameTarget(name) for name in names} if is_sound else None

    def end(self, edge: FlowEdge, key: str) -> WrittenName | None:
        """An edge's `source` or `target`. It stays within one container."""
        other = edge.target if key == "source" else edge.source
        return self._step(
            edge.node[key], lambda step: not other or (step.container is other.container and step is not other)
        )

    def handle(self, edge: FlowEdge) -> WrittenName | None:
        source, value = edge.source, edge.node["sourceHandle"]
        if source is None or (handles := source.handles) is None:
            return None
        target = NameTarget(handles[edge.handle], source) if edge.handle in handles else None
        return WrittenName(
            value, None, edge.handle, target, lambda: {id: NameTarget(at, source) for id, at in handles.items()}
        )

    def container(self, step: Step) -> WrittenName | None:
        return self._step(self.flow.membership(step), lambda other: other.kind in CONTAINERS and other is not step)

    def body_start(self, step: Step) -> WrittenName | None:
        if step.kind not in CONTAINERS:
            return None
        return self._step(step.data["start_node_id"], lambda other: other.container is step)

    def _step(self, value: Node, is_legal: Callable[[Step], bool]) -> WrittenName | None:
        if (written := as_string(value)) is None:
            return None
        return WrittenName(value, None, written, self._target(written), partial(self._steps, is_legal))

    def _target(self, id: str) -> NameTarget | None:
        return NameTarget(step.node["id"], step) if (step := self.flow.by_id.get(id)) else None

    def _steps(self, is_legal: Callable[[Step], bool]) -> Names:
        steps = self.flow.by_id if len(self.flow.by_id) <= MAX_CANDIDATES else {}
        return {id: NameTarget(step.node["id"], step) for id, step in steps.items() if is_legal(step)}

    @cached_property
    def uses(self) -> list[VariableUse]:
        return [use for step in self.flow.steps for site in sites_of(step) for use in self._uses_at(step, site)]

    def unfinished(self, step: Step) -> Iterator[WrittenName | None]:
        """The names in placeholders that are still being typed."""
        for site in (site for site in sites_of(step) if site.is_text):
            for match in _BEGUN.finditer(site.node.text or ""):
                if not PLACEHOLDER.match(match.string, match.start()):
                    owner, name = ((site.node, match.span(group), match[group]) for group in (1, 2))
                    yield self._owner(step, site, owner)
                    yield self._use(step, site, owner, name).name if match[2] else None

    def _uses_at(self, step: Step, site: Site) -> Iterator[VariableUse]:
        node = site.node
        if site.is_text:
            for match in PLACEHOLDER.finditer(node.text or ""):
                yield self._use(step, site, (node, match.span(1), match[1]), (node, match.span(2), match[2]))
        elif not node.exists:
            yield VariableUse(step, site, None, None, UseFault.INCOMPLETE)
        elif node.is_list and all(item.text is not None for item in node.items()):
            parts = [(item, None, str(item.text)) for item in node.items()[:2]]
            if len(parts) == 2:
                yield self._use(step, site, *parts)
            else:
                owner = self._owner(step, site, parts[0]) if parts else None
                yield VariableUse(step, site, owner, None, UseFault.INCOMPLETE)

    def _owner(self, step: Step, site: Site, part: _Part) -> WrittenName:
        def legal() -> Names:
            owners = {name: NameTarget(self.flow.workflow[key]) for name, key in VARIABLE_LISTS.items()}
            upstream = self._steps(lambda other: not self._order_fault(step, site, other))
            return {**upstream, "sys": NameTarget(None), **owners}

        if part[2] in self._globals:
            holder = self.flow.workflow[VARIABLE_LISTS.get(part[2])]
            return WrittenName(*part, NameTarget(holder if holder.exists else None), legal)
        return WrittenName(*part, self._target(part[2]), legal)

    def _use(self, step: Step, site: Site, first: _Part, second: _Part) -> VariableUse:
        owner, written = self._owner(step, site, first), second[2]
        source = owner.target.step if owner.target else None
        names = self._names(source, written) if source else self._globals.get(owner.written)

        def legal() -> Names | None:
            return names and {key: one for key, one in names.items() if not self._is_gone(step, site, source, key)}

        name = WrittenName(*second, None if names is None else names.get(written), legal)
        if owner.target is None:
            fault: UseFault | None = UseFault.NO_OWNER
        elif names is not None and name.target is None:
            fault = UseFault.NO_NAME
        else:
            fault = self._order_fault(step, site, source) if source else None
            fault = fault or (UseFault.NOT_YET if self._is_gone(step, site, source, written) else None)
        return VariableUse(
            step, site, owner, name, fault if self.flow.has_unique_ids or owner.written in self._globals else None
        )

    def _names(self, source: Step, written: str) -> Names | None:
        """The variables of a node. A start node also has each global one, under one name such as `sys.query`."""
        owner, _, rest = written.partition(".")
        if source.kind == "start" and rest and owner in self._globals:
            names = self._globals[owner]
            return names and {f"{owner}.{name}": target for name, target in names.items()}
        return self._outputs[source]

    def _scopes(self, step: Step, site: Site) -> list[Step]:
        """The containers whose bodies can be seen from a site."""
        return [*([step] if site.is_inside else []), *self.flow.containers_around(step)]

    def _order_fault(self, step: Step, site: Site, source: Step) -> UseFault | None:
        flow = self.flow
        if not flow.has_clear_order or step not in flow.connected:
            return None
        if source not in flow.connected:
            return UseFault.NOT_YET
        scopes = self._scopes(step, site)
        if source.container and source.container not in scopes:
            return UseFault.NOT_YET if source.container.kind == "iteration" else UseFault.NOT_UPSTREAM
        if source in scopes or flow.precedes(source, step) or (site.is_inside and source.container is step):
            return None
        return UseFault.NOT_YET if source is step or flow.runs_after(source, step) else UseFault.NOT_UPSTREAM

    def _is_gone(self, step: Step, site: Site, source: Step | None, name: str) -> bool:
        """Whether an iteration's variable is out of reach: its item and index exist inside, its output outside."""
        if not source or source.kind != "iteration" or not self.flow.has_clear_order or step not in self.flow.connected:
            return False
        return (name in _PER_ROUND) != (source in self._scopes(step, site))
