"""The definitions of one deployment, for dialects in which each has a `name` of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from deflint.api import Definition, Problem, Project

D = TypeVar("D", bound=Definition)
T = TypeVar("T")


class Namespace(Generic[D]):
    def __init__(self, members: list[D]) -> None:
        self.members = members
        self.by_name: dict[str, list[D]] = {}
        self._kept: dict[object, Any] = {}
        for member in members:
            if name := member.node["name"].text:
                self.by_name.setdefault(name, []).append(member)

    def derive(self, compute: Callable[[Namespace[D]], T]) -> T:
        """`compute(self)`, worked out once for all the members."""
        result: T = self._kept[compute] if compute in self._kept else self._kept.setdefault(compute, compute(self))
        return result


def namespace_of(definition: D) -> Namespace[D]:
    project, dialect = definition.file.project, definition.dialect
    by_dialect = project.derive(_by_dialect)
    if dialect not in by_dialect:
        groups: dict[str, list[Definition]] = {}
        for member in project.definitions(dialect):
            groups.setdefault(project.deployment_of(member.file), []).append(member)
        by_dialect[dialect] = {key: Namespace(members) for key, members in groups.items()}
    return by_dialect[dialect].get(project.deployment_of(definition.file)) or Namespace([])


def _by_dialect(_: Project) -> dict[str, dict[str, Namespace[Any]]]:
    return {}


def name_clash(definition: Definition, label: str) -> Iterator[Problem]:
    """The problem for a name that another definition has too. `label` may hold the other's `{kind}`."""
    name = definition.node["name"]
    namesakes = namespace_of(definition).by_name.get(name.text, []) if name.text else []
    if other := next((other for other in namesakes if other is not definition), None):
        message = f"{'another' if other.kind == definition.kind else 'a'} {other.kind} is also named {name.shown}"
        help = 'rename one of them; if they are deployed apart, list their folders under "deployments" in the settings'
        yield Problem(name, message, help, related=[(other.node["name"], label.format(kind=other.kind))])
