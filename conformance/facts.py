"""Write each dialect's data/vendor.py from its pinned framework."""

import argparse
import difflib
import json
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from conformance.environment import install, oracle_command, oracle_variables
from conformance.framework import HERE, Framework, SetupError, frameworks

RULES = HERE.parent / "rules" / "deflint_rules"
# From this many on, each entry of a table starts a line, so that a change to one leaves the others out of the diff.
_MANY_ENTRIES = 20


def ask(framework: Framework, environment: Path) -> dict[str, object]:
    """Run the framework's facts script as an oracle: offline, and with the pins verified."""
    command = oracle_command(framework, environment, framework.facts)
    with tempfile.TemporaryDirectory() as folder:
        variables = oracle_variables(framework, Path(folder))
        done = subprocess.run(command, input=json.dumps(folder) + "\n", env=variables, capture_output=True, text=True)
        if done.stdout.strip() != "null":
            raise SetupError(f"{framework.name}'s facts cannot be read: {done.stdout.strip() or done.stderr[-500:]}")
        facts: dict[str, object] = json.loads(Path(folder, "facts.json").read_bytes())
    return facts


def heading(framework: Framework) -> str:
    return f'"""Written by `python -m conformance.facts` from {framework.packages[0]}. Do not edit."""\n'


def _literal(value: object) -> str:
    """Python source, in which only the spaces between items are plain ones, so that lines break there."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}:\0{_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "(" + ", ".join(map(_literal, value)) + "," * (len(value) == 1) + ")"
    return (json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)).replace(" ", "\0")


def _wrapped(source: str, indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(
        120, initial_indent=indent, subsequent_indent=indent + "    ", break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(source) + "\n"


def _table(name: str, value: object) -> str:
    if not isinstance(value, dict) or len(value) < _MANY_ENTRIES:
        return _wrapped(f"{name} = {_literal(value)}")
    entries = (_wrapped(f"{_literal(key)}:\0{_literal(item)},", "    ") for key, item in value.items())
    return f"{name} = {{\n{''.join(entries)}}}\n"


def module(framework: Framework, facts: dict[str, object]) -> str:
    tables = "".join(_table(name, value) for name, value in facts.items())
    return f"{heading(framework)}\n# fmt: off\n{tables}".replace("\0", " ")


def update(path: Path, wanted: str, *, check: bool) -> bool:
    """Whether the file was up to date. With `check`, the difference is shown instead of written."""
    present = path.read_text(encoding="utf-8") if path.exists() else ""
    if check:
        print(*difflib.unified_diff(present.splitlines(True), wanted.splitlines(True), str(path)), sep="", end="")
    else:
        path.write_text(wanted, encoding="utf-8", newline="\n")
    return present == wanted


def with_facts() -> dict[str, Framework]:
    return {name: framework for name, framework in frameworks().items() if framework.facts.exists()}


def main() -> int:
    known = with_facts()
    parser = argparse.ArgumentParser(prog="python -m conformance.facts", description=__doc__)
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--check", action="store_true", help="change nothing, and exit with 1 if a file is stale")
    arguments, is_fresh = parser.parse_args(), True
    if unknown := {*arguments.dialects} - {*known}:
        parser.error(f"no framework is called {min(unknown)}")
    try:
        for name in arguments.dialects or known:
            wanted = module(known[name], ask(known[name], install(known[name])))
            is_fresh &= update(RULES / name / "data" / "vendor.py", wanted, check=arguments.check)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 2
    return int(arguments.check and not is_fresh)


if __name__ == "__main__":
    sys.exit(main())
