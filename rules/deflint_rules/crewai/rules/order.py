"""Rules about the agents, order and contexts of a crew's tasks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from weakref import WeakSet

from deflint.api import ERROR, WARNING, Problem, quote, quote_all, rule
from deflint_rules.common.graphs import cycles, reachable
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.classes import Member
from deflint_rules.crewai.analysis.code.configs import member_names
from deflint_rules.crewai.analysis.code.crews import PythonPiece, crews_of_class
from deflint_rules.crewai.analysis.crews import Crew, Link, Piece, blamed
from deflint_rules.crewai.analysis.staffing import tasks_without_agent
from deflint_rules.crewai.data import TASKS, history, vendor
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.python import ClassDefinition
from deflint_rules.crewai.rules.examples import BAKE, PLAN, bakery, json_crew

_GOOD = bakery(bake="  context: [plan]\n")
_ASYNC = "  async_execution: true\n"
_MAX_SHOWN = 8
_WITHOUT_CYCLES = WeakSet[Piece]()
"""Each task in Python is a definition, and would walk the whole chain of its contexts again."""
_RESOLVED_KEYS = ("agent", "context", "tools", "output_json", "output_pydantic")


@rule(
    "crewai/missing-agent",
    ERROR,
    on=CrewDefinition,
    bad=changed(bakery(), "  agent:", "  agnet:"),
    good=bakery(),
    fixable=True,
)
def missing_agent(definition: CrewDefinition) -> Iterator[Problem]:
    """A task has no agent, in a sequential crew or along with a guardrail that is a sentence.

    Only a hierarchical crew assigns tasks by itself. It is a warning if the process or the list of tasks is
    worked out at run time.
    """
    return tasks_without_agent(definition.crews, definition.tasks)


@rule(
    "crewai/context-cycle",
    ERROR,
    on=CrewDefinition,
    bad=bakery(plan="  context: [bake]\n", bake="  context: [plan]\n"),
    good=_GOOD,
)
def context_cycle(definition: CrewDefinition) -> Iterator[Problem]:
    """A task is part of its own context, directly or through other tasks.

    CrewAI crashes while it builds them, with `'str' object has no attribute 'get'`.
    """
    position = {task: index for index, task in enumerate(definition.tasks)}
    for cycle in _cycles(definition.tasks):
        start = next(i for i, link in enumerate(cycle) if position.get(link.target, 0) >= position.get(link.source, 0))
        first, *others = cycle[start:] + cycle[:start]
        shown = others[:_MAX_SHOWN]
        through = f", through {quote_all((link.source.name for link in shown), 'and')}" if others else ""
        problem = Problem(
            first.at,
            f"the task {quote(first.source.name)} is in its own context{through}",
            f"remove {quote(first.target.name)} here; a context can hold only earlier tasks",
            related=[(link.at, f"{quote(link.source.name)} needs {quote(link.target.name)}") for link in shown],
        )
        yield blamed(problem, [link.source for link in cycle])


def _cycles(tasks: Sequence[Piece]) -> Iterator[list[Link]]:
    """One for each tangle of contexts."""
    tangled: set[Piece] = set()
    walked: list[Piece] = []

    def links(task: Piece) -> list[Link]:
        walked.append(task)
        return [] if task in _WITHOUT_CYCLES else [link for link in task.context if link.is_followed]

    for cycle in cycles(tasks, links, lambda link: link.target):
        if tangled.isdisjoint(link.source for link in cycle):
            tangled.update(link.source for link in cycle)
            yield cycle
    _WITHOUT_CYCLES.update(() if tangled else walked)


def _in_cycles(tasks: Sequence[Piece]) -> set[Piece]:
    return {link.source for cycle in _cycles(tasks) for link in cycle}


@rule(
    "crewai/context-order",
    ERROR,
    on=CrewDefinition,
    bad={**_GOOD, "config/tasks.yaml": f"{BAKE}  context: [plan]\n{PLAN}"},
    good=_GOOD,
)
def context_order(definition: CrewDefinition) -> Iterator[Problem]:
    """A context task runs later than the task that needs it, or stands lower in the tasks file.

    Tasks run in the order of their `@task` methods, or of the list given to `Crew`. The file's order matters too:
    CrewAI builds a context task as soon as it reads its name, and a lower entry's `agent`, `context` and `tools`
    are then still bare names, on which it crashes. Its output class is lost without a word, which is a warning.
    """
    yield from (problem for crew in definition.crews for _, problem in _late_contexts(crew))
    yield from _early_builds(definition) if isinstance(definition, ClassDefinition) else ()


def _late_contexts(crew: Crew) -> Iterator[tuple[Piece, Problem]]:
    if not crew.future_links or crew.is_before(history.CHECKS_ORDER):
        return
    in_cycles = _in_cycles(crew.known_tasks)
    for source, target, at, _ in (link for link in crew.future_links if link.source not in in_cycles):
        is_in_file = isinstance(target, PythonPiece) and target.entry
        where = "in the class and in the tasks file" if is_in_file else 'in "tasks"'
        problem = Problem(
            at,
            f"the context task {quote(target.name)} runs after {quote(source.name)}",
            f"put {quote(target.name)} first {where}, or remove it here",
            related=[] if target.is_strict else [(crew.settings.at, "the tasks are given here")],
        )
        yield target, crew.blame(problem, source)


def _early_builds(definition: ClassDefinition) -> Iterator[Problem]:
    """Follow CrewAI through the tasks file: it builds each context as it meets it, and each task only once."""
    owner, members = definition.owner, definition.code.members
    late = (pair for crew in crews_of_class(owner) for pair in _late_contexts(crew))
    reported = {*_in_cycles(definition.tasks), *(task for task, problem in late if problem.level is None)}
    pending = {task.name: task for task in definition.tasks if task.is_straight and task not in reported}
    built, resolved = set[Member](), set[object]()
    for entry in owner.entries(TASKS):
        for found in (
            found for found in member_names(entry, TASKS) if found.decorator == "task" and found.name in members
        ):
            reached = reachable([members[found.name]], owner.always_called_by, built)
            for task in (
                task for member in reached if (task := pending.get(member.name)) and task.node.key not in resolved
            ):
                keys = [
                    key
                    for key in _RESOLVED_KEYS
                    if task[key].is_set and task[key].value and task[key].file is entry.file
                ]
                if keys:
                    is_fatal = not keys[0].startswith("output")
                    outcome = f"its {quote(keys[0])} {'is still a bare name' if is_fatal else 'is lost'}"
                    problem = Problem(
                        found.at,
                        f"{quote(task.name)} is built here, before its own entry is read, so {outcome}",
                        f"move the entry {task.node.label} above {entry.label}",
                        related=[(task.at, "its entry")],
                        level=None if is_fatal else WARNING,
                    )
                    yield blamed(problem, [task])
        resolved.add(entry.key)


@rule("crewai/async-order", ERROR, on=CrewDefinition, bad=bakery(plan=_ASYNC, bake=_ASYNC), good=bakery(plan=_ASYNC))
def async_order(definition: CrewDefinition) -> Iterator[Problem]:
    """A crew ends with several asynchronous tasks, or one of them needs another that runs at the same time.

    Neighbouring asynchronous tasks run together, and only a synchronous task waits for them.
    """
    for crew in (crew for crew in definition.crews if not crew.is_before(history.CHECKS_ORDER)):
        tasks = [task if task and task.is_async else None for task in crew.tasks]
        last = [task for task in takewhile(bool, reversed(tasks)) if task]
        if len(last) > 1:
            problem = Problem(
                last[0].place_of("async_execution"),
                f"the crew ends with {len(last)} asynchronous tasks, and at most one is allowed",
                f"make {quote(last[0].name)} synchronous, or add a synchronous task after it",
                related=[(last[1].place_of("async_execution"), "also asynchronous")],
            )
            yield crew.blame(problem, *last[:2])
            tasks.pop()
        for _, together in groupby(tasks, key=bool):
            started: set[Piece] = set()
            for task in filter(None, together):
                if link := next((link for link in task.context if link.target in started), None):
                    message = f"{quote(task.name)} and its context task {quote(link.target.name)} run at the same time"
                    help = (
                        f'remove "async_execution" from {quote(task.name)}, or put a synchronous task between the two'
                    )
                    yield crew.blame(Problem(link.at, message, help), task, link.target)
                started.add(task)


_CONDITIONAL = {
    **json_crew(bake='"type": "ConditionalTask", "condition": {"python": "checks.has_loaves"}'),
    "checks.py": "def has_loaves(output):\n    return bool(output.raw)\n",
}


@rule(
    "crewai/conditional-task",
    ERROR,
    on=CrewDefinition,
    bad=changed(_CONDITIONAL, '{"python": "checks.has_loaves"}', '"there are loaves"'),
    good=_CONDITIONAL,
)
def conditional_task(definition: CrewDefinition) -> Iterator[Problem]:
    """A conditional task comes first, is asynchronous, or has no function as its `condition`.

    The function is given the output of the task before. In a JSON crew, any other type of task is refused if it has
    `condition`.
    """
    for crew in definition.crews:
        conditional = (task for task in crew.known_tasks if task.is_conditional)
        yield from (crew.blame(problem, task) for task in conditional for problem in _conditions(crew, task))
    for crew in definition.declared_crews:
        for task in crew.steps:
            kind, condition = task["type"], task["condition"]
            is_plain = kind.text in vendor.TASK_TYPES or not (kind.is_set or task.stray_for("type"))
            if is_plain and (condition.is_set or (condition.exists and not crew.entry.is_inline)):
                message, help = 'only a conditional task has "condition"', 'set "type" to "ConditionalTask"'
                yield crew.blame(Problem(condition.key_place, message, help))


def _conditions(crew: Crew, task: Piece) -> Iterator[Problem]:
    if task is crew.tasks[0]:
        help = "put a task before it, whose output it can judge"
        yield Problem(task.place_of("type"), "the first task cannot be conditional", help)
    if task.is_async:
        yield Problem(task.place_of("async_execution"), "a conditional task cannot be asynchronous", "remove this key")
    condition = task["condition"]
    if "python" not in condition and not condition.is_unknown and not (task.is_strict and task.stray_for("condition")):
        message = 'a conditional task needs a function as its "condition", so kickoff fails'
        help = (
            'set it to {"python": "module.function"}' if task.is_strict else "pass a function of the last task's output"
        )
        yield Problem(task.place_of("condition" if condition.exists else "type"), message, help)
