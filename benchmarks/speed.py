"""Whole-process timings against check-jsonschema and against plain reading."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Job, Row, compare, faster, program, slower
from benchmarks.projects import write_agents, write_unrelated

_READING = """
import os
for folder, _, names in os.walk("."):
    for name in names:
        with open(os.path.join(folder, name), "rb") as stream:
            stream.read()
"""
READ_EVERY_FILE = [sys.executable, "-c", _READING]


def deflint(folder: Path, files: int, *paths: str, found: str = "no findings") -> Job:
    command = [program("deflint"), "check", "--format", "text", *paths]
    return Job(folder, command, int("error" in found), f"({files} holodeck): {found}.")


def check_jsonschema(folder: Path) -> Job:
    """One process and one schema for agents and configs alike, which is its best case."""
    schema = write_schema(folder.parent / "schema.json")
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


def one_agent(scratch: Path, rounds: int) -> Iterator[Row]:
    """A finding costs the masking step, so this has one."""
    folder = write_agents(scratch / "one", 1, with_warning=True)
    ours, peer = compare(5 * rounds, deflint(folder, 2, found="1 warning"), check_jsonschema(folder))
    yield faster("One agent with its config and a warning", ours, "check-jsonschema", peer, target=5)


def warned_agents(scratch: Path, rounds: int) -> Iterator[Row]:
    folder = write_agents(scratch / "warned", 1000, with_warning=True)
    ours, peer = compare(rounds, deflint(folder, 2000, found="1000 warnings"), check_jsonschema(folder))
    yield faster("1,000 agents with a warning each", ours, "check-jsonschema", peer, target=12)


def unrelated_files(scratch: Path, rounds: int) -> Iterator[Row]:
    write_unrelated(write_agents(scratch, 10), 20_000)
    ours, reading = compare(3 * rounds, deflint(scratch, 20), Job(scratch, READ_EVERY_FILE))
    yield slower("20,000 unrelated files and ten agents", ours, "reading them in Python", reading, target=2.5, aim=1.5)


def scale(scratch: Path, rounds: int) -> Iterator[Row]:
    clean, mistakes, tenfold = compare(
        rounds,
        deflint(write_agents(scratch / "clean", 1000), 2000),
        deflint(write_agents(scratch / "faulty", 1000, with_mistake=True), 2000, found="1000 errors"),
        deflint(write_agents(scratch / "many", 10_000), 20_000),
    )
    yield slower("1,000 agents with one mistake each", mistakes, "clean ones", clean, target=4, aim=2)
    row = slower(f"10,000 agents, in {tenfold.mebibytes:.0f} MiB", tenfold, "1,000 agents", clean, target=11)
    yield row._replace(target=f"{row.target} and 500 MiB", is_met=row.is_met and tenfold.mebibytes < 500)
