"""Rules about the agents, order and contexts of a crew's tasks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, takewhile

from deflint.api import ERROR, WARNING, Problem, quote, quote_all, rule
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.plan import Run, Task
from deflint_rules.crewai.data import TASKS
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.rules.examples import BAKE, PLAN, bakery

_GOOD = bakery(bake="  context: [plan]\n")
_ASYNC = "  async_execution: true\n"
_MOST_SHOWN = 8


@rule(
    "crewai/missing-agent", ERROR, on=Crew, bad=changed(bakery(), "  agent:", "  agnet:"), good=bakery(), fixable=True
)
def missing_agent(crew: Crew) -> list[Problem]:
    """A task has no agent, in a sequential crew or along with a guardrail that is a sentence.

    Only a hierarchical crew assigns tasks by itself. It is a warning if the process or the list of tasks is
    worked out at run time.
    """
    return crew.plan.missing_agents


@rule(
    "crewai/context-cycle",
    ERROR,
    on=Crew,
    bad=bakery(plan="  context: [bake]\n", bake="  context: [plan]\n"),
    good=_GOOD,
)
def context_cycle(crew: Crew) -> Iterator[Problem]:
    """A task is part of its own context, directly or through other tasks.

    CrewAI crashes while it builds them, with `'str' object has no attribute 'get'`.
    """
    tasks = crew.plan.tasks
    position = {name: index for index, name in enumerate(tasks)}
    for cycle in crew.plan.cycles:
        start = next(i for i, link in enumerate(cycle) if position[link.target] >= position[link.source])
        first, *others = cycle[start:] + cycle[:start]
        message = f"the task {quote(first.source)} is in its own context"
        if others:
            message += f", through {quote_all((link.source for link in others[:_MOST_SHOWN]), 'and')}"
        yield Problem(
            first.at,
            message,
            f"remove {quote(first.target)} here; a context can hold only earlier tasks",
            related=[(link.at, f"{quote(link.source)} needs {quote(link.target)}") for link in others[:_MOST_SHOWN]],
            level=None if all(tasks[link.source].is_certain for link in cycle) else WARNING,
            because=crew.causes(TASKS),
        )


@rule(
    "crewai/context-order",
    ERROR,
    on=Crew,
    bad={**_GOOD, "config/tasks.yaml": f"{BAKE}  context: [plan]\n{PLAN}"},
    good=_GOOD,
)
def context_order(crew: Crew) -> Iterator[Problem]:
    """A context task runs later than the task that needs it, or stands lower in the tasks file.

    Tasks run in the order of their `@task` methods, or of the list given to `Crew`. The file's order matters too:
    CrewAI builds a context task as soon as it reads its name, and a lower entry's `agent`, `context` and `tools`
    are then still bare names, on which it crashes. Its output class is lost without a word, which is a warning.
    """
    plan = crew.plan
    reported = set(plan.in_cycle)
    for run, link in plan.future_links:
        level = plan.level(run, plan.tasks[link.source])
        reported |= {link.target} if level is None else set()
        message = f"the context task {quote(link.target)} runs after {quote(link.source)}"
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


@rule("crewai/async-order", ERROR, on=Crew, bad=bakery(plan=_ASYNC, bake=_ASYNC), good=bakery(plan=_ASYNC))
def async_order(crew: Crew) -> Iterator[Problem]:
    """A crew ends with several asynchronous tasks, or one of them needs another that runs at the same time.

    Neighbouring asynchronous tasks run together, and only a synchronous task waits for them.
    """
    plan = crew.plan
    for run in plan.runs:
        tasks = [task if (task := plan.tasks.get(name)) and task.is_async else None for name in run.order]
        last = list(filter(None, takewhile(bool, reversed(tasks))))
        if len(last) > 1:
            yield Problem(
                last[0].place_of("async_execution"),
                f"the crew ends with {len(last)} asynchronous tasks, and at most one is allowed",
                f"make {quote(last[0].name)} synchronous, or add a synchronous task after it",
                related=[(last[1].place_of("async_execution"), "also asynchronous")],
                level=plan.level(run, *last[:2]),
                because=crew.causes(TASKS),
            )
            tasks = tasks[:-1]
        for _, together in groupby(tasks, key=bool):
            yield from _concurrent_contexts(crew, run, list(filter(None, together)))


def _concurrent_contexts(crew: Crew, run: Run, together: list[Task]) -> Iterator[Problem]:
    started: dict[str, Task] = {}
    for task in together:
        if link := next((link for link in task.context if link.target in started), None):
            message = f"{quote(task.name)} and its context task {quote(link.target)} run at the same time"
            help = f'remove "async_execution" from {quote(task.name)}, or put a synchronous task between the two'
            yield Problem(
                link.at,
                message,
                help,
                level=crew.plan.level(run, task, started[link.target]),
                because=crew.causes(TASKS),
            )
        started[task.name] = task
