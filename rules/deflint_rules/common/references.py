"""Paths that a definition refers to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from deflint.api import WARNING, File, Node, Problem, Project, near_miss, quote
from deflint_rules.common.guesses import did_you_mean

Listing = tuple[list[str], dict[str, list[str]]]
# What a folder derives is dropped after each batch of files, and what a project derives keeps every batch in memory.
_LISTINGS: WeakKeyDictionary[Project, dict[str, Listing]] = WeakKeyDictionary()


class Resolved(NamedTuple):
    """Neither found nor absent means that it cannot be known."""

    found: File | None = None
    is_absent: bool = False


def is_absolute(path: str) -> bool:
    """Whether a path is absolute on any system, so that the verdict is the same everywhere."""
    return path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\")


def resolve(reference: Node, folders: Iterable[File], wanted: Literal["file", "folder", "any"] = "file") -> Resolved:
    """Look for a written path from each folder in turn."""
    if not (path := reference.text):
        return Resolved()
    targets = []
    for target in (folder.join(path) for folder in folders):
        if (wanted != "folder" and target.is_file) or (wanted != "file" and target.is_folder):
            return Resolved(target)
        targets.append(target)
    is_local = bool(targets) and not is_absolute(path) and path[0] != "~"
    return Resolved(is_absent=is_local and not any(target.is_outside for target in targets))


def missing_file(reference: Node, folder: File, what: str = "file", help: str = "") -> Problem:
    """The problem for a path, written in `reference` and relative to `folder`, at which there is no file."""
    path = reference.text or ""
    target = folder.join(path)
    base = "the project root" if folder.project_path == "." else quote(folder.project_path)
    problem = Problem(reference, f"the {what} {reference.shown} does not exist", help, error_type="file_not_found")
    if not path:
        return problem._replace(message=f"the path of the {what} is empty")
    if target.is_folder:
        return problem._replace(message=f"{reference.shown} is a folder, not a file")
    if target.is_ignored:
        return problem._replace(help="it is in .gitignore, so it must be made before the agent starts", level=WARNING)
    return did_you_mean(problem._replace(help=help or f"paths here start from {base}"), similar_path(folder, path))


def similar_path(folder: File, path: str) -> str | None:
    """An existing path that differs by a slip in one or more of its parts, or by an extension."""
    parts = []
    for part in path.replace("\\", "/").split("/"):
        if folder.join(part).is_absent:
            names, by_stem = _listing(folder)
            same_stem = [name for stem in {part, part.rpartition(".")[0] or part} for name in by_stem.get(stem, ())]
            guess = same_stem[0] if len(same_stem) == 1 else (slip := near_miss(part, names)) and slip.word
            if not guess:
                return None
            part = guess
        parts.append(part)
        folder = folder.join(part)
    meant = "/".join(parts)
    return meant if meant != path else None


def _listing(folder: File) -> Listing:
    """The names in a folder, and the same by what comes before their extension."""
    listings = _LISTINGS.setdefault(folder.project, {})
    if folder.path not in listings:
        names, by_stem = listings[folder.path] = [child.name for child in folder.children()], dict[str, list[str]]()
        for name in names:
            by_stem.setdefault(name.rpartition(".")[0], []).append(name)
    return listings[folder.path]
