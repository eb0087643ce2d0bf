"""What a Python module defines: its crew classes, and each call that makes an agent, a task, a crew or a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from deflint.api import ERROR, PYTHON, WARNING, AgentFacts, Definition, File, Part, Problem, near_miss, quote
from deflint_rules.common.python.calls import Call, call_of, calls_in
from deflint_rules.common.python.checks import TEXT, Helper, Takes, keyword_problems, kind_problems
from deflint_rules.common.python.defined import Class, classes_in, decorated_by
from deflint_rules.common.python.framework import Made, PythonDefinition, PythonFile, definitions_in
from deflint_rules.common.templates.declared import OnDemand
from deflint_rules.crewai.analysis.agents import ADAPTER, Staffing, managers_of, models_in, parts_in_force, servers_in
from deflint_rules.crewai.analysis.code.classes import crew_classes_in
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs, with_configs
from deflint_rules.crewai.analysis.code.crews import (
    PythonCrew,
    PythonPiece,
    crews_near,
    crews_of,
    crews_of_class,
    owners_of,
    piece_from,
    piece_of,
)
from deflint_rules.crewai.analysis.code.entries import agents_files_for, returned_by_agent_methods
from deflint_rules.crewai.analysis.code.flows import PythonFlow, is_flow
from deflint_rules.crewai.analysis.code.keywords import argument_problems, kickoff_problems
from deflint_rules.crewai.analysis.code.kickoffs import KICKOFFS
from deflint_rules.crewai.analysis.crews import Piece, inputs_of
from deflint_rules.crewai.analysis.framework import CLASSES, FRAMEWORK, kind_made_by
from deflint_rules.crewai.analysis.parts import parts_of
from deflint_rules.crewai.analysis.providers import packages_for
from deflint_rules.crewai.analysis.releases import is_before, unjudged_keys
from deflint_rules.crewai.analysis.staffing import keys_at_fault, start_of
from deflint_rules.crewai.data import AGENT, AGENTS, CREW, FLOW, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition, EntryUse
from deflint_rules.crewai.definitions.configs import AgentsFile, config_of
from deflint_rules.crewai.shapes import MODEL_CALL


class Module(PythonFile):
    dialect = "crewai"
    framework = FRAMEWORK


class ClassDefinition(PythonDefinition, CrewDefinition):
    """A `@CrewBase` class."""

    kind = CREW
    framework = FRAMEWORK

    def __init__(self, owner: ClassWithConfigs) -> None:
        super().__init__(owner.file.read(PYTHON).root)
        self.owner, self.code = owner, owner.code

    def loads(self) -> Iterable[Definition]:
        return [config_of(root.file, kind) for kind, root in self.owner.roots.items()]

    @cached_property
    def tasks(self) -> list[PythonPiece]:
        return [*filter(None, (piece_from(member, TASKS, self.owner) for member in self.code.decorated("task")))]

    @property
    def crews(self) -> list[PythonCrew]:
        """Those that it inherits from another module. The others are judged as the calls that they are."""
        return [crew for crew in crews_of_class(self.owner) if crew.call.file is not self.file]

    @cached_property
    def _foreign_agents(self) -> list[PythonPiece]:
        """Those that an `@agent` method makes without an entry, from a class that cannot be followed."""
        calls = (call for call in returned_by_agent_methods(self.owner) if not kind_made_by(call))
        return [piece_of(call, AGENTS, self.owner) for call in calls if not _has_entry(call)]

    def parts_in_force(self) -> Iterable[Part]:
        return (part for agent in self._foreign_agents for part in parts_in_force(agent))

    def agents(self) -> Iterable[AgentFacts]:
        return map(Staffing(()).facts, self._foreign_agents)


class CallDefinition(Made, CrewDefinition):
    """A call of `Agent`, `Task` or `Crew`."""

    framework = FRAMEWORK
    makes: str

    @cached_property
    def piece(self) -> PythonPiece:
        return piece_of(self.call, self.makes, None)

    @cached_property
    def uses(self) -> list[EntryUse]:
        return [EntryUse(self.node, self.makes, frozenset(), True, True, unjudged_keys(self.node, self.makes))]

    def held(self) -> Iterator[Part]:
        inputs = OnDemand(lambda: inputs_of(crews_near(self.file)))
        yield from parts_of(self.node, self.makes, inputs, lambda _: True)
        named = (self.node[key] for key in ("llm", "manager_llm") if not call_of(self.node[key]))
        yield from _packages(self, (part for value in named for part in models_in(value)))

    def shape_problems(self) -> Iterator[Problem]:
        for problem in argument_problems(self.piece):
            is_explained = problem.level == WARNING and problem.meant in ("agent", "manager_llm", "manager_agent")
            if not (is_explained and start_of(problem) in keys_at_fault(crews_near(self.file), self.tasks)):
                yield problem

    @property
    def is_listed(self) -> bool:
        return self.is_live and self.call.site is self.call

    def parts_in_force(self) -> Iterable[Part]:
        return parts_in_force(self.piece) if self.is_listed else ()


class AgentCall(CallDefinition):
    kind, makes = AGENT, AGENTS

    def loads(self) -> Iterable[Definition]:
        files = agents_files_for(self.file) if self.is_live and not self.node["role"].text else ()
        return [*super().loads(), *(config_of(file, AGENTS) for file in files)]

    @property
    def is_listed(self) -> bool:
        """An agents file answers for those that are built from its entries."""
        return super().is_listed and not _has_entry(self.call)

    def facts(self) -> Iterable[AgentFacts]:
        return [self.file.derive(_staffing).facts(self.piece)] if self.is_listed else ()


def _staffing(file: File) -> Staffing:
    return Staffing(crews_near(file))


def _has_entry(call: Call) -> bool:
    owners = [owner for run in (call, *call.variants) for owner in owners_of(run) if owner]
    files = [owner.roots[AGENTS].file for owner in owners if AGENTS in owner.roots]
    files += agents_files_for(call.file) if not owners and not call.node["role"].text else ()
    return any(call.site in file.real.derive(AgentsFile).calls for file in files)


class TaskCall(CallDefinition):
    kind, makes = "task", TASKS

    @cached_property
    def tasks(self) -> Sequence[Piece]:
        """A class answers for its own."""
        return () if self.piece.owner else [self.piece]


class CrewCall(CallDefinition):
    kind = makes = CREW

    @cached_property
    def crews(self) -> list[PythonCrew]:
        return crews_of(self.call)

    def shape_problems(self) -> Iterator[Problem]:
        settings, stray = self.piece, self.piece.stray_for(TASKS)
        is_idle = (
            (settings.lacks(TASKS) or settings[TASKS].value == []) and "config" not in self.node and self._only_starts
        )
        for problem in super().shape_problems():
            yield problem._replace(level=ERROR) if is_idle and stray and problem.subject == stray.key else problem
        if is_idle and not stray:
            message = "the crew has no tasks, so kickoff fails"
            yield Problem(settings.place_of(TASKS), message, "add tasks=[...]", tag="missing-key")
        yield from kickoff_problems(self.call)

    @property
    def _only_starts(self) -> bool:
        """Whether it is kicked off, and nothing else is done that could give it tasks."""
        uses = [use for use in self.call.uses if use.how != "get" or use.name == TASKS]
        return bool(uses) and all(use.how == "method" and use.is_certain and use.name in KICKOFFS for use in uses)

    def facts(self) -> Iterable[AgentFacts]:
        return map(Staffing(()).facts, managers_of(self.crews[0]))


class ModelCall(Made, CrewDefinition):
    """A call of `LLM`."""

    kind = "model"
    framework = FRAMEWORK
    positional = ("model",)

    def held(self) -> Iterable[Part]:
        models = list(models_in(self.call.result)) if call_of(self.call.result) else []
        return [*models, *_packages(self, models)]

    def shape_problems(self) -> Iterator[Problem]:
        """It forwards any keyword to the provider's client, so only a slip is certain to be wrong."""
        for problem in keyword_problems(self.call, FRAMEWORK, hints={"model_name": "model"}, extras="dropped"):
            if problem.level is None and problem.subject:
                yield problem._replace(level=ERROR)
            elif near_miss(problem.subject, [problem.meant]) and problem.subject != "top_k":
                yield problem._replace(
                    message=f"LLM has no keyword {quote(problem.subject)}, and forwards it to the provider"
                )
        yield from kind_problems(self.node, {"model": TEXT}, FRAMEWORK)
        yield from () if is_before(self.file, history.CHECKS_MODEL_SETTINGS) else MODEL_CALL.check(self.node).problems


