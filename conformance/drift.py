"""Print what each framework's newest release has changed since the one that is pinned, types included."""

import argparse
import difflib
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from conformance import facts
from conformance.environment import install, program
from conformance.framework import Framework, SetupError, frameworks
from conformance.releases import wheels
from conformance.releases.outline import Binding, Class, Function, Parameter, Value
from conformance.releases.package import Package
from conformance.releases.tables import sources

Declarations = Mapping[str, str]
_PROSE = ("description", "title", "examples", "$id", "x-spec-version")


def _split(pin: str) -> tuple[str, str]:
    """The package, without extras, and its release."""
    name, release = re.split(r"==|(?<=.)@", pin)
    return name.partition("[")[0], release


def _newest(installer: str, package: str) -> str:
    if installer == "pip":
        return wheels.releases(package)[-1]
    done = subprocess.run([program("npm"), "view", package, "version"], capture_output=True, text=True)
    if done.returncode:
        raise SetupError(f"cannot look up {package}: {done.stderr.strip()[-300:]}")
    return done.stdout.strip()


def python_declarations(files: Mapping[str, str], watch: Sequence[str]) -> Declarations:
    """Without their modules, so that a class that moves is no change."""
    package = Package(files, sorted({path.partition("/")[0] for path in files}))
    found = defaultdict(set)
    for module in package.modules:
        if any(fnmatchcase(module, pattern) for pattern in watch):
            for name, binding in package.outline(module).names.items():
                for key, text in () if name.startswith("_") else _declared(name, binding):
                    found[key].add(text)
    return {key: " or ".join(sorted(texts)) for key, texts in found.items()}


def _declared(name: str, binding: Binding) -> Iterator[tuple[str, str]]:
    def typed(parameter: Parameter) -> str:
        return (parameter.annotation or "untyped") + ", required" * parameter.is_required

    if isinstance(binding, Value) and binding.source != "...":
        yield name, binding.source
    elif isinstance(binding, Function):
        yield from ((f"{name}({each.name})", typed(each)) for each in binding.parameters if each.name != "self")
    elif isinstance(binding, Class):
        yield from ((f"{name}.{key}", typed(each)) for key, each in binding.fields.items() if key[0] != "_")
        yield from ((f"{name}[extra]", value) for key, value in binding.settings.items() if key == "extra")
        if any(base.endswith("Enum") for base in binding.bases):
            yield name, ", ".join(sorted(binding.members - binding.methods.keys()))
        if "__init__" in binding.methods:
            yield from _declared(name, binding.methods["__init__"])


def schema_declarations(value: object, where: str) -> Iterator[tuple[str, str]]:
    """The constraints of a JSON Schema."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        yield where, json.dumps(value)
        return
    for key, item in value.items():
        if key not in _PROSE or isinstance(item, dict):
            yield from schema_declarations(item, f"{where}.{key}")


def _declarations(framework: Framework, package: str, release: str) -> Declarations:
    if framework.installer == "pip":
        return python_declarations(wheels.wheel(package, release).files, framework.watch)
    folder = install(replace(framework, packages=[f"{package}@{release}"])) / "node_modules" / package
    paths = (path for pattern in framework.watch for path in folder.glob(pattern))
    return dict(pair for path in paths for pair in schema_declarations(json.loads(path.read_bytes()), path.stem))


def differences(old: Declarations, new: Declarations) -> Iterator[str]:
    for key in sorted({*old, *new}):
        if key not in new:
            yield f"- {key}"
        elif key not in old:
            yield f"+ {key}: {new[key]}"
        elif old[key] != new[key]:
            yield f"~ {key}: {old[key]}  ->  {new[key]}"


def drift(framework: Framework, pinned: Mapping[str, str]) -> Iterator[str]:
    """Nothing if its pins are the newest. `pinned` stands in for some of them."""
    newest = []
    for pin in framework.packages:
        package, release = _split(pin)
        old, new = pinned.get(package, release), _newest(framework.installer, package)
        newest.append(pin.removesuffix(release) + new)
        if old != new:
            yield f"{package} {old} -> {new}"
            yield from (
                f"  {line}" for line in differences(*(_declarations(framework, package, r) for r in (old, new)))
            )
    if framework.facts.exists() and newest != list(framework.packages):
        ahead, path = replace(framework, packages=newest), facts.RULES / framework.name / "data" / "vendor.py"
        known = path.read_text(encoding="utf-8").splitlines()
        found = facts.module(ahead, facts.ask(ahead, install(ahead))).splitlines()
        yield from difflib.unified_diff(known, found, "data/vendor.py", newest[0], n=0, lineterm="")


def stale_tables(dialect: str) -> Iterator[str]:
    for source in sources().values():
        if source.dialect == dialect.removesuffix("-python").replace("-", "_"):
            known, newest = source.path.read_text("utf-8").split("\n")[1].split()[-1], _newest("pip", source.package)
            if known != newest:
                yield f"{source.path.name} ends at {known}, before {newest}: run `python -m conformance.releases`"


def main(argv: Sequence[str]) -> int:
    folders = frameworks()  # DIALECT-python has the pins of DIALECT.
    known = {name: each for name, each in folders.items() if name not in (f"{other}-python" for other in folders)}
    parser = argparse.ArgumentParser(prog="python -m conformance drift", description=__doc__)
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--pin", action="append", default=[], metavar="PACKAGE==RELEASE", help="compare with this one")
    arguments, status = parser.parse_args(argv), 0
    if unknown := {*arguments.dialects} - {*known}:
        parser.error(f"no framework is called {min(unknown)}")
    if not all(re.fullmatch(r"[^=]+==[\d.]+", pin) for pin in arguments.pin):
        parser.error("write a pin as PACKAGE==RELEASE")
    for name in arguments.dialects or known:
        lines: list[str] = []
        try:
            lines += stale_tables(name)
            lines += drift(known[name], dict(pin.split("==") for pin in arguments.pin))
            status = max(status, int(bool(lines)))
        except SetupError as error:  # What was found so far still counts, and so do the other frameworks.
            print(f"error: {error}", file=sys.stderr)
            status, lines = 2, [*lines, "not compared to the end"]
        print(f"{name}:", *(f"  {line}" for line in lines or ["up to date"]), sep="\n", flush=True)
    return status
