"""The agents that one start of ADK makes, in YAML and in Python, and how they hang together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from deflint.api import File
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.file_trees import FileTree, rooted_trees_above
from deflint_rules.adk.analysis.lookup import member_of, members_in
from deflint_rules.adk.analysis.members import Child, Member
from deflint_rules.adk.analysis.yaml_members import YamlMember
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import is_test, with_importers
from deflint_rules.common.python.program import made_in, trail_of

T = TypeVar("T")


class Program:
    def __init__(self, folder: File, starts: list[Member], modules: list[File], tree: FileTree | None = None) -> None:
        self.folder, self.tree = folder, tree
        self.modules = dict.fromkeys(modules)
        """The project's Python that it imports, the script that starts it first."""
        everything = list(reachable([*starts, *(each for file in modules for each in file.derive(_made_in))], _below))
        children = {child for member in everything for child in _below(member)}
        # A call in a function stands for all its runs, and gives way to those that are seen.
        trails = (trail_of(member.call) for member in everything if member.call)
        outdone = {trail[:length] for trail in trails for length in range(1, len(trail))}
        outdone.update(
            trail_of(member.site.call) for member in everything if member.site is not member and member.site.call
        )
        roots = [
            each for each in everything if each not in children and not (each.call and trail_of(each.call) in outdone)
        ]
        self.members = list(reachable([*roots, *starts], _below))
        """Each after the one that first runs it."""
        self.parents: dict[Member, list[tuple[Member, Child]]] = {}
        self.instances: dict[Member, list[Member]] = {}
        """By an agent as it is written, what is made of it."""
        for member in self.members:
            for key in {member, member.site}:
                self.instances.setdefault(key, []).append(member)
            for child in (each for each in member.children if each.member):
                self.parents.setdefault(child.member or member, []).append((member, child))
        self._kept: dict[Hashable, Any] = {}

    def derive(self, compute: Callable[[Program], T]) -> T:
        """`compute(self)`, worked out once for all the members."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: T = self._kept[compute]
        return result

    @property
    def files(self) -> list[File]:
        """All that it rests on, for `because`."""
        return self.derive(_files)


def _files(program: Program) -> list[File]:
    return list(dict.fromkeys([*(member.file for member in program.members), *program.modules]))


def _below(member: Member) -> Iterator[Member]:
    return (child.member for child in member.children if child.member)


def _made_in(file: File) -> list[Member]:
    return list(filter(None, map(member_of, made_in(file, member_of)))) if _may_make_agents(file) else []


def _may_make_agents(file: File) -> bool:
    return not is_test(file) and any(word in file.text for word in ("google.adk", "Agent(", "root_agent"))


def _of_tree(tree: FileTree) -> Program:
    starts: list[Member] = list(filter(None, map(member_of, tree.files)))
    agents = (member for file in tree.files for member in members_in(file))
    found = (each.agent.imports.find(code) for each in agents for code in each.code)
    named = dict.fromkeys(file for each in found if each for file in each.symbol.files if file.is_file)
    return Program(
        tree.folder, starts, list(dict.fromkeys(one for file in named for one in modules_behind(file))), tree
    )


def _started_by(script: File) -> Program:
    return Program(script.parent, [], modules_behind(script))


def _importing(file: File) -> list[Program]:
    """One for each outermost script that imports a module and may make agents."""
    programs: list[Program] = []
    for script in reversed(with_importers(file)):
        if (script is file or _may_make_agents(script)) and not any(script.real in one.modules for one in programs):
            programs.append(script.derive(_started_by))
    return [one for one in programs if not any(_is_within(one, other) for other in programs)]


def _is_within(one: Program, other: Program) -> bool:
    return len(one.modules) < len(other.modules) and next(iter(one.modules)) in other.modules


def _loading(tree: FileTree) -> list[Program]:
    scripts = (script for start in tree.starts for script in surroundings.scripts_loading(start))
    return [program for script in dict.fromkeys(scripts) for program in script.derive(_importing)]


def programs_of(member: Member) -> list[Program]:
    """Those that it belongs to. This may search the project."""
    found: Iterable[Program]
    if isinstance(member, YamlMember):
        trees = member.agent.trees
        found = (*(tree.derive(_of_tree) for tree in trees), *(one for tree in trees for one in tree.derive(_loading)))
    else:
        found = (*member.file.derive(_importing), *(tree.derive(_of_tree) for tree in rooted_trees_above(member.file)))
    return [program for program in found if member in program.instances or member.site in program.instances]


def instances_of(member: Member) -> list[tuple[Program, Member]]:
    """What each program makes of an agent as it is written."""
    return [(program, each) for program in programs_of(member) for each in program.instances.get(member, ())]