def _packages(definition: Made, models: Iterable[Part]) -> Iterable[Part]:
    return packages_for(models, definition.file, lambda problem: FRAMEWORK.judged(problem, definition.call))


_WRITERS = ("write", "write_text", "write_bytes", "mkdir", "makedirs", "copyfile", "urlretrieve", "dump", "to_csv")


class HelperCall(Helper, CrewDefinition):
    framework = FRAMEWORK


class SourceCall(HelperCall):
    """A call that reads files as knowledge."""

    kind = "knowledge"

    @property
    def expects_its_files(self) -> bool:
        """Not if they may be looked for first, or written by the same module."""
        return self.call.runs_with_its_function and not any(call.word in _WRITERS for call in calls_in(self.file))


class ToolCall(Made, CrewDefinition):
    """A use of `tool` from `crewai.tools`."""

    kind = "tool"
    framework = FRAMEWORK

    def shape_problems(self) -> Iterator[Problem]:
        is_decorator = decorated_by(self.call) is not None  # Then its function comes first.
        arguments = self.call.bind(*(("function", "name") if is_decorator else ("name",)))
        return kind_problems(arguments, {"name": Takes("text", "text function class", None)}, FRAMEWORK)


class FlowClass(PythonDefinition, CrewDefinition):
    kind = FLOW
    framework = FRAMEWORK

    def __init__(self, defined: Class) -> None:
        super().__init__(defined.file.read(PYTHON).root)
        self.flow = PythonFlow(defined)


