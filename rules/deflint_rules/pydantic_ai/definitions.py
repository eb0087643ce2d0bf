"""Pydantic AI's calls and agents, with what decorators add to them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from deflint.api import Definition, File, Node, Part, Problem, Tool, Unknown
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.python.agents import PythonAgent, calls_by
from deflint_rules.common.python.calls import Call, Use, call_of
from deflint_rules.common.python.checks import key_problems
from deflint_rules.common.python.defined import class_of, function_of
from deflint_rules.common.python.framework import Framework, PythonDefinition, PythonFile, definitions_in
from deflint_rules.common.python.nodes import PythonNode, possible_items
from deflint_rules.common.python.parts import mcp_parts, prompt_parts, tool_name
from deflint_rules.common.python.tabled import Tabled
from deflint_rules.pydantic_ai import analysis, data
from deflint_rules.pydantic_ai.data import AGENT, RUNS, SETTINGS, TOOLSET
from deflint_rules.pydantic_ai.shapes import TAKES

PYDANTIC_AI = Framework("Pydantic AI", ("pydantic_ai",), [data.TABLE], results=data.RESULTS, replaced=data.REPLACED)


class Listed(NamedTuple):
    """A tool, and the call that adds it."""

    name: str | None
    node: PythonNode
    by: Call


class _PydanticAI(PythonDefinition):
    dialect = "pydantic-ai"
    framework = PYDANTIC_AI


class Module(_PydanticAI, PythonFile):
    pass


class SdkCall(_PydanticAI, Tabled):
    takes, hints = TAKES, data.HINTS

    def shape_problems(self) -> Iterator[Problem]:
        yield from super().shape_problems()
        for settings in (self.node["model_settings"], self.node["settings"]) if self.called != SETTINGS else ():
            if settings.is_mapping or PYDANTIC_AI.is_a(settings, SETTINGS):
                yield from key_problems(
                    settings, PYDANTIC_AI, SETTINGS, extras="dropped", is_legal=self._is_for_a_provider
                )
        if self.called.startswith("pydantic_ai.models.") and (provider := self.node["provider"]).text:
            yield from filter(None, [analysis.name_problem(provider, self.release, is_provider=True)])

    def _is_for_a_provider(self, key: str) -> bool:
        first = key.partition("_")[0]
        modules = (f"pydantic_ai.{package}.{first}" for package in ("providers", "models"))
        return first != key and (
            first == "mcp" or any(data.TABLE.has_module(each, self.release).is_known for each in modules)
        )

    def advised(self, problem: Problem, value: PythonNode) -> Problem:
        if value.container and value.container.key == "tools" and not problem.fix:
            value = self.node["tools"][value.key]
            if PYDANTIC_AI.is_a(value, "pydantic_ai.AbstractToolset"):
                return problem._replace(help="list it under toolsets")
            if PYDANTIC_AI.is_a(value, AGENT):
                return problem._replace(help="write a function that runs the agent")
        return problem


class Agent(SdkCall, PythonAgent):
    kind = "agent"

    def of_method(self, call: Call) -> SdkCall:
        return SdkCall(call)

    def shape_problems(self) -> Iterator[Problem]:
        yield from super().shape_problems()
        for call in () if self._may_resolve_names else (self.call, *self.runs):
            given = self.node["model"] if call is self.call else call.node["model"]
            for model in analysis.models_in(given):
                problem = analysis.name_problem(model, self.release)
                if not (problem := problem and self.if_chosen(problem, model)):
                    continue
                if call is not self.call:
                    yield from filter(None, [PYDANTIC_AI.judged(problem, call)])
                elif "defer_model_check" not in self.node or not self._may_get_another_model:
                    yield problem

    @property
    def _may_get_another_model(self) -> bool:
        return self.may_be_given("model") or any("model" in run.node for run in self.runs)

    @property
    def _may_resolve_names(self) -> bool:
        """A capability can give any name a meaning."""
        listed = possible_items(self.node["capabilities"])
        return any(
            "Resolve" in each.name or not each.name.startswith("pydantic_ai.capabilities.") or class_of(each)
            for each in listed
        )

    @cached_property
    def run_uses(self) -> list[Use]:
        return [use for use in self.call.uses if use.how == "method" and use.name in RUNS]

    @property
    def runs(self) -> list[Call]:
        return [use.call for use in self.run_uses if use.call]

    def may_be_given(self, key: str) -> bool:
        """Whether an assignment, an override or code that is not in sight may set this for its runs."""
        overrides = (use.call.node for use in self.call.uses if use.call and use.name == "override")
        is_out = any(use.how in ("escapes", "passed") or use[:2] == ("set", key) for use in self.call.uses)
        return is_out or not self.node.is_complete or any(key in each or not each.is_complete for each in overrides)

    def models(self) -> Iterator[Part]:
        given = (*self.values("model"), *(run.node["model"] for run in self.runs))
        models = [model for each in given for model in analysis.models_in(each)]
        if not models:
            yield unknown_model(self.node)
        for model in models:
            yield from analysis.parts_of(model, self.release, settings=[self.given("model_settings")])
            yield from analysis.package_for(
                model, self.release, self.file, judged=partial(PYDANTIC_AI.judged, cause=self.call)
            )

    @property
    def prompt_values(self) -> list[PythonNode]:
        """Its texts and functions, from the call and from decorators."""
        given = [one for key in data.ADDING_PROMPTS for one in (self.node[key].items() or [self.node[key]])]
        return [*given, *(call.node[0] for call in _added(self.call, data.ADDING_PROMPTS))]

    def prompts(self) -> Iterator[Part]:
        for value in self.prompt_values:
            function = function_of(value)
            yield from (part for each in (function.returns if function else [value]) for part in prompt_parts(each))

    @cached_property
    def toolsets(self) -> list[PythonNode]:
        """Without the wrappers around them."""
        return [_unwrapped(each) for key in ("toolsets", "mcp_servers") for each in self.listed(key)]

    def servers(self) -> Iterator[Part]:
        return (part for each in self.toolsets if _is_server(each) for part in mcp_parts(each))

    @cached_property
    def _tools(self) -> list[Listed]:
        found = tools_of(self.call)
        for each in (each for each in self.toolsets if not _is_server(each)):
            made = PYDANTIC_AI.made(each, TOOLSET)
            found += tools_of(made) if made else [Listed(tool_name(each), each, self.call)]
        return found

    def tools(self) -> Iterable[Tool]:
        return (Tool(Node(at.document, at.path, name or Unknown())) for name, at, _ in self._tools)

    def members(self) -> Iterator[PythonNode]:
        runs = (call.receiver for tool in self._tools for call in calls_by(tool.node) if call.word in RUNS)
        return (agent for agent in runs if agent and PYDANTIC_AI.is_a(agent, AGENT))


def _added(owner: Call, methods: Collection[str]) -> list[Call]:
    return [
        use.call
        for use in owner.uses
        if use.call and use.how == "method" and use.name in methods and use.is_certain and not use.call.is_off
    ]


def tools_of(owner: Call) -> list[Listed]:
    """Those of an agent or a toolset."""
    given = owner.bind("tools") if PYDANTIC_AI.called(owner.name) == TOOLSET else owner.node
    found = [Listed(tool_name(each, "name"), each, owner) for each in possible_items(given["tools"])]
    for call in _added(owner, data.ADDING_TOOLS):
        tool, name = call.bind("func")["func"], call.node["name"]
        found.append(Listed(name.text if name.exists and name.kind != "none" else tool_name(tool, "name"), tool, call))
    return found


def _unwrapped(toolset: PythonNode) -> PythonNode:
    call = call_of(toolset)
    return _unwrapped(call.receiver) if call and call.receiver and call.word in data.WRAPPING else toolset


def _is_server(toolset: PythonNode) -> bool:
    return "MCP" in toolset.name.rpartition(".")[2]


def load(file: File) -> list[Definition]:
    return definitions_in(file, Module, {AGENT: Agent}, SdkCall)
