"""An app. Its file is self-contained."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from deflint.api import WARNING, AgentFacts, Definition, Node, Part, Problem, Validation
from deflint_rules.dify import advice
from deflint_rules.dify.analysis.code import read_main
from deflint_rules.dify.analysis.code.main import Main, Unusable
from deflint_rules.dify.analysis.flow import Flow
from deflint_rules.dify.analysis.jinja import Template, templates_of
from deflint_rules.dify.analysis.parts import config_parts, step_parts, variable_parts
from deflint_rules.dify.analysis.references import References
from deflint_rules.dify.analysis.steps import Step, misspelt
from deflint_rules.dify.analysis.validation import validate
from deflint_rules.dify.data import CONFIG_MODES, MODES, VARIABLE_LISTS
from deflint_rules.dify.data.slips import MODE_SLIPS


class App(Definition):
    dialect = "dify"
    kind = "app"

    @cached_property
    def mode(self) -> str:
        """The mode that was meant. Empty if there is no telling."""
        written = self.node["app"]["mode"].text or ""
        meant = misspelt(written, (*MODES, *MODE_SLIPS)) or written
        return MODE_SLIPS.get(meant, meant if meant in MODES else "")

    @cached_property
    def flow(self) -> Flow:
        """Empty in the modes that have no graph, since Dify does not read one there."""
        return Flow(self.node[None if self.mode in CONFIG_MODES else "workflow"])

    @cached_property
    def references(self) -> References:
        return References(self.flow, self.mode)

    @cached_property
    def mains(self) -> Mapping[Step, Main | Unusable | None]:
        return {step: read_main(step.data["code"], step.data["code_language"].text) for step in self.steps("code")}

    @cached_property
    def templates(self) -> list[Template]:
        return [template for step in self.flow.steps for template in templates_of(step)]

    def validate(self) -> Validation:
        return validate(self.node, self.mode, self.flow)

    def refine(self, problem: Problem) -> Problem:
        return advice.refine(problem)

    def steps(self, kind: str) -> list[Step]:
        return [step for step in self.flow.steps if step.kind == kind]

    def failure(self, step: Step, problem: Problem, *, is_certain: bool = True) -> Problem:
        """A problem that shows when a node runs. It is an error only if it ends every run."""
        level = None if is_certain and self.flow.is_vital(step) else WARNING
        return problem._replace(message=f"in {step}: {problem.message}", level=level)

    def parts(self) -> Iterator[Part]:
        yield from config_parts(self.node["model_config"])
        for owner, key in VARIABLE_LISTS.items():
            yield from variable_parts(owner, self.node["workflow"][key], self.steps("http-request"))
        for step in self.flow.steps:
            yield from step_parts(step)

    @property
    def _config(self) -> Node:
        """Absent in the modes that have a graph."""
        return self.node["model_config" if self.mode in ("", *CONFIG_MODES) else None]

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.dify.analysis import agents

        return agents.parts_in_force(self._config, self.flow.steps)

    def agents(self) -> Iterable[AgentFacts]:
        from deflint_rules.dify.analysis import agents

        return [agents.facts_of(self.node, self._config, self.flow.steps)] if self.node.is_mapping else []
