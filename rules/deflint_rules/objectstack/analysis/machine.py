"""An agent's lifecycle as a graph.

ObjectStack never runs the machine, so it has no rule for targets. Any usual reading of one is accepted.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from deflint.api import Node, holds_unknown
from deflint_rules.common import graphs


class State:
    """A state, or the machine itself, which has no parent."""

    def __init__(self, node: Node, parent: State | None = None) -> None:
        self.node = node
        self.parent = parent
        self.type = node["type"].text
        states = node["states"]
        self.children = {_name(child): State(child, self) for child in states.entries()}
        self.knows_children = states.is_complete or (node.is_complete and not states.exists)

    def walk(self) -> Iterator[State]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def upwards(self) -> Iterator[State]:
        state: State | None = self
        while state:
            yield state
            state = state.parent

    @property
    def label(self) -> str:
        return f"the state {self.node.label}" if self.parent else "the lifecycle"

    @cached_property
    def alternatives(self) -> list[list[Node]]:
        """The transitions, in the lists of which only the first that applies is taken."""
        holders = (*self.node["on"].entries(), self.node["always"])
        return [holder.items() if holder.is_list else [holder] for holder in holders if holder.is_set]

    @cached_property
    def targets(self) -> list[Node]:
        transitions = (transition for group in self.alternatives for transition in group)
        targets = (transition["target"] if transition.is_mapping else transition for transition in transitions)
        return [target for target in targets if target.text is not None]

    def resolve(self, target: str) -> State | None:
        """The state that a target names. Where that cannot be known, a state that does not know its children."""
        if target.startswith("."):
            return self._descend(target[1:])
        levels = self.parent.upwards() if self.parent else [self]
        return next(filter(None, (level._descend(target) for level in levels)), None)

    def _descend(self, path: str) -> State | None:
        if path in self.children:
            return self.children[path]
        if not self.knows_children:
            return self
        starts = (name for name in self.children if path.startswith(f"{name}.")) if "." in path else ()
        return next(filter(None, (self.children[name]._descend(path[len(name) + 1 :]) for name in starts)), None)

    def entered_with(self) -> list[State] | None:
        """The states that become active along with this one. None if its `initial` is missing or wrong."""
        if self.type == "history" and self.parent:
            return self.parent.entered_with()
        if self.type == "parallel" or (self.parent and not self.children):
            return list(self.children.values())
        first = self.children.get(self.node["initial"].text or "")
        return [first] if first else None


def _name(state: Node) -> str:
    """JavaScript makes a string of a YAML key that reads as a number or a boolean."""
    return state.key if isinstance(state.key, str) else str(state.key).lower().replace("none", "null")


def reachable(machine: State) -> set[State] | None:
    """The states that can be reached. None where an unknown or broken part could lead anywhere."""
    states = list(machine.walk())
    steering = (state.node[key] for state in states for key in ("type", "initial", "on", "always"))
    if not all(state.knows_children and state.node.is_complete for state in states):
        return None
    if any(holds_unknown(node.value) for node in steering):
        return None
    leads: dict[State, list[State]] = {}
    for state in states:
        ends = [
            None if (text := target.text or "").startswith("#") else state.resolve(text) for target in state.targets
        ]
        if state.entered_with() is None or None in ends:
            return None
        leads[state] = [end for end in ends if end]
    return _spread(machine, leads)


def _spread(machine: State, leads: dict[State, list[State]]) -> set[State]:
    active: set[State] = set()

    def following(state: State) -> Iterator[State]:
        yield from state.entered_with() or ()
        for above in takewhile(lambda above: above not in active, state.upwards()):
            active.add(above)
            yield from (*leads[above], *(above.children.values() if above.type == "parallel" else ()))

    return {*graphs.reachable([machine], following), *active}
