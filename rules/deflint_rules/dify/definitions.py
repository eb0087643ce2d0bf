"""An app. Its file is self-contained."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from deflint.api import WARNING, AgentFacts, Credential, Definition, Node, Part, Problem, Validation
from deflint_rules.common.requirements import Release, allow_for_newer
from deflint_rules.dify import advice
from deflint_rules.dify.analysis.code import read_main
from deflint_rules.dify.analysis.code.main import CodeFault, Main
from deflint_rules.dify.analysis.flow import Flow
from deflint_rules.dify.analysis.jinja import Template, templates_of
from deflint_rules.dify.analysis.parts import config_parts, soul_parts, step_parts, variable_parts
from deflint_rules.dify.analysis.references import References
from deflint_rules.dify.analysis.shared import package_ref, soul_of
from deflint_rules.dify.analysis.sites import each
from deflint_rules.dify.analysis.steps import Step, misspelt
from deflint_rules.dify.analysis.validation import validate
from deflint_rules.dify.data import AGENT_MODE, CONFIG_MODES, MODES, NEWEST_VERSION, VARIABLE_LISTS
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
        """Its graph. That is empty in the modes that have none, since Dify does not read one there."""
        return Flow(self.node[None if self.mode in (*CONFIG_MODES, AGENT_MODE) else "workflow"])

    @cached_property
    def references(self) -> References:
        return References(self.flow, self.mode)

    @cached_property
    def mains(self) -> Mapping[Step, Main | CodeFault | None]:
        return {step: read_main(step.data["code"], step.data["code_language"].text) for step in self.steps("code")}

    @cached_property
    def templates(self) -> list[Template]:
        return [template for step in self.flow.steps for template in templates_of(step)]

    @property
    def config(self) -> Node:
        """Its `model_config`. That is absent in the modes that do not read it."""
        return self.node["model_config" if self.mode in ("", *CONFIG_MODES) else None]

    @property
    def _own_package(self) -> Node:
        """The `package_ref` of an agent app."""
        return self.node["agent" if self.mode == AGENT_MODE else None]["package_ref"]

    @property
    def package_refs(self) -> list[Node]:
        """Each value that names an agent package."""
        return [node for node in (self._own_package, *map(package_ref, self.steps("agent"))) if node.text is not None]

    def validate(self) -> Validation:
        return validate(self.node, self.mode, self.flow)

    def refine(self, problem: Problem) -> Problem:
        return allow_for_newer(advice.refine(problem), self._release)

    @cached_property
    def _release(self) -> Release:
        written = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){0,3}", self.node["version"].text or "")
        return Release("Dify's DSL", NEWEST_VERSION, (f"=={written[0]}",) if written else (), (self.file,))

    def steps(self, kind: str) -> list[Step]:
        return [step for step in self.flow.steps if step.kind == kind]

    def failure(self, step: Step, problem: Problem, *, is_certain: bool = True) -> Problem:
        """A problem that shows when a node runs. It is an error only if it ends every run."""
        level = None if is_certain and self.flow.can_end_every_run(step) else WARNING
        return problem._replace(message=f"in {step}: {problem.message}", level=level)

    def parts(self) -> Iterator[Part]:
        yield from config_parts(self.node["model_config"])
        for soul in each(self.node, "agent_packages.*.soul"):
            yield from soul_parts(soul)
        for owner, key in VARIABLE_LISTS.items():
            yield from variable_parts(owner, self.node["workflow"][key], self.steps("http-request"))
        for step in self.flow.steps:
            yield from step_parts(step)

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.dify.analysis import agents

        return agents.parts_in_force(self.config, soul_of(self._own_package), self.flow.steps)

    def agents(self) -> Iterable[AgentFacts]:
        from deflint_rules.dify.analysis import agents

        soul = soul_of(self._own_package)
        return [agents.facts_of(self.node, self.config, soul, self.flow)] if self.node.is_mapping else []


class WrappedApp(Definition):
    """The export API's reply, with an app as the text of `data`."""

    dialect = "dify"
    kind = "app"

    def parts(self) -> Iterator[Part]:
        # The app's credentials cannot be told apart within this text, so all of it is masked.
        yield Credential(self.node["data"], is_only_masked=True)
