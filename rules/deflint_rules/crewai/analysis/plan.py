"""The tasks of a crew: what each depends on, and the orders in which they are built and run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import WARNING, Level, Node, Place, Problem, near_miss, quote, with_swallowed_key
from deflint_rules.common.graphs import cycles, reachable
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.lax import as_bool
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.modules import last_name, literal
from deflint_rules.crewai.analysis.code.usage import CONSTRUCTORS, Build
from deflint_rules.crewai.analysis.crews import Assembly, Reference, references
from deflint_rules.crewai.analysis.releases import unjudged_keys
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import TASKS

_SET_AFTERWARDS = ("agent", "context", "async_execution")


class Link(NamedTuple):
    """One item of a task's context."""

    source: str
    target: str
    at: Node | Place


class Task:
    """A `@task` method whose one call of `Task` can be seen in full."""

    def __init__(self, build: Build, entry: Node | None, is_certain: bool) -> None:
        self.name = build.member.name
        self.build = build
        self.keywords = build.keywords
        self.entry = entry
        self.is_certain = is_certain

    def written(self, key: str) -> Node | None:
        """The entry's value, if there is one and Python does not override it."""
        return self.entry[key] if self.entry and key in self.entry and key not in self.keywords else None

    def place_of(self, key: str) -> Node | Place:
        if key in self.keywords:
            return self.build.member.module.place(self.keywords[key])
        return self.written(key) or (self.entry.key_place if self.entry else self.build.place)

    @property
    def is_async(self) -> bool:
        """True only if it certainly is."""
        value = self.keywords.get("async_execution") or self.written("async_execution")
        return isinstance(value, ast.Constant | Node) and bool(as_bool(value.value))

    @cached_property
    def context(self) -> list[Link]:
        member, given = self.build.member, self.keywords.get("context")
        if given is None:
            named = references(self.entry, TASKS) if self.entry else ()
            return [Link(self.name, found.name, found.at) for found in named if found.mark == "task"]
        items = given.elts if isinstance(given, ast.List) else []
        return [
            Link(self.name, name, member.module.place(item)) for item in items if (name := member.method_called(item))
        ]


class Run(NamedTuple):
    """A call of `Crew`."""

    member: Member
    call: ast.Call
    order: list[str]
    """The task methods. An empty name stands for a task that cannot be seen."""
    is_literal: bool
    process: str | None

    @property
    def place(self) -> Place:
        return self.member.module.place(self.call.func)

    @property
    def keywords(self) -> dict[str, ast.expr]:
        return Build(self.member, self.call).keywords

    def listed(self, key: str) -> list[ast.expr]:
        return self.member.items_of(self.keywords.get(key))


class EarlyBuild(NamedTuple):
    """A task that is built, as context, before the names in its own entry are resolved."""

    reference: Reference
    task: Task
    keys: list[str]


