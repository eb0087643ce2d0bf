"""Compare deflint with the frameworks' own loaders on every single change to valid projects."""

import argparse
import re
import sys
from pathlib import Path

from conformance import drift
from conformance.comparison import compare_all
from conformance.framework import Framework, SetupError, frameworks
from conformance.recording import record
from conformance.summary import Summary
from conformance.variants import variants


def parse_arguments(known: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m conformance", description=__doc__, epilog="See also: %(prog)s drift -h"
    )
    add = parser.add_argument
    add("dialects", nargs="*", metavar="DIALECT", help=f"any of {', '.join(known)}; all by default")
    add("--environment", action="append", default=[], metavar="DIALECT=FOLDER", help="use this venv or npm folder")
    add("--only", metavar="REGEX", type=re.compile, help="run only the variants whose name matches")
    add("--list", action="append", default=[], choices=["excepted", "multiple", "all"], help="list these variants too")
    add("--fresh", action="store_true", help="ask the loader again instead of reusing its verdicts")
    add("--record", action="store_true", help="write a sample of the verdicts to verdicts.json")
    arguments = parser.parse_args()
    arguments.environment = dict(pair.partition("=")[::2] for pair in arguments.environment)
    arguments.dialects = arguments.dialects or known
    if unknown := {*arguments.dialects, *arguments.environment} - {*known}:
        parser.error(f"no framework named {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    if arguments.record and arguments.only:
        parser.error("--record needs a full run: drop --only")
    return arguments


def run(framework: Framework, arguments: argparse.Namespace) -> Summary:
    chosen = [variant for variant in variants(framework) if not arguments.only or arguments.only.search(variant.name)]
    if not chosen:
        raise SetupError(f"{framework.name} has no variants" + " that match --only" * bool(arguments.only))
    folder = arguments.environment.get(framework.name)
    comparisons = []
    for comparison in compare_all(framework, chosen, Path(folder).absolute() if folder else None, arguments.fresh):
        comparisons.append(comparison)
        if sys.stderr.isatty():
            print(f"{framework.name}: {len(comparisons):,} of {len(chosen):,}\x1b[K", end="\r", file=sys.stderr)
    if arguments.record:
        record(framework, comparisons)
    return Summary(framework, comparisons)


def main() -> int:
    if sys.argv[1:2] == ["drift"]:
        return drift.main(sys.argv[2:])
    status = 0
    try:
        known = frameworks()
        arguments = parse_arguments(list(known))
        for name in arguments.dialects:
            summary = run(known[name], arguments)
            print(*summary.listing(arguments.list), *summary.figures(), sep="\n", flush=True)
            status |= not summary.meets_target
    except SetupError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
