"""The release of a framework that a project uses: by its lock file, else the newest that its requirement allows.

Asking reads files and imports `packaging`, so ask only once a verdict depends on the answer.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple

from deflint.api import TOML, WARNING, File, Node, Problem, near_miss
from deflint_rules.common import requirement_files as listed
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.targets import DIALECT_OF

if TYPE_CHECKING:
    from collections.abc import Iterable

    from packaging.version import Version

_MAY_BE_NEW = ("unknown-key", "invalid-value", "wrong-type", "provider")


class Release(NamedTuple):
    package: str
    newest_known: str
    ranges: tuple[str, ...] = ()
    """PEP 440 specifiers, of which any one may hold. Without any, the newest known release is in use."""
    files: tuple[File, ...] = ()
    """The files that say so, for `because`. The first decides. A `target` has none."""
    is_in_tree: bool = False
    """Whether the project is the package itself, whose source may differ from every release."""

    def is_before(self, release: str) -> bool:
        """Whether the release in use is older than this one."""
        return bool(self.ranges) and _allowed(self.ranges)[-1] < _version(release)

    @property
    def is_newer(self) -> bool:
        """Whether only releases that we do not know will do. A range that is merely open at the top is not."""
        return bool(self.ranges) and _allowed(self.ranges)[0] > _version(self.newest_known)

    @property
    def in_use(self) -> str:
        """The release as a reason: `this project uses crewai 0.86.0`."""
        return f"{'this project uses' if self.files else 'the target is'} {self}"

    def __str__(self) -> str:
        """The release in a message: `crewai 0.86.0`, or `crewai>=0.86,<1`."""
        return self.package + re.sub(r"^==(?=[\d.]+$)", " ", " or ".join(self.ranges))


class Supply(NamedTuple):
    """Whether a project brings a package."""

    answer: Literal["brought", "not locked", "not required", "unknown"]
    """`not locked` is certain. With `not required`, another package may bring it. `unknown` is no fault."""
    files: tuple[File, ...] = ()
    """The files that say so, for `because`."""


def release_of(file: File, package: str, newest_known: str) -> Release:
    """The release of a package that applies to a file. `package` is in lower case, with hyphens."""
    target = file.options(DIALECT_OF[package]).get("target", "auto") if package in DIALECT_OF else "auto"
    if target != "auto":
        return Release(package, newest_known, (f"=={target}" if str(target).count(".") > 1 else f"=={target}.*",))
    return _declared(file, package)._replace(newest_known=newest_known)


def requires(file: File, package: str) -> bool:
    """Whether a requirement or a lock file above this file names the package."""
    return bool(_declared(file, package).files)


def is_part_of(file: File, packages: Iterable[str]) -> bool:
    """Whether a file lies in the repository of one of these packages."""
    return any(folder.derive(_package_in) in packages for folder in file.ancestors())


def _package_in(folder: File) -> str:
    manifest = folder.join("pyproject.toml")
    named = manifest.is_file and re.search(r"""(?m)^\[project\]\s[^\[]*?^name *= *["']([\w.-]+)""", manifest.text)
    return listed.normalised(named[1]) if named else ""


def supply_of(file: File, framework: str, *any_of: str) -> Supply:
    """Whether the project that requires `framework` brings one of some packages or extras: `crewai[anthropic]`.

    A lock file shows packages alone, so name the one that an extra installs as well.
    """
    if not (files := _declared(file, framework).files):
        return Supply("unknown")
    wanted = [found for text in any_of if (found := listed.parsed(text, file))]
    lists = (each for folder in file.ancestors() for each in folder.derive(listed.files_in))
    for each, want in product(files if file in files else lists, wanted):
        named = (found for found in listed.requirements_of(each, want.name) if found.role == "required")
        is_locked = each in files and listed.is_lock(each) and listed.locked_versions(each, want.name)
        if (is_locked and not want.extras) or any(want.extras <= found.extras for found in named):
            return Supply("brought", (each,))
    is_whole = any(listed.is_lock(each) or listed.is_compiled(each) for each in files)
    return Supply("not locked" if is_whole and not all(want.extras for want in wanted) else "not required", files)


def may_set_release(file: File, package: str) -> bool:
    """Whether a named file may change the release for what lies below `folder_served_by` it."""
    is_listing = listed.is_read(file) or (file.suffix in (".txt", ".in") and "constraint" in file.name)
    return is_listing and re.search(rf"{listed.spellings(package)}|(?m:^\s*--?[rc])", file.text) is not None


def folder_served_by(file: File) -> File:
    """The folder of the project whose requirements a file holds."""
    return file.parent.parent if file.parent.name == "requirements" else file.parent


def allow_for_newer(problem: Problem, release: Release) -> Problem:
    """A schema's problem, as a warning if a release newer than ours could have a further key, value or type there."""
    return unless_newer(problem, release) if problem.tag in _MAY_BE_NEW else problem


def unless_newer(problem: Problem, release: Release, written: object = None) -> Problem:
    """Something that our lists lack, as a warning if the release is newer than they are and it is no near miss.

    `written` is the word that `problem.meant` is a guess for. It defaults to the key or text at fault.
    """
    at = problem.at
    written = written or problem.subject or (at.text if isinstance(at, Node) else at.text.strip("\"'"))
    if not release.is_newer or near_miss(written, [problem.meant]):
        return problem
    reason = f"{release.in_use}, and deflint knows only up to {release.newest_known}: it may be new"
    if problem.level == WARNING:
        return problem._replace(help=f"{problem.help} ({reason})".lstrip(), because=(*problem.because, *release.files))
    return as_warning(problem, reason, release.files)


def _declared(file: File, package: str) -> Release:
    if listed.is_script(file) and (own := _required([file], Release(package, ""))):
        return own
    folders = [folder for folder in file.ancestors() if folder.derive(listed.files_in)]
    if not folders:
        return Release(package, "")
    found = folders[0].derive(_searched)
    if package not in found:
        found[package] = _search(folders, Release(package, ""))
    return found[package]


def _searched(folder: File) -> dict[str, Release]:
    """What has been found for the files in and below a folder, by package."""
    return {}


def _search(folders: list[File], default: Release) -> Release:
    required = None
    for folder in folders:
        files = folder.derive(listed.files_in)
        required = required or _required(files, default)
        for lock in filter(listed.is_lock, files):
            ranges = _usable(f"=={version}" for version in listed.locked_versions(lock, default.package))
            if ranges and (not required or _settles(lock, ranges, required)):
                return default._replace(ranges=ranges, files=(lock, *(required or default).files))
    return required or default


def _required(files: list[File], default: Release) -> Release | None:
    """The first range in a folder's files, narrowed by the pins and constraints that agree with it."""
    ranges: tuple[str, ...] = ()
    naming: list[File] = []
    for file in files:
        found = listed.requirements_of(file, default.package)
        if not found or (ranges and not listed.is_main(file)):
            continue
        overrides, own, limits = (_first_range(found, role) for role in ("override", "required", "constraint"))
        before = ranges
        for further in (own, limits):
            ranges = _narrowed(ranges, further)
        ranges = overrides or ranges
        sources = [*(each.file for each in reversed(found)), file]
        naming = [*sources, *naming] if ranges != before else [*naming, *sources]
    return default._replace(ranges=ranges, files=tuple(dict.fromkeys(naming))) if naming else None


def _first_range(found: list[listed.Requirement], role: str) -> tuple[str, ...]:
    """Requirements with markers are each for some machines, so any one of them may hold."""
    named = [each for each in found if each.role == role]
    for_some = [text for each in named if each.has_marker for text in each.ranges]
    return next(filter(None, map(_usable, (*(each.ranges for each in named if not each.has_marker), for_some))), ())


def _narrowed(ranges: tuple[str, ...], further: tuple[str, ...]) -> tuple[str, ...]:
    """What both allow, as the pin alone where there is one. If they disagree, the first holds."""
    pairs = (dict.fromkeys(pair) for pair in product(ranges[:9], further[:9]) if _allowed((",".join(pair),)))
    both = (next((each for each in pair if re.fullmatch(r"==[\d.]+", each)), ",".join(pair)) for pair in pairs)
    return tuple(dict.fromkeys(both)) or ranges or further


def _settles(lock: File, locked: tuple[str, ...], required: Release) -> bool:
    """Whether a lock file is that of the project with this requirement, and is not stale."""
    from packaging.specifiers import SpecifierSet

    manifest = next((file for file in required.files if file.name in ("pyproject.toml", "Pipfile")), None)
    if manifest is None:
        return any(lock.parent is folder_served_by(file) for file in required.files)
    member = manifest.read(TOML).root.get("project", "name").text
    is_member = member and re.search(f'name = "{listed.spellings(member)}"', lock.text)
    ranges = _first_range(listed.requirements_of(manifest, required.package), "override")
    ranges = ranges or _first_range(listed.requirements_of(manifest, required.package), "required")
    is_current = any(_allowed(locked)[-1] in SpecifierSet(each) for each in ranges or [""])
    return is_current and bool(lock.parent is manifest.parent or is_member)


def _usable(ranges: Iterable[str]) -> tuple[str, ...]:
    """The ranges that some release satisfies. A pre-release counts as the release that it leads to."""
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
