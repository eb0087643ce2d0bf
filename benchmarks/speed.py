"""Whole-process timings against check-jsonschema and against plain reading."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import Job, Row, Timing, compare, program
from benchmarks.projects import write_agents, write_unrelated

_READ_EVERY_FILE = """
import os
for folder, _, names in os.walk("."):
    for name in names:
        with open(os.path.join(folder, name), "rb") as stream:
            stream.read()
"""


def deflint(folder: Path, files: int, *paths: str, errors: int = 0) -> Job:
    found = f"{errors} errors" if errors else "no findings"
    command = [program("deflint"), "check", "--format", "text", *paths]
    return Job(folder, command, int(bool(errors)), f"({files} holodeck): {found}.")


def check_jsonschema(folder: Path, schema: Path) -> Job:
    """One process and one schema for agents and configs alike, which is its best case."""
    files = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.yaml"))
    return Job(folder, [program("check-jsonschema"), "--schemafile", str(schema), *files], says="ok")


def write_schema(path: Path) -> Path:
    agent, config = (
        json.loads(subprocess.check_output([program("deflint"), "schema", name]))
        for name in ("holodeck", "holodeck-config")
    )
    draft = agent.pop("$schema")
    config.pop("$schema")
    path.write_text(json.dumps({"$schema": draft, "if": {"required": ["name"]}, "then": agent, "else": config}))
    return path


def measure(scratch: Path, rounds: int) -> list[Row]:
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
    search, reading = compare(3 * rounds, deflint(mixed, 20), Job(mixed, [sys.executable, "-c", _READ_EVERY_FILE]))

    def row(work: str, ours: Timing, other: Timing, against: str, target: float, is_speed_up: bool) -> Row:
        ratio = other.seconds / ours.seconds if is_speed_up else ours.seconds / other.seconds
        return Row(
            work,
            f"{ours.seconds:.3f} s, {ours.mebibytes:.0f} MiB; {against}: {other.seconds:.3f} s",
            f"{ratio:.1f}x as fast" if is_speed_up else f"{ratio:.1f}x the time",
            f"at {'least' if is_speed_up else 'most'} {target}x",
            (ratio >= target if is_speed_up else ratio <= target) and ours.mebibytes < 500,
        )

    return [
        row("One agent with its config", single, single_peer, "check-jsonschema", 3, True),
        row("1,000 agents with their configs", clean, peer, "check-jsonschema", 15, True),
        row("10,000 agents", tenfold, clean, "1,000 agents", 11, False),
        row("20,000 unrelated files and ten agents", search, reading, "reading them in Python", 5, False),
        row("1,000 agents with one mistake each", mistakes, clean, "clean ones", 4, False),
    ]
