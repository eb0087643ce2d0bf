"""A crew class together with the content of its two files."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import WARNING, File, Level, Node, Place
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.calls import Call, Use
from deflint_rules.common.python.leftovers import why_unused
from deflint_rules.common.python.running import Runs
from deflint_rules.crewai.analysis.code.classes import CrewClass, Member, crew_classes_in
from deflint_rules.crewai.analysis.code.usage import Build, Usage
from deflint_rules.crewai.analysis.framework import FRAMEWORK
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.data import AGENTS, KINDS, SYNTAX, history
from deflint_rules.crewai.shapes import MODEL_KEYS, NAME_KEYS, NAME_LIST_KEYS


class MemberName(NamedTuple):
    """A name in an entry that must be a member of the class."""

    name: str
    node: Node
    decorator: str
    is_key: bool = False

    @property
    def at(self) -> Node | Place:
        return self.node.key_place if self.is_key else self.node


def member_names(entry: Node, kind: str) -> Iterator[MemberName]:
    if not isinstance(entry.value, dict):
        return
    for key, decorator in NAME_KEYS[kind].items():
        if key in entry.value and (name := entry[key].text):
            yield MemberName(name, entry[key], decorator)
    for key, decorator in NAME_LIST_KEYS[kind].items():
        if key in entry.value:
            yield from _listed(entry[key], decorator)


def _listed(node: Node, decorator: str) -> list[MemberName]:
    """CrewAI just iterates over the value: a mapping gives its keys, and a string its letters."""
    if node.text is not None:
        return [MemberName(node.text, node, decorator)] if len(node.text) == 1 else []
    if node.is_mapping:
        return [MemberName(str(item.key), item, decorator, is_key=True) for item in node.entries()]
    names = [MemberName(item.text, item, decorator) for item in node.items() if item.text is not None]
    return names if decorator != "tool" or len(names) == len(node.items()) else []


class ClassWithConfigs:
    def __init__(self, code: CrewClass) -> None:
        self.file = code.file
        self.code = code
        self.usage = {kind: Usage(code, kind) for kind in KINDS}
        self.roots = {
            kind: path.file.read(SYNTAX).root
            for kind, path in code.paths.items()
            if path.file and path.is_string and path.file.is_file
        }
        """The content of each file that it loads."""
        builds = (build for usage in self.usage.values() for found in usage.builds.values() for build in found)
        self.builds = {build.call: build for build in builds}

    @cached_property
    def is_certain(self) -> bool:
        """Whether it is sure to load its files as written. If not, nothing about it is an error."""
        code = self.code
        # A class that builds no crew can serve for its static methods alone, and then it loads nothing.
        is_toolbox = not code.decorated("crew") and any(member.is_static for member in code.members.values())
        is_used = bool(code.instantiators) or not (is_toolbox or why_unused(self.file))
        return code.loads_as_usual and not code.is_subclassed and is_used

    @cached_property
    def is_taken_apart(self) -> bool:
        """Whether the project only takes single tasks from it, as a flow may, and never asks for the crew."""
        code, users = self.code, self.code.instantiators

        def is_asked_for(decorator: str) -> bool:
            return any(f".{member.name}(" in file.text for member in code.decorated(decorator) for file in users)

        is_whole = not code.decorated("crew") or is_asked_for("crew") or self.file in users
        return not is_whole and is_asked_for("task")

    def causes(self, kind: str) -> list[File]:
        """The files to blame for a problem that the class and one of its files make together."""
        return [*self.code.files, self.roots[kind].file] if kind in self.roots else self.code.files

    def entries(self, kind: str) -> list[Node]:
        return [entry for entry in self.roots[kind].entries() if entry.is_mapping] if kind in self.roots else []

    @cached_property
    def names(self) -> list[MemberName]:
        if is_before(self.file, history.RESOLVES_NAMES):
            return []
        meant = [kind for kind in KINDS if not self.code.annotated_path(kind)]
        return [found for kind in meant for entry in self.entries(kind) for found in member_names(entry, kind)]

    @cached_property
    def running(self) -> set[Member]:
        """The members that are sure to run when the class is instantiated and its crew is built."""
        code, members = self.code, self.code.members
        own = (member for decorator in ("agent", "task") for member in code.decorated(decorator) if member.is_own)
        named = [(found.name, found.decorator) for found in self.names]
        named += [(entry[key].text or "", "llm") for entry in self.entries(AGENTS) for key in MODEL_KEYS]
        first = [*code.decorated("crew"), *own, *(members[name] for name, needed in named if code.has(name, needed))]
        return {member for member in reachable(first, self.always_called_by) if not member.is_opaque}

    def always_called_by(self, member: Member) -> list[Member]:
        return [] if member.is_opaque else self._calls.get(member, [])

    @cached_property
    def _calls(self) -> dict[Member | None, list[Member]]:
        found: dict[Member | None, list[Member]] = {}
        for name, member in self.code.members.items():
            for use in self.code.attributes.get(name, ()):
                if use.how == "method" and use.name == name and use.runs_with_its_function:
                    found.setdefault(self.code.member_around(use), []).append(member)
        return found

    def always_evaluates(self, member: Member | None, code: Call | Use) -> bool:
        is_in_helper = isinstance(code, Call) and code.callers
        is_reached = code.runs(FRAMEWORK.decorators) is Runs.ALWAYS if is_in_helper else code.runs_with_its_function
        return self.is_certain and member in self.running and is_reached

    def level_at(self, code: Call | Use) -> Level | None:
        """For code that fails whenever it runs."""
        is_sure = self.always_evaluates(self.code.member_around(code), code)
        return None if is_sure and not self.is_taken_apart else WARNING

    def is_straight(self, kind: str, build: Build) -> bool:
        """Whether the entry is sure to reach the constructor just as the file has it."""
        return self.always_evaluates(build.member, build.call) and not self.usage[kind].is_editable(build.entry)

    def built(self, kind: str) -> Iterator[tuple[Node, Build]]:
        """Each entry that no code edits, with each call that it goes into."""
        for entry in self.entries(kind):
            if isinstance(entry.key, str) and not self.usage[kind].is_editable(entry.key):
                yield from ((entry, build) for build in self.usage[kind].builds.get(entry.key, ()))


def with_configs(code: CrewClass) -> ClassWithConfigs:
    return code.file.derive(_with_configs)[code]


def _with_configs(file: File) -> dict[CrewClass, ClassWithConfigs]:
    return {code: ClassWithConfigs(code) for code in crew_classes_in(file)}
