"""The files that are loaded together.

A reference cannot leave the folder of the file that holds it, so whatever loads a file lies beside or above it.
Each folder's trees are worked out once, which keeps a long chain of files linear.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from deflint.api import File, Project
from deflint_rules.adk.analysis import evidence, surroundings
from deflint_rules.adk.analysis.outline import Link, outline_of
from deflint_rules.adk.analysis.releases import release_for
from deflint_rules.adk.data.vocabulary import ROOT_NAME, YAML_SUFFIXES
from deflint_rules.common.graphs import cycles, reachable

T = TypeVar("T")
_LARGE = 100


class FileTree:
    """The files that are reached from one or more entry points in a folder."""

    def __init__(self, folder: File, starts: list[File], *, is_idle: bool = False) -> None:
        self.folder = folder
        self.starts: list[File] = []
        """The entry points that no earlier one reaches."""
        self.is_idle = is_idle
        """Whether nothing is known to load it, although a root_agent.yaml lies beside or above it."""
        self.members: set[File] = set()
        self.files: list[File] = []
        """The members, each after the one that first refers to it."""
        self._kept: dict[Hashable, Any] = {}
        for start in starts:
            if start not in self.members:
                self.starts.append(start)
                self.files += reachable([start], loaded_by, self.members)
        if len(self.files) > _LARGE:
            # The engine drops parsed files between batches unless the project has an index. Each batch would
            # then walk the whole tree again.
            folder.project.derive(_large_trees).append(self)

    @cached_property
    def cycles(self) -> dict[File, list[list[Link]]]:
        """By file, each way round that one of its links closes."""
        found: dict[File, list[list[Link]]] = {}
        for cycle in cycles(self.starts, links_from, lambda link: link.target):
            found.setdefault(cycle[len(cycle) - 2].target, []).append(cycle)
        return found

    def derive(self, compute: Callable[[FileTree], T]) -> T:
        """`compute(self)`, worked out once for all the members."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: T = self._kept[compute]
        return result

    @property
    def has_root(self) -> bool:
        return self.starts[0].name == ROOT_NAME

    @cached_property
    def linked(self) -> set[File]:
        """The members that another member refers to."""
        return {link.target for file in self.files for link in links_from(file)}

    @cached_property
    def shadowed_by(self) -> File | None:
        return surroundings.shadowing_module(self.folder) if self.has_root else None

    @cached_property
    def language(self) -> str | None:
        return surroundings.language_of(self.folder)

    @cached_property
    def doubt(self) -> str | None:
        """Why ADK for Python may never read these files."""
        if self.language:
            return f"ADK for {self.language} may accept it"
        if self.is_idle:
            return "nothing is known to load this file"
        if self.shadowed_by:
            return f"ADK takes the agent in {self.shadowed_by.name} instead"
        return f"{self.parser.name} parses the YAML itself" if self.parser else None

    @cached_property
    def parser(self) -> File | None:
        return next(filter(None, map(surroundings.own_parser, self.starts)), None)

    @cached_property
    def is_left_to_command(self) -> bool:
        """Whether the `adk` command is used, and would load these files."""
        return self.has_root and not self.shadowed_by and surroundings.is_started_with_adk(self.folder)

    @cached_property
    def own_keys(self) -> set[str]:
        """The keys that the project's own code may read."""
        return surroundings.words_read_by(self.parser, self.folder) if self.parser else set()


def _large_trees(_: Project) -> list[FileTree]:
    return []


def links_from(file: File) -> Iterator[Link]:
    return (link for link in outline_of(file).links if not link.fault)


def loaded_by(file: File) -> Iterator[File]:
    return (link.target for link in links_from(file))


def _rooted_tree(folder: File) -> FileTree | None:
    root = folder.join(ROOT_NAME)
    if not root.is_file or evidence.is_draft(root) or evidence.is_foreign(root):
        return None
    return FileTree(folder, [root]) if evidence.has_known_key(root) or _is_left_to_adk(root) else None


def _is_left_to_adk(root: File) -> bool:
    is_used = bool(release_for(root).files) or surroundings.is_started_with_adk(root.parent)
    return is_used and not (surroundings.scripts_naming(root) or surroundings.agent_module(root.parent))


def is_misnamed_root(file: File) -> bool:
    """Whether the `adk` command finds no agent in a folder only because of what this file is called."""
    return (
        (evidence.is_nearly_called_root(file) or _is_called_agent(file))
        and not surroundings.agent_module(file.parent)
        and not surroundings.scripts_naming(file)
    )


def _is_called_agent(file: File) -> bool:
    """Whether a file is named as other frameworks name their one agent, in a project that the `adk` command starts."""
    if file.name.removesuffix(file.suffix) not in ("agent", file.parent.name) or "instruction" not in file.top_keys:
        return False
    has_other = any(each.join(ROOT_NAME).is_file or surroundings.agent_module(each) for each in file.ancestors())
    return not has_other and surroundings.is_started_with_adk(file.parent)


def rooted_trees_above(file: File) -> list[FileTree]:
    return [tree for folder in file.ancestors() if (tree := folder.derive(_rooted_tree))]


def is_entry_point(file: File) -> bool:
    """Whether a file counts as an agent even if no other file refers to it."""
    if evidence.is_draft(file):
        return False
    if evidence.has_mark(file):
        return True
    if is_misnamed_root(file) and evidence.has_only_known_keys(file):
        return True
    return evidence.has_agent_keys(file) and (
        file.name == "root_agent.yml" or bool(rooted_trees_above(file)) or surroundings.is_loaded_nearby(file)
    )


def _loose_trees(folder: File) -> list[FileTree]:
    """The agents in a folder that no root_agent.yaml reaches: those in use, and those that seem not to be."""
    rooted = rooted_trees_above(folder.join(ROOT_NAME))
    above = [*rooted, *(tree for each in folder.ancestors() for tree in each.derive(_loose_trees))]
    used: list[File] = []
    idle: list[File] = []
    for file in folder.children():
        if file.suffix in YAML_SUFFIXES and file.is_file and not any(file.real in f.members for f in above):
            if file.project.assigned_dialect(file) == "adk":
                used.append(file)
            elif file.name != ROOT_NAME and is_entry_point(file):
                (idle if rooted and not surroundings.scripts_loading(file) else used).append(file)
    trees = [FileTree(folder, _outermost_first(used))] if used else []
    idle = [file for file in idle if not any(file in tree.members for tree in trees)]
    return trees + ([FileTree(folder, _outermost_first(idle), is_idle=True)] if idle else [])


def _outermost_first(files: list[File]) -> list[File]:
    linked = {link.target for file in files for link in links_from(file)}
    return sorted(files, key=lambda file: file in linked)


def trees_of(file: File) -> list[FileTree]:
    """The trees that a file belongs to, the nearest first."""
    found = [tree for tree in rooted_trees_above(file) if file in tree.members or file.real in tree.members]
    if found:
        return found
    loose = (tree for folder in file.ancestors() for tree in folder.derive(_loose_trees))
    return [tree for tree in loose if file in tree.members]
