"""Measure time and memory, and exit with 1 if a target is missed. DEFLINT names another build to measure."""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import dify, growth, hook, hostile, limits, memory, server, speed

SPEED = {
    "one-agent": speed.one_agent,
    "warnings": speed.warned_agents,
    "dify": dify.large_export,
    "unrelated": speed.unrelated_files,
    "hook": hook.among_many,
    "since": hook.since,
    "editor": server.waits,
}
GROUPS = SPEED | {
    "scale": speed.scale,
    "growth": growth.measure,
    "hostile": hostile.measure,
    "limits": limits.measure,
    "memory": memory.measure,
    "server": server.memory,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = f"{', '.join(GROUPS)}, or speed for the first {len(SPEED)}"
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{names}; by default all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of the slowest jobs; quick ones get more")
    arguments = parser.parse_args()
    chosen = [name for group in arguments.groups or GROUPS for name in (SPEED if group == "speed" else [group])]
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
            for row in GROUPS[name](Path(scratch), arguments.rounds):
                print(f"| {' | '.join(row[:-1])}{'' if row.is_met else ' (missed)'} |", flush=True)
                missed += not row.is_met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
