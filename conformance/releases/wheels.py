"""The releases of a package, and the Python source in each. What is fetched is kept."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import Distribution
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from conformance.framework import CACHE, SetupError, digest

STORE = CACHE / "wheels"
# Some releases refuse the oldest or the newest Python.
_ANY_MACHINE = ("--python-version", "3.12")


class Wheel(NamedTuple):
    files: dict[str, str]
    """For each path, the key of its text. Most files are the same from one release to the next."""
    requires: list[str]


@cache
def releases(package: str) -> list[str]:
    """Oldest first, without pre-releases."""
    listing = _run(sys.executable, "-m", "pip", "index", "versions", "--only-binary=:all:", *_ANY_MACHINE, package)
    versions = listing.partition("Available versions:")[2].partition("\n")[0]
    return sorted((each for each in versions.replace(",", " ").split() if re.fullmatch(r"[\d.]+", each)), key=Version)


def wheel(package: str, release: str) -> Wheel:
    listing = STORE / f"{package}-{release}.json"
    if not listing.exists():
        STORE.mkdir(parents=True, exist_ok=True)
        uv = shutil.which("uv")
        installer = [uv, "pip", "install", "--no-cache"] if uv else [sys.executable, "-m", "pip", "install"]
        with tempfile.TemporaryDirectory() as folder:
            options = ["--no-deps", "--no-compile", "--only-binary=:all:", *_ANY_MACHINE, "--target", folder]
            _run(*installer, *options, f"{package}=={release}")
            paths = Path(folder).rglob("[!.]*.py")
            files = {path.relative_to(folder).as_posix(): _keep(path) for path in paths}
            requires = Distribution.at(next(Path(folder).glob("*.dist-info"))).requires or []
        listing.write_text(json.dumps([dict(sorted(files.items())), requires]), encoding="utf-8")
    return Wheel(*json.loads(listing.read_bytes()))


def source(key: str) -> str:
    return (STORE / key).read_text(encoding="utf-8")


def _keep(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig")
    key = digest(text)
    if not (STORE / key).exists():
        (STORE / key).write_text(text, encoding="utf-8")
    return key


def _run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SetupError(f"cannot fetch {command[-1]}: {done.stderr.strip()[-300:]}")
    return done.stdout
