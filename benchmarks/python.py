"""Agents in Python against agents in YAML, Python without agents against plain reading, and growth."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Job, Row, compare, faulty_check, program, run_once, slower
from benchmarks.projects import write_agents, write_files, write_unrelated
from benchmarks.python_projects import FRAMEWORKS, Files, copies, json_crew, with_imports
from benchmarks.speed import READ_EVERY_FILE, deflint

_FEW, _MANY = 100, 1000


def _clean(folder: Path, files: Files, framework: str, *options: str) -> Job:
    write_files(folder, files)
    return Job(folder, [program("deflint"), "check", "--format", "text", *options], says=f"{framework.lower()}): no f")


def one_project(scratch: Path, rounds: int) -> Iterator[Row]:
    jobs = [_clean(scratch / name, make(), name) for name, make in FRAMEWORKS.items()]
    for job in jobs:  # Or a project that is checked only by its JSON could pass for a fast one.
        run_once(job._replace(command=[program("deflint"), "files"], says=".py"))
    agent, *projects = compare(5 * rounds, deflint(write_agents(scratch / "yaml", 1), 2), *jobs)
    for name, timing in zip(FRAMEWORKS, projects, strict=True):
        yield slower(f"One {name} project in Python", timing, "one HoloDeck agent", agent, target=1.5)


def many_projects(scratch: Path, rounds: int) -> Iterator[Row]:
    jobs = [_clean(scratch / name, copies(make(), 1000), name) for name, make in FRAMEWORKS.items()]
    agents, *projects = compare(rounds, deflint(write_agents(scratch / "yaml", 1000), 2000), *jobs)
    for name, timing in zip(FRAMEWORKS, projects, strict=True):
        yield slower(f"1,000 {name} projects in Python", timing, "1,000 HoloDeck agents", agents, target=2)


def without_agents(scratch: Path, rounds: int) -> Iterator[Row]:
    write_unrelated(scratch, 5000, only_python=True)
    ours = Job(scratch, [program("deflint"), "check"], says="nothing was checked")
    checking, reading = compare(3 * rounds, ours, Job(scratch, READ_EVERY_FILE))
    yield slower("5,000 Python files without an agent", checking, "reading them in Python", reading, target=2.5)


def growth(scratch: Path, rounds: int) -> Iterator[Row]:
    kinds = (("tasks", "CrewAI"), ("agents", "ADK"), ("nodes", "LangGraph"))
    makers = [*((what, name, FRAMEWORKS[name]) for what, name in kinds), ("imports", "CrewAI", with_imports)]
    for what, name, make in makers:
        jobs = (_clean(scratch / f"{what}{count}", make(count), name, "--jobs=1") for count in (_FEW, _MANY))
        few, many = compare(rounds, *jobs)
        yield slower(f"{_MANY:,} {what} in one {name} project", many, str(_FEW), few, target=12)


def large_crew(scratch: Path, rounds: int) -> Iterator[Row]:
    layouts = {"one": json_crew(1000), "many": copies(json_crew(10), 100)}
    one, many = compare(
        rounds,
        *(faulty_check(write_files(scratch / n, files), "crewai): no f", status=0) for n, files in layouts.items()),
    )
    yield slower("One JSON crew of 1,000 agents", one, "100 crews of 10", many, target=2)
