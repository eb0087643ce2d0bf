"""Measure time and memory, and exit with 1 if a target is missed. DEFLINT names another build to measure."""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import dify, growth, hook, hostile, limits, memory, python, server, speed
from benchmarks.measuring import Row, WrongOutcomeError

SPEED = {
    "one-agent": speed.one_agent,
    "warnings": speed.warned_agents,
    "dify": dify.large_export,
    "unrelated": speed.unrelated_files,
    "hook": hook.among_many,
    "since": hook.since,
    "editor": server.waits,
    "scale": speed.scale,
}
PYTHON = {
    "python-one": python.one_project,
    "python-many": python.many_projects,
    "python-none": python.without_agents,
    "python-growth": python.growth,
    "large-crew": python.large_crew,
}
STRESS = {
    "growth": growth.measure,
    "hostile": hostile.measure,
    "limits": limits.measure,
    "memory": memory.measure,
    "server": server.memory,
}
SETS = {"speed": SPEED, "python": PYTHON, "stress": STRESS}
GROUPS = SPEED | PYTHON | STRESS


def _rows(group: str, scratch: Path, rounds: int) -> Iterator[Row]:
    try:
        yield from GROUPS[group](scratch, rounds)
    except WrongOutcomeError as error:
        yield Row("The rest of this group", "", str(error), "the expected findings", is_met=False)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = "; ".join(f"{name}, or one of {', '.join(groups)}" for name, groups in SETS.items())
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{names}; by default all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of the slowest jobs; quick ones get more")
    arguments = parser.parse_args()
    chosen = [name for group in arguments.groups or GROUPS for name in SETS.get(group, [group])]
    if unknown := set(chosen) - GROUPS.keys():
        parser.error(f"no group is named {min(unknown)}; use {names}")
    for source in ("linter", "rules"):  # As an installed package would be.
        compileall.compile_dir(Path(__file__).parent.parent / source, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The dependencies and the peer get theirs on first use.
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name in chosen:
        print(f"\n| {name.capitalize()} | Measured | Outcome | Target |\n|---|---|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            for row in _rows(name, Path(scratch), arguments.rounds):
                print(f"| {' | '.join(row[:-1])}{'' if row.is_met else ' (missed)'} |", flush=True)
                missed += not row.is_met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
