"""Runs in a framework's environment: `serve.py ORACLE PIN...` answers each folder on stdin with a verdict."""

import importlib
import importlib.metadata
import json
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path


def refuse_network(event: str, _arguments: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        raise OSError("the conformance run is offline")


def verify_pins(pins: list[str]) -> None:
    for pin in pins:
        name, _, wanted = pin.partition("==")
        found = importlib.metadata.version(name.partition("[")[0])
        if found != wanted:
            sys.exit(f"this environment has {name} {found}, not {wanted}")


def forget_modules(names: set[str], folder: Path) -> None:
    """Unload the project's own modules, so that the next variant imports its own."""

    def is_inside(name: str) -> bool:
        attributes = getattr(sys.modules[name], "__dict__", {})
        places = [attributes.get("__file__"), *(attributes.get("__path__") or ())]
        return any(str(place).startswith(str(folder)) for place in places)

    for name in [name for name in names if is_inside(name)]:
        del sys.modules[name]


def verdict(load: Callable[[Path], object], folder: Path) -> str | None:
    modules, search_path, start = set(sys.modules), sys.path[:], os.getcwd()
    os.chdir(folder)
    try:
        load(folder)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"
    finally:
        forget_modules(set(sys.modules) - modules, folder)
        sys.path[:] = search_path
        os.chdir(start)
        importlib.invalidate_caches()
    return None


def main(oracle: str, *pins: str) -> None:
    # Frameworks print, prompt and log. The protocol keeps private copies of the two streams.
    folders, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    verify_pins(list(pins))
    sys.addaudithook(refuse_network)
    load = runpy.run_path(oracle)["load"]
    for line in folders:
        print(json.dumps(verdict(load, Path(json.loads(line)))), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
