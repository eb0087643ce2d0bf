"""The agent that a task lacks, and the manager that a crew does. A misspelt key is reported as that, and only so."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from deflint.api import File, Node, Problem, quote, rename_key, with_swallowed_key
from deflint_rules.common.doubt import as_warning
from deflint_rules.crewai.analysis.crews import Crew, Piece, blamed
from deflint_rules.crewai.data import history

_MANAGERS = ("manager_llm", "manager_agent")


def tasks_without_agent(crews: Iterable[Crew], tasks: Iterable[Piece]) -> Iterator[Problem]:
    for task in (task for task in tasks if task.lacks("agent") and _has_worded_guardrail(task)):
        yield from (blamed(problem, [task]) for problem in _no_agent(task, "its guardrail needs one"))
    for crew in (
        crew for crew in crews if crew.process in ("sequential", None) and not crew.is_before(history.NEEDS_AGENTS)
    ):
        if not crew.process and not all(map(crew.settings.lacks, _MANAGERS)):
            continue
        optional = crew.optional_tasks
        tasks = dict.fromkeys((*crew.known_tasks, *filter(None, optional)))
        idle = [task for task in tasks if task.lacks("agent") and not _has_worded_guardrail(task)]
        may_work = bool(crew.known_tasks) or not all(task in idle for task in optional)
        for task in (task for task in idle if not task.may_get_a_manager):
            doubt = "the task may not be added" if may_work and task not in crew.known_tasks else ""
            doubt = doubt if crew.process else "the process is chosen at run time"
            for problem in _no_agent(task, "a sequential crew needs one for every task"):
                yield crew.blame(as_warning(problem, doubt) if doubt else problem, task)


def _has_worded_guardrail(task: Piece) -> bool:
    return any(node.text is not None for node in (task["guardrail"], task["guardrails"], *task["guardrails"].items()))


def _no_agent(task: Piece, why: str) -> Iterator[Problem]:
    message = f"{f'the task {quote(task.name)}' if task.name else 'this task'} has no agent, and {why}"
    problem = Problem(task.place_of("agent"), message, task.how_to_set("agent"))
    if not (stray := task.stray_for("agent")):
        yield with_swallowed_key(problem, task.node, "agent")
    elif not task.is_strict:
        yield _at_stray(problem, stray, "agent")


def no_manager(crew: Crew) -> Iterator[Problem]:
    settings, keys = crew.settings, _MANAGERS
    if crew.process == "hierarchical" and all(settings.lacks(key) or settings[key].value == "" for key in keys):
        help = settings.how_to_set(*keys)
        problem = Problem(settings.place_of("process"), "a hierarchical crew needs a manager", help)
        strays = [_at_stray(problem, stray, key) for key in keys if (stray := settings.stray_for(key))]
        yield from map(crew.blame, [problem] if not strays else [] if settings.is_strict else strays[:1])


def _at_stray(problem: Problem, stray: Node, key: str) -> Problem:
    fix = rename_key(stray, key, safe=False)
    return problem._replace(at=stray.key_place, help=f"did you mean {quote(key)}?", fix=fix, meant=key)


def keys_at_fault(crews: Sequence[Crew], tasks: Iterable[Piece]) -> set[tuple[File, int]]:
    """Where the problems of these two kinds start."""
    problems = (*tasks_without_agent(crews, tasks), *(problem for crew in crews for problem in no_manager(crew)))
    return {start_of(problem) for problem in problems}


def start_of(problem: Problem) -> tuple[File, int]:
    place = problem.at.place if isinstance(problem.at, Node) else problem.at
    return place.document.file, place.start
