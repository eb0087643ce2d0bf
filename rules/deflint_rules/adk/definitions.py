"""The definition that ADK's rules judge: one agent file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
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
from deflint_rules.adk.analysis.file_trees import links_from
from deflint_rules.adk.analysis.graph import Graphs
from deflint_rules.adk.analysis.parts import parts_of
from deflint_rules.adk.analysis.releases import release_for, unless_older
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.analysis.validation import validate
from deflint_rules.adk.data import releases
from deflint_rules.common.requirements import allow_for_newer


def agent_in(file: File) -> Agent:
    return file.derive(Agent)


class Agent(Definition, Resolved):
    dialect = "adk"
    kind = "agent"

    def __init__(self, file: File) -> None:
        Resolved.__init__(self, file)
        Definition.__init__(self, self.outline.root)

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

    def parts(self) -> Iterator[Part]:
        return parts_of(self)

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.adk.analysis import agents

        return agents.parts_in_force(self)

    def agents(self) -> Iterable[AgentFacts]:
        from deflint_rules.adk.analysis import agents

        return agents.facts_of(self)

    @cached_property
    def has_loose_ends(self) -> bool:
        """Whether a mistake here may hide a file that was meant to be loaded, or a key that was meant to be set."""
        if not self.node.is_mapping or any(link.fault for link in self.outline.links):
            return True
        validation, keys = self.validation, ("agent_class", "sub_agents", "tools", "edges", "output_key")
        if any(validation.is_faulty(self.node[key]) or validation.is_misspelt(self.node, key) for key in keys):
            return True
        return any(validation.is_faulty(entry) for entry in self.node.entries() if entry.is_list or "name" in entry)
