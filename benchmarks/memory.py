"""Within the limits, 1 GiB is enough to report a mistake."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Job, Row, WrongOutcomeError, faulty_check, run_once
from benchmarks.projects import CAXTON, EXAMPLES, HOLODECK, OBJECTSTACK, skill, write_files


def _jobs(scratch: Path) -> Iterator[tuple[str, Job]]:
    caxton, holodeck = CAXTON.replace('"1.0.0"', "true"), HOLODECK.replace("helper", "true")
    for work, name, start, entry, count in (
        ("8 MiB of TOML keys", "a.toml", caxton, "k%d=1\n", 850_000),
        ("490,000 TOML tables", "a.toml", caxton, "[k%x]\n", 490_000),
        ("190,000 dotted TOML keys", "a.toml", caxton, "k%x.a.b=1\n", 190_000),
        ("990,000 YAML keys", "agent.yaml", holodeck, "k%x: 1\n", 990_000),
    ):
        folder = write_files(scratch / work, {name: start + "".join(entry % number for number in range(count))})
        yield f"One fault and {work}", faulty_check(folder, "must be a string", is_capped=True)

    folder = write_files(scratch / "skill", OBJECTSTACK | {"desk.skill.json": skill("desk", "no_such_thing")})
    dump = json.dumps([{"id": number, "text": "word " * 200} for number in range(5000)])
    write_files(folder, {f"data/dump{number}.json": dump for number in range(200)})
    yield "An unknown tool beside 200 JSON files of 5 MB", faulty_check(folder, "no_such", status=0, is_capped=True)

    folder = shutil.copytree(EXAMPLES / "faulty", scratch / "examples")
    table = write_files(scratch, {"table.py": f"WORDS = {'word ' * 2**20!r}\n"}) / "table.py"
    for number in range(200):
        os.link(table, folder / f"table{number}.py")
    yield "Every faulty example beside 200 Python files of 5 MB", faulty_check(folder, "crewai/", is_capped=True)

    rows = "TABLE = [" + "(1, 2)," * (9 * 2**20 // 70) + "]\n"
    graph = f'from langchain.agents import create_agent\n{rows}graph = create_agent("groq:llama3")\n'
    files = {f"graph{number}.py": graph for number in range(6)}
    folder = write_files(scratch / "modules", files | {"deflint.toml": '[policy]\nmodels = ["anthropic/*"]\n'})
    yield "A forbidden model in each of six modules of 0.9 MiB", faulty_check(folder, ": 6 errors", is_capped=True)


def measure(scratch: Path, rounds: int) -> Iterator[Row]:
    """Each job runs once, since its memory hardly varies."""
    for work, job in _jobs(scratch):
        try:
            _, seconds, mebibytes = run_once(job)
            yield Row(work, f"{seconds:.1f} s, {mebibytes:.0f} MiB", "reported", "within 1 GiB", mebibytes < 1024)
        except WrongOutcomeError as error:
            yield Row(work, "", str(error), "within 1 GiB", is_met=False)
