"""The hook on one staged file: among 20,000 files against a few, and with `--since` against without."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Job, Row, compare, program, run_once, slower
from benchmarks.projects import git, write_repository

_OTHERS = {
    "Unrelated Markdown": "README.md",
    "Unrelated YAML": "package0/part0/*0.yaml",
    "Unrelated Python": "package0/part0/*3.py",
    "Python that LangGraph loads": "agents/langgraph/*/*.py",
    "A crew in Python": "code/crewai/main.py",
    "An ADK agent in Python": "code/adk/desk/agent.py",
    "A graph in Python": "code/langgraph/graph.py",
    "Constants that an agent imports": "code/adk/desk/prompts.py",
}
_OURS = {
    "ADK": "agents/adk/*/root_agent.yaml",
    "Caxton": "agents/caxton/*.toml",
    "CleverAgents": "agents/cleveragents/validations/*.yaml",
    "CrewAI": "agents/crewai/config/tasks.yaml",
    "Dify": "agents/dify/*.y*ml",
    "HoloDeck": "agents/holodeck/agent.yaml",
    "LangGraph": "agents/langgraph/langgraph.json",
    "ObjectStack": "agents/objectstack/**/*.agent.ts",
}


def _stage(folder: Path, pattern: str) -> str:
    """Make a change to one file the only one in the index."""
    git(folder, "reset", "--quiet", "--hard")
    path = min(folder.glob(pattern))
    path.write_bytes(path.read_bytes() + b"\n")
    git(folder, "add", str(path))
    return str(path.relative_to(folder))


def _hook(folder: Path, *arguments: str, status: int = 0, says: str = "") -> Job:
    return Job(folder, [program("deflint"), "check", "--hook", "--format", "text", *arguments], status, says)


def among_many(scratch: Path, rounds: int) -> Iterator[Row]:
    folders = [write_repository(scratch / str(count), count, "clean") for count in (20_000, 8)]
    for work, pattern in (_OURS | _OTHERS).items():
        jobs = [_hook(folder, _stage(folder, pattern)) for folder in folders]
        for job in jobs if work in _OURS else ():  # A clean hook is silent, so this shows that it checks the file.
            run_once(job._replace(command=[*job.command, "--format", "json"], says=f'"{work.lower()}":'))
        large, small = compare(3 * rounds, *jobs)
        yield slower(f"Hook among 20,000 files: {work}", large, "among a few", small, target=2.5, aim=1.3)


def since(scratch: Path, rounds: int) -> Iterator[Row]:
    """The files have findings, or the earlier commit would not be looked at."""
    folder = write_repository(scratch, 20_000, "faulty")
    for work, pattern in _OURS.items():
        name = _stage(folder, pattern)
        jobs = _hook(folder, "--since=HEAD", name), _hook(folder, "--fail-on=note", name, status=1, says=name)
        sifted, plain = compare(2 * rounds, *jobs)
        yield slower(f"Hook with --since=HEAD: {work}", sifted, "without", plain, target=2, aim=1.3)
