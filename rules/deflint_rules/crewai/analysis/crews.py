"""A crew class together with the content of its two files."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import WARNING, File, Level, Node, Place
from deflint_rules.common.graphs import reachable
from deflint_rules.crewai.analysis.code.classes import CrewClass
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.usage import Build, Usage
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.data import KINDS, SYNTAX, history
from deflint_rules.crewai.shapes import MODEL_KEYS, NAME_KEYS, NAME_LIST_KEYS


class Reference(NamedTuple):
    """A name in an entry that must be a member of the class."""

    name: str
    node: Node
    mark: str
    is_key: bool = False

    @property
    def at(self) -> Node | Place:
        return self.node.key_place if self.is_key else self.node


def references(entry: Node, kind: str) -> Iterator[Reference]:
    if not isinstance(entry.value, dict):
        return
    for key, mark in NAME_KEYS[kind].items():
        if key in entry.value and (name := entry[key].text):
            yield Reference(name, entry[key], mark)
    for key, mark in NAME_LIST_KEYS[kind].items():
        if key in entry.value:
            yield from _listed(entry[key], mark)


def _listed(node: Node, mark: str) -> list[Reference]:
    """CrewAI just iterates over the value: a mapping gives its keys, and a string its letters."""
    if node.text is not None:
        return [Reference(node.text, node, mark)] if len(node.text) == 1 else []
    if node.is_mapping:
        return [Reference(str(item.key), item, mark, is_key=True) for item in node.entries()]
    names = [Reference(item.text, item, mark) for item in node.items() if item.text is not None]
    return names if mark != "tool" or len(names) == len(node.items()) else []


class Assembly:
    def __init__(self, code: CrewClass) -> None:
        self.file = code.module.file
        self.code = code
        self.usage = {kind: Usage(code, kind) for kind in KINDS}
        self.roots = {
            kind: path.file.read(SYNTAX).root
            for kind, path in code.paths.items()
            if path.file and path.is_string and path.file.is_file
        }
        """The content of each file that it loads."""

    @cached_property
    def is_certain(self) -> bool:
        """Whether it is sure to load its files as written. If not, nothing about it is an error."""
        users = index_of(self.file).users(self.code)
        if not self.code.loads_as_usual or self.code.node in users.subclassed:
            return False
        # A class that builds no crew can serve for its static methods alone, and then it loads nothing.
        is_toolbox = not self.code.marked("crew") and any(member.is_static for member in self.code.members.values())
        return not is_toolbox or self.code.node in users.instantiators

    @cached_property
    def is_taken_apart(self) -> bool:
        """Whether the project only takes single tasks from it, as a flow may, and never asks for the crew."""
        users = dict.fromkeys(index_of(self.file).users(self.code).instantiators.get(self.code.node, ()))

        def is_asked_for(mark: str) -> bool:
            return any(f".{member.name}(" in file.text for member in self.code.marked(mark) for file in users)

        return (
            bool(self.code.marked("crew"))
            and is_asked_for("task")
            and not is_asked_for("crew")
            and self.file not in users
        )

    def causes(self, kind: str) -> list[File]:
        """The files to blame for a problem that the class and one of its files make together."""
        return [*self.code.files, self.roots[kind].file] if kind in self.roots else self.code.files

    def entries(self, kind: str) -> list[Node]:
        return [entry for entry in self.roots[kind].entries() if entry.is_mapping] if kind in self.roots else []

    @cached_property
    def references(self) -> list[Reference]:
        if is_before(self.file, history.RESOLVES_NAMES):
            return []
        meant = [kind for kind in KINDS if not self.code.annotated_path(kind)]
        return [found for kind in meant for entry in self.entries(kind) for found in references(entry, kind)]

    @cached_property
    def running(self) -> set[Member]:
        """The members that are sure to run when the class is instantiated and its crew is built."""
        members = self.code.members
        pending = [m for m in members.values() if "crew" in m.marks or (m.is_own and m.marks & {"agent", "task"})]
        named = [(reference.name, reference.mark) for reference in self.references]
        named += [(entry[key].text or "", "llm") for entry in self.entries(KINDS[0]) for key in MODEL_KEYS]
        pending += [members[name] for name, mark in named if name in members and mark in members[name].marks]

        def called_by(member: Member) -> list[Member]:
            return [] if member.is_opaque else [members[name] for name in member.always_calls if name in members]

        return {member for member in reachable(pending, called_by) if not member.is_opaque}

    def always_evaluates(self, member: Member, node: ast.AST) -> bool:
        return self.is_certain and member in self.running and not (member.scope and member.scope.is_conditional(node))

    def level_at(self, member: Member, node: ast.AST) -> Level | None:
        """For code that fails whenever it runs."""
        return None if self.always_evaluates(member, node) and not self.is_taken_apart else WARNING

    def has(self, name: object, mark: str) -> bool:
        return any(member.name == name for member in self.code.marked(mark))

    def is_straight(self, kind: str, build: Build) -> bool:
        """Whether the entry is sure to reach the constructor just as the file has it."""
        return self.always_evaluates(build.member, build.call) and not self.usage[kind].is_editable(build.entry)

    def built(self, kind: str) -> Iterator[tuple[Node, Build]]:
        """Each entry that no code edits, with each call that it goes into."""
        for entry in self.entries(kind):
            if isinstance(entry.key, str) and not self.usage[kind].is_editable(entry.key):
                yield from ((entry, build) for build in self.usage[kind].builds.get(entry.key, ()))
