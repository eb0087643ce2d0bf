"""Rules about the agents, order and contexts of a crew's tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import TypeVar

from deflint.api import ERROR, WARNING, Level, Problem, quote, quote_all, rule
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.declared.teams import Step, Team
from deflint_rules.crewai.analysis.plan import Task, has_worded_guardrail, no_agent
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import TASKS, vendor
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.rules.examples import BAKE, PLAN, bakery, json_crew

T = TypeVar("T", Task, Step)
_GOOD = bakery(bake="  context: [plan]\n")
_ASYNC = "  async_execution: true\n"
_MAX_SHOWN = 8
_OWN_CONTEXT = "the task {} is in its own context"
_RUNS_LATER = "the context task {} runs after {}"


@rule(
    "crewai/missing-agent",
    ERROR,
    on=Subject,
    bad=changed(bakery(), "  agent:", "  agnet:"),
    good=bakery(),
    fixable=True,
)
def missing_agent(subject: Subject) -> Iterator[Problem]:
    """A task has no agent, in a sequential crew or along with a guardrail that is a sentence.

    Only a hierarchical crew assigns tasks by itself. It is a warning if the process or the list of tasks is
    worked out at run time.
    """
    yield from subject.plan.missing_agents if isinstance(subject, Crew) else ()
    for team in subject.teams:
        for step in (step for step in team.steps if not step.node["agent"].is_set):
            is_guarded = has_worded_guardrail(step.node["guardrail"], step.node["guardrails"])
            if (is_guarded or team.process == "sequential") and not stray_for(step.node, "agent"):
                help = 'set "agent" to one of the crew\'s "agents"'
                yield team.blame(Problem(step.place_of("agent"), no_agent(step.name, is_guarded), help))


@rule(
    "crewai/context-cycle",
    ERROR,
    on=Subject,
    bad=bakery(plan="  context: [bake]\n", bake="  context: [plan]\n"),
    good=_GOOD,
)
def context_cycle(subject: Subject) -> Iterator[Problem]:
    """A task is part of its own context, directly or through other tasks.

    CrewAI crashes while it builds them, with `'str' object has no attribute 'get'`.
    """
    yield from _cycles(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        for link in (link for link in team.forward_links if link.target == link.source):
            yield team.blame(Problem(link.at, _OWN_CONTEXT.format(quote(link.source)), "remove it here"))


def _cycles(crew: Crew) -> Iterator[Problem]:
    tasks = crew.plan.tasks
    position = {name: index for index, name in enumerate(tasks)}
    for cycle in crew.plan.cycles:
        start = next(i for i, link in enumerate(cycle) if position[link.target] >= position[link.source])
        first, *others = cycle[start:] + cycle[:start]
        message = _OWN_CONTEXT.format(quote(first.source))
        if others:
            message += f", through {quote_all((link.source for link in others[:_MAX_SHOWN]), 'and')}"
        yield Problem(
            first.at,
            message,
            f"remove {quote(first.target)} here; a context can hold only earlier tasks",
            related=[(link.at, f"{quote(link.source)} needs {quote(link.target)}") for link in others[:_MAX_SHOWN]],
            level=None if all(tasks[link.source].is_certain for link in cycle) else WARNING,
            because=crew.causes(TASKS),
        )


@rule(
    "crewai/context-order",
    ERROR,
    on=Subject,
    bad={**_GOOD, "config/tasks.yaml": f"{BAKE}  context: [plan]\n{PLAN}"},
    good=_GOOD,
)
def context_order(subject: Subject) -> Iterator[Problem]:
    """A context task runs later than the task that needs it, or stands lower in the tasks file.

    Tasks run in the order of their `@task` methods, or of the list given to `Crew`. The file's order matters too:
    CrewAI builds a context task as soon as it reads its name, and a lower entry's `agent`, `context` and `tools`
    are then still bare names, on which it crashes. Its output class is lost without a word, which is a warning.
    """
    yield from _late_contexts(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        for link in (link for link in team.forward_links if link.target != link.source):
            message = _RUNS_LATER.format(quote(link.target), quote(link.source))
            yield team.blame(Problem(link.at, message, f'move {quote(link.target)} up in "tasks", or remove it here'))


def _late_contexts(crew: Crew) -> Iterator[Problem]:
    plan = crew.plan
    reported = set(plan.in_cycle)
    for run, link in plan.future_links:
        level = plan.level(run, plan.tasks[link.source])
        reported |= {link.target} if level is None else set()
        message = _RUNS_LATER.format(quote(link.target), quote(link.source))
        help = f"put {quote(link.target)} first, both in the class and in the tasks file, or remove it here"
        yield Problem(
            link.at,
            message,
            help,
            related=[(run.place, "the tasks are given here")],
            level=level,
            because=crew.causes(TASKS),
        )
    for reference, task, keys in plan.early_builds():
        if task.name in reported or task.entry is None:
            continue
        is_fatal = not keys[0].startswith("output")
        outcome = "is still a bare name" if is_fatal else "is lost"
        yield Problem(
            reference.at,
            f"{quote(task.name)} is built here, before its own entry is read, so its {quote(keys[0])} {outcome}",
            f"move the entry {task.entry.label} above {quote(reference.node.path[0])}",
            related=[(task.entry.key_place, "its entry")],
            level=None if is_fatal and task.is_certain else WARNING,
            because=crew.causes(TASKS),
        )


@rule("crewai/async-order", ERROR, on=Subject, bad=bakery(plan=_ASYNC, bake=_ASYNC), good=bakery(plan=_ASYNC))
def async_order(subject: Subject) -> Iterator[Problem]:
    """A crew ends with several asynchronous tasks, or one of them needs another that runs at the same time.

    Neighbouring asynchronous tasks run together, and only a synchronous task waits for them.
    """
    if isinstance(subject, Crew):
        plan = subject.plan
        for run in plan.runs:
            problems = _overlaps([plan.tasks.get(name) for name in run.order], partial(plan.level, run))
            yield from (problem._replace(because=subject.causes(TASKS)) for problem in problems)
    for team in subject.teams:
        yield from map(team.blame, _overlaps(team.steps, lambda *_: None))


def _overlaps(order: Sequence[T | None], level_of: Callable[..., Level | None]) -> Iterator[Problem]:
    tasks = [task if task and task.is_async else None for task in order]
    last = [task for task in takewhile(bool, reversed(tasks)) if task]
    if len(last) > 1:
        yield Problem(
            last[0].place_of("async_execution"),
            f"the crew ends with {len(last)} asynchronous tasks, and at most one is allowed",
            f"make {quote(last[0].name)} synchronous, or add a synchronous task after it",
            related=[(last[1].place_of("async_execution"), "also asynchronous")],
            level=level_of(*last[:2]),
        )
        tasks = tasks[:-1]
    for _, together in groupby(tasks, key=bool):
        started: dict[str, T] = {}
        for task in (task for task in together if task):
            if link := next((link for link in task.context if link.target in started), None):
                message = f"{quote(task.name)} and its context task {quote(link.target)} run at the same time"
                help = f'remove "async_execution" from {quote(task.name)}, or put a synchronous task between the two'
                yield Problem(link.at, message, help, level=level_of(task, started[link.target]))
            started[task.name] = task


_CONDITIONAL = {
    **json_crew(bake='"type": "ConditionalTask", "condition": {"python": "checks.has_loaves"}'),
    "checks.py": "def has_loaves(output):\n    return bool(output.raw)\n",
}


@rule(
    "crewai/conditional-task",
    ERROR,
    on=Subject,
    bad=changed(_CONDITIONAL, '{"python": "checks.has_loaves"}', '"there are loaves"'),
    good=_CONDITIONAL,
)
def conditional_task(subject: Subject) -> Iterator[Problem]:
    """A conditional task of a JSON crew comes first, is asynchronous, or has no function as its `condition`.

    The function is given the output of the task before. Any other type of task is refused if it has `condition`.
    """
    for team in subject.teams:
        yield from (team.blame(problem) for step in team.steps for problem in _conditions(team, step))


def _conditions(team: Team, step: Step) -> Iterator[Problem]:
    kind, condition = step.node["type"], step.node["condition"]
    if not step.is_conditional:
        is_plain = kind.text in vendor.TASK_TYPES or not (kind.is_set or stray_for(step.node, "type"))
        if is_plain and (condition.is_set or (condition.exists and not team.entry.is_inline)):
            yield Problem(
                condition.key_place, 'only a conditional task has "condition"', 'set "type" to "ConditionalTask"'
            )
        return
    if step is team.steps[0]:
        yield Problem(kind, "the first task cannot be conditional", "put a task before it, whose output it can judge")
    if step.is_async:
        yield Problem(step.node["async_execution"], "a conditional task cannot be asynchronous", "remove this key")
    if "python" not in condition and not stray_for(step.node, "condition"):
        message = 'a conditional task needs a function as its "condition", so kickoff fails'
        yield Problem(condition if condition.exists else kind, message, 'set it to {"python": "module.function"}')
