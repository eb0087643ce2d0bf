"""The release of a framework that a project uses: by its lock file, else the newest that its requirement allows.

Asking reads files and imports `packaging`, so ask only once a verdict depends on the answer.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from deflint.api import TOML, File, Json, Node, Problem, near_miss
from deflint_rules.common.doubt import as_warning

if TYPE_CHECKING:
    from packaging.version import Version

_LOCK = re.compile(r"(uv|poetry|pdm|Pipfile)\.lock|pylock(\.[^.]+)?\.toml")
_LIST = re.compile(r"requirements.*\.txt")
_MANIFESTS = ("pyproject.toml", "Pipfile")
_JSON = Json()


class Release(NamedTuple):
    package: str
    newest_known: str
    ranges: tuple[str, ...] = ()
    """PEP 440 specifiers, of which any one may hold. Without any, the newest known release is in use."""
    files: tuple[File, ...] = ()
    """The files that say so, for `because`."""

    def is_before(self, release: str) -> bool:
        """Whether the release in use is older than this one."""
        return bool(self.ranges) and _allowed(self.ranges)[-1] < _version(release)

    @property
    def is_newer(self) -> bool:
        """Whether only releases that we do not know will do. A range that is merely open at the top is not."""
        return bool(self.ranges) and _allowed(self.ranges)[0] > _version(self.newest_known)

    def __str__(self) -> str:
        """For a message: `crewai 0.86.0`, or `crewai>=0.86,<1`."""
        return self.package + re.sub(r"^==(?=[\d.]+$)", " ", " or ".join(self.ranges))


def release_of(file: File, package: str, newest_known: str) -> Release:
    """By the nearest files above this one that name the package. `package` is in lower case, with hyphens."""
    default = Release(package, newest_known)
    folders = [folder for folder in file.ancestors() if folder.derive(_files_read)]
    if not folders:
        return default
    found = folders[0].derive(_searched)
    if package not in found:
        found[package] = _search(folders, default)
    return found[package]


def may_set_release(file: File, package: str) -> bool:
    """For `dependents`: whether a named file may change the verdict on the files in and below its folder."""
    return _is_read(file) and re.search(_spellings(package), file.text) is not None


def allow_for_newer(problem: Problem, release: Release, choices: Collection[str] = ()) -> Problem:
    """A schema's problem, as a warning if it may only mean that the release is newer than our lists.

    That is so for an unknown key, and for an unknown value of one of the keys in `choices`, unless it is a near miss.
    """
    at = problem.at
    if problem.tag == "unknown-key":
        written = problem.subject
    elif problem.tag == "invalid-value" and isinstance(at, Node):
        written = at.text if (at.parent.key if at.parent.is_list else at.key) in choices else None
    else:
        return problem
    if not isinstance(written, str) or near_miss(written, [problem.meant]) or not release.is_newer:
        return problem
    reason = f"this project uses {release}, and deflint knows only up to {release.newest_known}: it may be new"
    return as_warning(problem, reason, release.files)


def _is_read(file: File) -> bool:
    return bool(file.name in _MANIFESTS or _LOCK.fullmatch(file.name) or _LIST.fullmatch(file.name))


def _files_read(folder: File) -> list[File]:
    return [file for file in folder.children() if _is_read(file) and not _is_ignored(file)]


def _is_ignored(file: File) -> bool:
    """Compiling a usual .gitignore takes a third of a clean run, so look first for a line that could cover it."""
    lines = (line for folder in file.ancestors() for line in folder.join(".gitignore").text.split("\n"))
    marks = (file.name, f"*{file.suffix}", f"{file.name.partition('.')[0]}*")
    return any(mark in line for line in lines if not line.startswith("#") for mark in marks) and file.is_ignored


def _searched(folder: File) -> dict[str, Release]:
    """What has been found for the files in and below a folder, by package."""
    return {}


def _search(folders: list[File], default: Release) -> Release:
    required = None
    for folder in folders:
        files = folder.derive(_files_read)
        required = required or _required(files, default)
        for lock in (file for file in files if _LOCK.fullmatch(file.name)):
            ranges = _usable(f"=={version}" for version in _locked(lock, default.package))
            if ranges and (not required or _settles(lock, ranges, required)):
                return default._replace(ranges=ranges, files=(lock, *(required or default).files))
    return required or default


def _required(files: list[File], default: Release) -> Release | None:
    lists = sorted((file for file in files if _LIST.fullmatch(file.name)), key=lambda file: len(file.name))
    naming: dict[File, None] = {}
    for file in (*(file for file in files if file.name in _MANIFESTS), *lists):
        for ranges in _requirements(file, default.package) if may_set_release(file, default.package) else ():
            naming[file] = None
            if usable := _usable(ranges):
                return default._replace(ranges=usable, files=tuple(reversed(naming)))
    return default._replace(files=tuple(naming)) if naming else None


def _settles(lock: File, locked: tuple[str, ...], required: Release) -> bool:
    """Whether a lock file is that of the project with this requirement, and is not stale."""
    from packaging.specifiers import SpecifierSet

    manifest = required.files[0]
    if manifest.name not in _MANIFESTS:
        return lock.parent is manifest.parent
    member = manifest.read(TOML).root.get("project", "name").text
    is_own = lock.parent is manifest.parent or (member and re.search(f'name = "{_spellings(member)}"', lock.text))
    return bool(is_own) and any(_allowed(locked)[-1] in SpecifierSet(each) for each in required.ranges or [""])


def _spellings(package: str) -> str:
    return "(?i:" + "[-_.]".join(map(re.escape, re.split(r"[-_.]", package))) + ")"


def _locked(lock: File, package: str) -> list[str]:
    if lock.name == "Pipfile.lock":
        root = lock.read(_JSON).root
        return [(group[package]["version"].text or "").lstrip("=") for group in root.entries() if package in group]
    # Parsing a megabyte of TOML would take longer than all the rest of a run.
    entry = rf"""["']{_spellings(package)}["']\r?\nversion = ["'](.*)["']\r?\n?"""
    is_the_project = r"source = \{ (?:editable|virtual)"
    return re.findall(rf"\nname = (?>{entry})(?!{is_the_project})", lock.text)


def _requirements(file: File, package: str) -> Iterator[list[str]]:
    """For each place that names the package, the ranges that it allows. The main dependencies come first."""
    if file.suffix == ".txt":
        yield from _from_pep_508([re.split(r"\s#|\s--|\\", line)[0] for line in file.text.splitlines()], package)
        return
    root = file.read(TOML).root
    project, poetry = root["project"], root.get("tool", "poetry")
    groups = (*project["optional-dependencies"].entries(), *root["dependency-groups"].entries())
    for listed in (project["dependencies"], *groups):
        yield from _from_pep_508([item.text or "" for item in listed.items()], package)
    tables = (poetry["dependencies"], *(group["dependencies"] for group in poetry["group"].entries()))
    for table in (*tables, poetry["dev-dependencies"], root["packages"], root["dev-packages"]):
        for entry in table.entries():
            if re.fullmatch(_spellings(package), str(entry.key)):
                texts = (each.text or each["version"].text or "" for each in entry.items() or [entry])
                yield [_from_poetry(part) for text in texts for part in re.split(r"\|+", text)]


def _from_pep_508(lines: list[str], package: str) -> Iterator[list[str]]:
    pattern = rf"\s*{_spellings(package)}(?![\w.-])\s*(?:\[[^\]]*\])?([^;]*)(;?)"
    named = [found for line in lines if (found := re.match(pattern, line))]
    yield from ([found[1]] for found in named if not found[2])
    if for_some_machines := [found[1] for found in named if found[2]]:
        yield for_some_machines


def _from_poetry(constraint: str) -> str:
    ranges = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*([0-9][\w.*+]*)", constraint):
        if operator in ("^", "~"):
            numbers = re.findall(r"\d+", version)[:3]
            leading_zeros = next((place for place, number in enumerate(numbers) if number.strip("0")), 2)
            fixed = numbers[: 2 if operator == "~" else leading_zeros + 1]
            ranges.append(f">={version},=={'.'.join(fixed)}.*")
        else:
            ranges.append(f"{operator if operator.strip('=') else '=='}{version}")
    return ",".join(ranges)


def _usable(ranges: Iterable[str]) -> tuple[str, ...]:
    """Less what no release satisfies. A pre-release counts as the release that it leads to."""
    plain = (re.sub(r"[\s()]|(?<=\d)[-_.]?[a-zA-Z+][\w.+]*", "", each) for each in ranges)
    return tuple(each for each in plain if 0 < len(each) < 200 and _allowed((each,)))


@lru_cache(maxsize=256)
def _allowed(ranges: tuple[str, ...]) -> list[Version]:
    """Allowed releases in order, among them the lowest and the highest: each is at a bound, or just beside one."""
    from packaging.specifiers import SpecifierSet

    candidates = {"0", "9999"}
    for bound in re.findall(r"[0-9]{1,9}(?:\.[0-9]{1,9})*", " ".join(ranges)):
        numbers = bound.split(".")
        candidates |= {bound, f"{bound}.0.0.1"}
        for place, number in enumerate(map(int, numbers)):
            below = (number, number - 1) if number else (number,)
            candidates |= {".".join((*numbers[:place], str(last), "9999")) for last in below}
    try:
        allowed = [SpecifierSet(each) for each in ranges]
        return sorted(version for version in map(_version, candidates) if any(version in each for each in allowed))
    except ValueError:
        return []


def _version(text: str) -> Version:
    from packaging.version import Version

    return Version(text)