class Plan:
    def __init__(self, crew: Assembly) -> None:
        self.crew = crew
        members = crew.code.members.values()
        self._is_edited = any(
            node.attr in _SET_AFTERWARDS and isinstance(node.ctx, ast.Store) and not member.attribute_of_self(node)
            for member in members
            for node in member.attributes
        )
        self._built = {build.call: (entry, build) for entry, build in crew.built(TASKS)}
        self.tasks = {task.name: task for member in crew.code.marked("task") if (task := self._task(member))}
        self.runs = [self._run(member, call) for member in members for call in member.calls_of("Crew")]

    def _task(self, member: Member) -> Task | None:
        calls = member.calls_of(*CONSTRUCTORS[TASKS])
        if len(calls) != 1 or not member.scope:
            return None
        call = calls[0]
        may_have_entry = any(word.arg in ("config", None) or near_miss(word.arg, ["config"]) for word in call.keywords)
        if call not in self._built and (may_have_entry or call.args):
            return None
        entry, build = self._built.get(call, (None, Build(member, call)))
        is_returned = all(isinstance(user, ast.Return) for _, user in member.scope.sinks(call))
        return Task(build, entry, self.crew.always_evaluates(member, call)) if is_returned else None

    def _run(self, member: Member, call: ast.Call) -> Run:
        assert member.scope
        given = {word.arg: word.value for word in call.keywords}
        process = None if None in given else "sequential"
        if "process" in given:
            value = member.scope.value(given["process"])
            is_named = isinstance(value, ast.Attribute) and member.module.from_crewai(value.value) == "Process"
            process = last_name(value) if is_named else literal(value)
        order = [task.name for task in self.crew.code.marked("task") if task.is_own]
        tasks = member.scope.value(given["tasks"]) if "tasks" in given else None
        is_literal = tasks is not None and member.scope.is_only_passed(tasks)
        if isinstance(tasks, ast.List):
            order = [member.method_called(item) or "" for item in tasks.elts]
        else:
            mentions = self.crew.code.mentions("tasks")
            is_literal &= "crew" in member.marks and member.attribute_of_self(tasks) == "tasks" and len(mentions) == 1
        is_literal &= self.crew.always_evaluates(member, call) and not self._is_edited
        return Run(member, call, order, is_literal, process)

    def level(self, run: Run, *tasks: Task) -> Level | None:
        is_sure = run.is_literal and all(task.is_certain for task in tasks)
        return None if is_sure and not self.crew.is_taken_apart else WARNING

    @cached_property
    def cycles(self) -> list[list[Link]]:
        """One cycle for each tangle of contexts."""
        found: list[list[Link]] = []
        tangled: set[str] = set()
        for cycle in cycles(self.tasks, self._context_of, lambda link: link.target):
            if tangled.isdisjoint(link.source for link in cycle):
                found.append(cycle)
                tangled.update(link.source for link in cycle)
        return found

    def _context_of(self, name: str) -> list[Link]:
        return self.tasks[name].context if name in self.tasks else []

    @cached_property
    def in_cycle(self) -> set[str]:
        return {link.source for cycle in self.cycles for link in cycle}

    @cached_property
    def future_links(self) -> list[tuple[Run, Link]]:
        """Contexts that name a task which runs later."""
        found = []
        for run in self.runs:
            position = {name: index for index, name in enumerate(run.order)}
            for name in position.keys() & self.tasks.keys() - self.in_cycle:
                later = [link for link in self.tasks[name].context if position.get(link.target, -1) > position[name]]
                found += [(run, link) for link in later]
        return found

    def early_builds(self) -> Iterator[EarlyBuild]:
        """Follow CrewAI through the tasks file: it builds each context as it meets it, and each task only once."""
        members, resolved = self.crew.code.members, set()
        built: set[str] = set()
        for entry in self.crew.entries(TASKS):
            for reference in (found for found in references(entry, TASKS) if found.mark == "task"):
                for name in reachable(
                    [reference.name], lambda name: members[name].always_calls if name in members else (), built
                ):
                    if (task := self.tasks.get(name)) and task.entry and task.entry.key not in resolved:
                        keys = ("agent", "context", "tools", "output_json", "output_pydantic")
                        if unresolved := [key for key in keys if (node := task.written(key)) and node.value]:
                            yield EarlyBuild(reference, task, unresolved)
            resolved.add(entry.key)

    @cached_property
    def missing_agents(self) -> list[Problem]:
        sequential: dict[str, Run] = {}
        for run in sorted(self.runs, key=lambda run: run.is_literal and run.process is not None):
            sequential |= dict.fromkeys(run.order if run.process in ("sequential", None) else (), run)
        found = []
        for task in self.tasks.values():
            agent = task.written("agent")
            if "agent" in task.keywords or (agent and agent.value is not None):
                continue
            if _has_worded_guardrail(task):
                found.append(self._no_agent(task, True, None if task.is_certain else WARNING))
            elif task.name in sequential:
                run = sequential[task.name]
                level = self.level(run, task) if run.process else WARNING
                found.append(self._no_agent(task, False, level))
        return found

    def _no_agent(self, task: Task, is_guarded: bool, level: Level | None) -> Problem:
        help = 'set "agent" to the name of an @agent method' if task.entry else 'pass "agent=" to Task'
        message = no_agent(task.name, is_guarded)
        problem = Problem(task.place_of("agent"), message, help, level=level, because=self.crew.causes(TASKS))
        stray = task.entry and stray_for(task.entry, "agent")
        if not stray:
            return with_swallowed_key(problem, task.entry, "agent") if task.entry else problem
        return did_you_mean(problem._replace(at=stray.key_place), "agent")


def _has_worded_guardrail(task: Task) -> bool:
    unjudged = unjudged_keys(task.entry, TASKS) if task.entry else frozenset()
    single, several = (None if key in unjudged else task.written(key) for key in ("guardrail", "guardrails"))
    return has_worded_guardrail(single, several)


def has_worded_guardrail(single: Node | None, several: Node | None) -> bool:
    sentences = (single, several, *(several.items() if several else ()))
    return any(node and node.text is not None for node in sentences)


def no_agent(task: str, is_guarded: bool) -> str:
    why = "its guardrail needs one" if is_guarded else "a sequential crew needs one for every task"
    return f"{f'the task {quote(task)}' if task else 'this task'} has no agent, and {why}"
