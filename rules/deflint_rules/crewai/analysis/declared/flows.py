"""A declarative flow: which of its methods are sure to run, and what each does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import ERROR, WARNING, File, Level, Node
from deflint_rules.common.graphs import reachable
from deflint_rules.common.lax import as_bool
from deflint_rules.crewai.data import CREW
from deflint_rules.crewai.recognition.declarations import json_file

_TEMPLATES: dict[str | None, list[tuple[str, ...]]] = {
    "code": [("with",)],
    "tool": [("with",)],
    "crew": [("inputs",), ("with", "inputs")],
    "agent": [("with", "input")],
}


class Action(NamedTuple):
    node: Node
    level: Level
    """For what fails only once the action runs."""
    each: Node | None = None
    """The `each` action of which it is a step."""

    @property
    def call(self) -> str | None:
        return self.node["call"].text if "call" in self.node or self.each else "code"

    @property
    def name(self) -> str:
        """That of its method or step."""
        return str(self.node.parent["name"].text if self.each else self.node.parent.key)

    @property
    def steps(self) -> list[Node]:
        """Those of the `each` action that it is, or is in."""
        return (self.each or self.node)["do"].items()

    @property
    def expressions(self) -> list[Node]:
        """The texts that are CEL as a whole."""
        found = [self.node[key] for call, key in (("expression", "expr"), ("each", "in")) if self.call == call]
        found += [self.node.parent["if"]] if self.each else []
        return [node for node in found if node.text is not None]

    @property
    def templates(self) -> list[Node]:
        """The texts with a `${...}` that is filled."""
        holders = (self.node.get(*path) for path in _TEMPLATES.get(self.call, ()))
        return [node for holder in holders for node in holder.walk() if "${" in (node.text or "")]

    @property
    def is_hosted(self) -> bool:
        """Whether it calls an application's action on CrewAI's platform, as `app/action`."""
        ref = self.node["ref"].text or ""
        return self.call == "tool" and ":" not in ref and "/" in ref.partition("@")[0]

    @property
    def declaration(self) -> File | None:
        """The crew file that it names, which may be absent."""
        path = self.node["from_declaration"].text
        if self.call != CREW or not path:
            return None
        target = self.node.file.parent.join(path)
        return (json_file(target, CREW) or target.join("crew.jsonc")) if target.is_folder else target


def operands(condition: Node) -> Node:
    """Of a mapping. CrewAI reads `or` only if there is no `and`."""
    return condition["and" if "and" in condition else "or"]


def events_in(condition: Node) -> Iterator[Node]:
    if condition.text is not None:
        yield condition
    for operand in operands(condition).items():
        yield from events_in(operand)


def _holds(condition: Node, events: set[object]) -> bool:
    if condition.text is not None:
        return condition.text in events
    outcomes = [_holds(operand, events) for operand in operands(condition).items()]
    return bool(outcomes) and (all if "and" in condition else any)(outcomes)


def is_router(method: Node) -> bool:
    return bool(as_bool(method["router"].value) or method["human_feedback"]["emit"].items())


def emitted_by(method: Node) -> list[Node]:
    return method["human_feedback"]["emit"].items() or method["emit"].items()


class Chart:
    def __init__(self, root: Node) -> None:
        self.methods = root["methods"].entries()
        self.starts = [method for method in self.methods if method["start"].is_set and method["start"].value]
        talk = root["conversational"]
        self.is_conversational = talk.is_mapping and as_bool(talk["enabled"].value) is not False

    @cached_property
    def _always_run(self) -> set[object]:
        listeners: dict[object, list[Node]] = {}
        for method in self.methods:
            for event in events_in(method["listen"]):
                listeners.setdefault(event.text, []).append(method)
        plain = [method for method in self.starts if method["start"].text is None and not method["start"].is_mapping]
        done: set[object] = set()

        def triggered(name: object) -> list[object]:
            return [method.key for method in listeners.get(name, ()) if _holds(method["listen"], done)]

        starts: list[object] = [] if self.is_conversational else [method.key for method in plain or self.starts]
        return set(reachable(starts, triggered, done))

    @cached_property
    def actions(self) -> list[Action]:
        found = []
        for method in self.methods:
            action = Action(method["do"], ERROR if method.key in self._always_run else WARNING)
            steps = action.node["do"].items() if action.call == "each" else []
            found += [action, *(Action(step["action"], WARNING, action.node) for step in steps)]
        return [action for action in found if action.node.is_mapping]
