"""Rewrite the tables of what each release of a Python framework has."""

import argparse
import gc
import sys

from conformance.facts import update
from conformance.framework import SetupError
from conformance.releases.tables import sources


def main() -> int:
    known = sources()
    parser = argparse.ArgumentParser(prog="python -m conformance.releases", description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=f"of {', '.join(known)}; by default all")
    arguments = parser.parse_args()
    if unknown := {*arguments.packages} - {*known}:
        parser.error(f"no table is called {min(unknown)}")
    gc.disable()  # Syntax trees have no cycles, and looking for some doubles the time.
    try:
        for source in (known[name] for name in arguments.packages or known):
            state = "same" if update(source.path, source.text(), check=False) else "rewritten"
            print(f"{source.package}: {len(source.samples())} releases up to {source.samples()[-1]}, {state}")
    except SetupError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
