"""The definitions in a Python file: the module, its graphs and its prebuilt agents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from deflint.api import AgentFacts, Definition, File, Part, Problem
from deflint_rules.common.code import PythonCode
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.checks import Helper
from deflint_rules.common.python.framework import Made, PythonFile, definitions_in
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.reach import calls_behind
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.analysis.graphs import inventory
from deflint_rules.langgraph.analysis.graphs.arguments import CHECKED, builder_problems, call_problems
from deflint_rules.langgraph.analysis.graphs.builder import Builder, builder_of
from deflint_rules.langgraph.analysis.graphs.framework import AGENTS, BUILDERS, FRAMEWORK, HELPERS, RUNNING, is_call_of
from deflint_rules.langgraph.analysis.graphs.models import parts_in
from deflint_rules.langgraph.analysis.graphs.packages import checkpointer_packages, packages_for
from deflint_rules.langgraph.analysis.graphs.served import served_name
from deflint_rules.langgraph.analysis.graphs.state import state_of
from deflint_rules.langgraph.definitions import LangGraphDefinition, Wired
from deflint_rules.langgraph.recognition import configs_above


class Module(LangGraphDefinition, PythonFile):
    framework = FRAMEWORK

    def parts(self) -> Iterator[Part]:
        references = (each for config in configs_above(self.file) for each in application_in(config).references)
        name = next((each.name for each in references if each.file is self.file), "")  # The config reports its absence.
        for part in super().parts():
            yield (
                replace(part, name=name, unoffered=partial(_less_runs, part)) if isinstance(part, PythonCode) else part
            )
        yield from () if is_test(self.file) else checkpointer_packages(self.node)


def _less_runs(code: PythonCode) -> Iterable[Problem]:
    """To run a builder is no matter of releases: `langgraph/invocation` reports it, in any module."""
    return (problem for problem in code.unoffered() if problem.subject not in RUNNING)


class Runnable(LangGraphDefinition, Made):
    """What can be invoked, and is listed as an agent."""

    framework = FRAMEWORK

    @property
    def calls(self) -> list[Call]:
        """Those that it may lead to."""
        raise NotImplementedError

    @property
    def compiled(self) -> list[Call]:
        """The calls whose results can be invoked."""
        raise NotImplementedError

    def judged(self, problem: Problem, call: Call) -> Problem | None:
        """A problem that one of its calls raises."""
        return FRAMEWORK.judged(problem._replace(because=[*problem.because, call.file, self.file]), call)

    def shape_problems(self) -> Iterator[Problem]:
        for call in (each for each in self.calls if is_call_of(each, *CHECKED)):
            yield from filter(None, (self.judged(problem, call) for problem in call_problems(call)))

    def held(self) -> Iterator[Part]:
        yield from parts_in(self.calls)
        yield from packages_for(self.calls, self.judged)

    def facts(self) -> Iterable[AgentFacts]:
        call = self.call
        return () if served_name(call) else [inventory.facts_of(call, inventory.name_of(call), self.node)]


class PrebuiltAgent(Runnable):
    kind = "agent"
    positional = ("model", "tools")

    @cached_property
    def calls(self) -> list[Call]:
        return [self.call, *calls_behind([self.node["model"]]), *inventory.tool_calls(self.call)]

    @property
    def compiled(self) -> list[Call]:
        return [self.call]

    def shape_problems(self) -> Iterator[Problem]:
        yield from call_problems(self.call)
        yield from super().shape_problems()


class PythonGraph(Runnable, Wired):
    kind = "graph"

    @cached_property
    def graph(self) -> Builder:
        return builder_of(self.call)

    @property
    def calls(self) -> list[Call]:
        return self.graph.calls

    @property
    def compiled(self) -> list[Call]:
        return self.graph.compiles

    def shape_problems(self) -> Iterator[Problem]:
        yield from builder_problems(self.graph)
        yield from super().shape_problems()

    def judged(self, problem: Problem, call: Call) -> Problem | None:
        """A call in a node that every run gets to is as sure to be made as the graph is."""
        for reader in state_of(self.graph).readers:
            is_inside = reader.function.file is call.file and call in reader.function.calls
            if is_inside and reader.node in self.graph.always_run and call.runs_with_its_function:
                return self.graph.once_compiled(problem, reader.cause)
        return super().judged(problem, call)


class HelperCall(LangGraphDefinition, Helper):
    framework = FRAMEWORK


_KINDS: dict[str, type[Made]] = {
    **dict.fromkeys(BUILDERS, PythonGraph),
    **dict.fromkeys(AGENTS, PrebuiltAgent),
    **dict.fromkeys(HELPERS, HelperCall),
}


def python_definitions(file: File) -> list[Definition]:
    return definitions_in(file, Module, _KINDS)
