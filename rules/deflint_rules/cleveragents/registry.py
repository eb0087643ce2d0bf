"""The tools and validations of each deployment, which share one namespace."""

from __future__ import annotations

from functools import cached_property

from deflint.api import Project
from deflint_rules.cleveragents.definitions import Entry

IN_CYCLE, REACHES_CYCLE = -1, -2


class Registry:
    def __init__(self) -> None:
        self.by_name: dict[str, list[Entry]] = {}
        self.nameless: list[str] = []
        """The text of each file whose name cannot be read. It may define whatever it mentions."""

    def add(self, entry: Entry) -> None:
        if name := entry.node["name"].text:
            self.by_name.setdefault(name, []).append(entry)
        else:
            self.nameless.append(entry.file.text)

    def target_of(self, entry: Entry) -> Entry | None:
        """What it wraps, unless that is defined elsewhere or more than once."""
        found = self.by_name.get(entry.wrapped_name or "", ())
        return found[0] if len(found) == 1 else None

    @cached_property
    def depths(self) -> dict[Entry, int]:
        """For each entry, how many `wraps` lead from it to a real tool; or IN_CYCLE, or REACHES_CYCLE."""
        depths: dict[Entry, int] = {}
        for first in (entry for entries in self.by_name.values() for entry in entries):
            chain: dict[Entry, None] = {}
            end: Entry | None = first
            while end and end not in depths and end not in chain:
                chain[end] = None
                end = self.target_of(end)
            depth = IN_CYCLE if end in chain else depths[end] if end else 0
            if depth < 0 and end not in chain:
                depth = REACHES_CYCLE
            for entry in reversed(chain):
                if depth >= 0 and entry.wrapped_name is not None:
                    depth += 1
                depths[entry] = depth
                if entry is end:
                    depth = REACHES_CYCLE
        return depths


def registry_of(entry: Entry) -> Registry:
    project = entry.file.project
    return project.derive(_registries).get(project.deployment_of(entry.file)) or Registry()


def _registries(project: Project) -> dict[str, Registry]:
    registries: dict[str, Registry] = {}
    for entry in project.definitions("cleveragents"):
        assert isinstance(entry, Entry)
        registries.setdefault(project.deployment_of(entry.file), Registry()).add(entry)
    return registries
