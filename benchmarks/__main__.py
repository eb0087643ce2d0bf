"""Measure time and memory, and exit with 1 if a target is missed. DEFLINT names another build to measure."""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import growth, limits, memory, server, speed

GROUPS = {module.__name__.rpartition(".")[2]: module.measure for module in (speed, growth, limits, memory, server)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)}; by default all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of the slowest jobs; quick ones get more")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - GROUPS.keys():
        parser.error(f"no group is named {min(unknown)}; use {', '.join(GROUPS)}")
    for source in ("linter", "rules"):  # As an installed package would be.
        compileall.compile_dir(Path(__file__).parent.parent / source, quiet=1)
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name in arguments.groups or GROUPS:
        print(f"\n| {name.capitalize()} | Measured | Outcome | Target |\n|---|---|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            for row in GROUPS[name](Path(scratch), arguments.rounds):
                print(f"| {' | '.join(row[:-1])}{'' if row.is_met else ' (missed)'} |", flush=True)
                missed += not row.is_met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