class AdapterCall(Made, CrewDefinition):
    """A call that connects to MCP servers."""

    kind = "server"
    framework = FRAMEWORK
    positional = ("serverparams",)

    def held(self) -> Iterable[Part]:
        return servers_in(self.node["serverparams"])


_CALLS: dict[str, type[Made]] = {
    **{CLASSES[each.makes]: each for each in (AgentCall, TaskCall, CrewCall)},
    "crewai.LLM": ModelCall,
    "crewai.tools.tool": ToolCall,
    "crewai.knowledge.source.base_file_knowledge_source.BaseFileKnowledgeSource": SourceCall,
    "crewai.knowledge.source.excel_knowledge_source.ExcelKnowledgeSource": SourceCall,
    "crewai.knowledge.source.string_knowledge_source.StringKnowledgeSource": HelperCall,
    **{f"crewai.{name}": HelperCall for name in ("Knowledge", "LLMGuardrail", "Memory", "PlanningConfig")},
    **{f"crewai.mcp.MCPServer{name}": HelperCall for name in ("HTTP", "SSE", "Stdio")},
    f"crewai_tools.{ADAPTER}": AdapterCall,
}


def definitions_of(file: File) -> list[Definition]:
    classes = (ClassDefinition(with_configs(code)) for code in crew_classes_in(file))
    flows = map(FlowClass, filter(is_flow, classes_in(file))) if "Flow" in file.text else ()
    found = definitions_in(file, Module, _CALLS)
    return [
        *classes,
        *flows,
        *(each for each in found if not (isinstance(each, CallDefinition) and decorated_by(each.call))),
    ]
