"""Whole-process timings against check-jsonschema and against plain reading. Run: python -m benchmarks"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.projects import write_agents, write_unrelated

_READ_EVERY_FILE = """
import os
for folder, _, names in os.walk("."):
    for name in names:
        with open(os.path.join(folder, name), "rb") as stream:
            stream.read()
"""


class Job(NamedTuple):
    """Commands that are timed together, in a folder."""

    folder: Path
    commands: Sequence[Sequence[str]]
    status: int = 0
    says: str = ""
    """What the output must hold, so that a run which checks nothing cannot pass for a fast one."""


class Timing(NamedTuple):
    seconds: float
    mebibytes: float


def program(name: str) -> str:
    return shutil.which(name, path=os.path.dirname(sys.executable)) or sys.exit(f"{name} is not installed")


def run_once(job: Job) -> Timing:
    seconds = peak = 0.0
    for command in job.commands:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=job.folder, stdout=output, stderr=subprocess.STDOUT)
            _, status, usage = os.wait4(process.pid, 0)
            seconds += time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
            output.seek(0)
            if job.says not in (text := output.read()) or process.returncode != job.status:
                sys.exit(f"{command[0]} exited with {process.returncode} and said:\n{text[-2000:]}")
    return Timing(seconds, peak)


def compare(rounds: int, *jobs: Job) -> list[Timing]:
    """The median of each job. They take turns, so that a busy spell hits them alike."""
    runs = zip(*([run_once(job) for job in jobs] for _ in range(rounds)), strict=True)
    return [Timing(statistics.median(t.seconds for t in own), max(t.mebibytes for t in own)) for own in runs]


def deflint(folder: Path, files: int, *paths: str, errors: int = 0) -> Job:
    found = f"{errors} errors" if errors else "no findings"
    command = [program("deflint"), "check", "--format", "text", *paths]
    return Job(folder, [command], int(bool(errors)), f"({files} holodeck): {found}.")


def check_jsonschema(folder: Path, schema: Path) -> Job:
    """One process and one schema for agents and configs alike, which is its best case."""
    files = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.yaml"))
    return Job(folder, [[program("check-jsonschema"), "--schemafile", str(schema), *files]], says="ok")


def write_schema(path: Path) -> Path:
    agent, config = (
        json.loads(subprocess.check_output([program("deflint"), "schema", name]))
        for name in ("holodeck", "holodeck-config")
    )
    draft = agent.pop("$schema")
    config.pop("$schema")
    path.write_text(json.dumps({"$schema": draft, "if": {"required": ["name"]}, "then": agent, "else": config}))
    return path


def measure(scratch: Path, rounds: int) -> list[tuple[str, str, str, bool]]:
    """For each kind of work: the times, the ratio, and whether it meets its target."""
    one, thousand, faulty, many, mixed = (scratch / name for name in ("one", "thousand", "faulty", "many", "mixed"))
    for folder, count in ((one, 1), (thousand, 1000), (many, 10_000), (mixed, 10)):
        write_agents(folder, count)
    write_agents(faulty, 1000, with_mistake=True)
    write_unrelated(mixed, 20_000)
    schema = write_schema(scratch / "schema.json")

    single, single_peer = compare(5 * rounds, deflint(one, 2, "team0/agent0/agent.yaml"), check_jsonschema(one, schema))
    clean, peer, mistakes, tenfold = compare(
        rounds,
        deflint(thousand, 2000),
        check_jsonschema(thousand, schema),
        deflint(faulty, 2000, errors=1000),
        deflint(many, 20_000),
    )
    search, reading = compare(3 * rounds, deflint(mixed, 20), Job(mixed, [[sys.executable, "-c", _READ_EVERY_FILE]]))

    def row(
        work: str, ours: Timing, other: Timing, against: str, target: float, is_speed_up: bool
    ) -> tuple[str, str, str, bool]:
        ratio = other.seconds / ours.seconds if is_speed_up else ours.seconds / other.seconds
        times = f"{ours.seconds:.3f} s, {ours.mebibytes:.0f} MiB | {against}: {other.seconds:.3f} s"
        wording = (
            f"{ratio:.1f}x as fast | at least {target}x"
            if is_speed_up
            else f"{ratio:.1f}x the time | at most {target}x"
        )
        return work, times, wording, (ratio >= target if is_speed_up else ratio <= target) and ours.mebibytes < 500

    return [
        row("One agent with its config", single, single_peer, "check-jsonschema", 3, True),
        row("1,000 agents with their configs", clean, peer, "check-jsonschema", 15, True),
        row("10,000 agents", tenfold, clean, "1,000 agents", 11, False),
        row("20,000 unrelated files and ten agents", search, reading, "reading them in Python", 5, False),
        row("1,000 agents with one mistake each", mistakes, clean, "clean ones", 4, False),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs of the slowest jobs; quick ones get more")
    rounds = parser.parse_args().rounds
    for source in ("linter", "rules"):  # As an installed package would be.
        compileall.compile_dir(Path(__file__).parent.parent / source, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(Path(scratch), rounds)
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | deflint | Against | Ratio | Target |\n|---|---|---|---|---|")
    for work, times, wording, is_met in rows:
        print(f"| {work} | {times} | {wording}{'' if is_met else ' (missed)'} |")
    return int(not all(is_met for *_, is_met in rows))


if __name__ == "__main__":
    sys.exit(main())
