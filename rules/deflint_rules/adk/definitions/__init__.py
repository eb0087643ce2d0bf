"""What ADK's rules judge, and the definition of one agent file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from deflint.api import (
    WARNING,
    AgentFacts,
    Definition,
    File,
    Node,
    Part,
    Problem,
    Validation,
)
from deflint_rules.adk import advice
from deflint_rules.adk.analysis import inventory, parts
from deflint_rules.adk.analysis.file_trees import links_from
from deflint_rules.adk.analysis.graph import Graph, Graphs
from deflint_rules.adk.analysis.lookup import members_in
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.releases import release_for, unless_older
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.analysis.validation import validate
from deflint_rules.adk.data import releases
from deflint_rules.common.code import PythonCode
from deflint_rules.common.requirements import allow_for_newer


def agent_in(file: File) -> Agent:
    return file.derive(Agent)


class AdkDefinition(Definition):
    dialect = "adk"

    @cached_property
    def members(self) -> Sequence[Member]:
        """The agents that it defines."""
        return ()

    @property
    def workflows(self) -> Sequence[Graph]:
        """The graphs of its workflows, the outermost last."""
        return ()

    def members_of(self, kind: str) -> list[Member]:
        return [member for member in self.members if member.kind == kind]


class Agent(AdkDefinition, Resolved):
    kind = "agent"

    def __init__(self, file: File) -> None:
        Resolved.__init__(self, file)
        Definition.__init__(self, self.outline.root)

    @cached_property
    def members(self) -> Sequence[Member]:
        return members_in(self.source)

    def loads(self) -> Iterable[Definition]:
        return [agent_in(link.target) for link in links_from(self.source)]

    def validate(self) -> Validation:
        return validate(self)

    def refine(self, problem: Problem) -> Problem:
        problem, at = advice.refine(problem, self.source), problem.at
        if (
            problem.tag == "wrong-type"
            and isinstance(at, Node)
            and at.value is None
            and at.key in releases.ONCE_NULLABLE
        ):
            return unless_older(problem, self.source, releases.NULLS)
        if problem.tag == "unknown-key" and at.path[-1] == "args" and (*at.path[:-1], "name") in self._code_paths:
            return unless_older(problem, self.source, releases.ARGS_OF_CODE)
        return problem if problem.level == WARNING else allow_for_newer(problem, release_for(self.source))

    @cached_property
    def _code_paths(self) -> set[tuple[object, ...]]:
        return {code.node.path for code in self.outline.code}

    @cached_property
    def graphs(self) -> Graphs:
        return Graphs(self, self.validation)

    @property
    def workflows(self) -> Sequence[Graph]:
        return self.graphs.graphs

    def parts(self) -> Iterator[Part]:
        for code in self.code:
            if (found := self.imports.find(code)) and found.is_certain:
                yield PythonCode(code.node, module=found.symbol.files[0], name=str(code.node.text).rpartition(".")[2])
        for member in self.members:
            yield from parts.written_parts(member)

    def parts_in_force(self) -> Iterable[Part]:
        return (part for member in self.members for part in parts.parts_in_force(member))

    def agents(self) -> Iterator[AgentFacts]:
        for member in self.members:
            if not member.node.path:
                yield inventory.facts_of(member, next(reversed(self.workflows), None))
            elif member.kind == "LlmAgent":
                yield inventory.facts_of(member)

    @cached_property
    def has_loose_ends(self) -> bool:
        """Whether a mistake here may hide a file that was meant to be loaded, or a key that was meant to be set."""
        if not self.node.is_mapping or any(link.fault for link in self.outline.links):
            return True
        validation, keys = self.validation, ("agent_class", "sub_agents", "tools", "edges", "output_key")
        if any(validation.is_faulty(self.node[key]) or validation.is_misspelt(self.node, key) for key in keys):
            return True
        return any(validation.is_faulty(entry) for entry in self.node.entries() if entry.is_list or "name" in entry)
