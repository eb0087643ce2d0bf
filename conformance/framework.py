"""A framework's folder: its pin, seeds, oracle and documented exceptions."""

import hashlib
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = HERE.parent / ".cache" / "conformance"
EXCEPTION_KINDS = ("specification", "start-up", "warning")


class SetupError(Exception):
    """The run cannot give a figure: a folder, an environment or a seed is not in order."""


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Excuse:
    """A documented exception. It covers a finding of one of `rules` on a variant whose name `variants` matches."""

    kind: str
    reason: str
    rules: Sequence[str] = field(default=("*",), hash=False)
    variants: str = ""

    def __post_init__(self) -> None:
        if self.kind not in EXCEPTION_KINDS:
            raise ValueError(f"the kind of an exception must be one of {', '.join(EXCEPTION_KINDS)}")

    def covers(self, variant: str, rule: str) -> bool:
        return any(fnmatchcase(rule, pattern) for pattern in self.rules) and bool(re.search(self.variants, variant))


@dataclass(frozen=True)
class Seed:
    """A valid project. `files` maps each path in it to its text."""

    name: str
    files: Mapping[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Seed":
        paths = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        files = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}
        return cls(folder.name, dict(sorted(files.items())))

    @cached_property
    def digest(self) -> str:
        return digest(self.name, *self.files, *self.files.values())


@dataclass(frozen=True)
class Framework:
    """The fields after `folder` are the keys of its framework.toml."""

    folder: Path
    installer: str
    packages: Sequence[str]
    mutate: Sequence[str]
    keep: Sequence[str] = ()
    python: str = ""
    target: float = 0.99
    watch: Sequence[str] = ("*",)
    environment: Mapping[str, str] = field(default_factory=dict)
    exceptions: Sequence[Excuse] = ()

    @classmethod
    def read(cls, folder: Path) -> "Framework":
        try:
            table = tomllib.loads((folder / "framework.toml").read_text(encoding="utf-8"))
            excuses = [Excuse(**entry) for entry in table.pop("exceptions", [])]
            if table.get("installer") not in ("pip", "npm"):
                raise ValueError('installer must be "pip" or "npm"')
            return cls(folder, exceptions=excuses, **table)
        except (ValueError, TypeError) as error:
            raise SetupError(f"{folder.name}/framework.toml: {error}") from error

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def oracle(self) -> Path:
        return self.folder / ("oracle.py" if self.installer == "pip" else "oracle.mjs")

    @property
    def facts(self) -> Path:
        """The script behind its dialect's data/vendor.py, if it has one."""
        return self.oracle.with_stem("facts")

    @cached_property
    def seeds(self) -> list[Seed]:
        return [Seed.read(folder) for folder in sorted((self.folder / "seeds").iterdir()) if folder.is_dir()]

    def mutated_files(self, seed: Seed) -> list[str]:
        def matches(path: str, patterns: Sequence[str]) -> bool:
            return any(fnmatchcase(f"{seed.name}/{path}", pattern) for pattern in patterns)

        return [path for path in seed.files if matches(path, self.mutate) and not matches(path, self.keep)]


def frameworks() -> dict[str, Framework]:
    return {path.parent.name: Framework.read(path.parent) for path in sorted(HERE.glob("*/framework.toml"))}
