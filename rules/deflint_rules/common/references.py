"""Paths that a definition refers to."""

from __future__ import annotations

from deflint.api import WARNING, File, Node, Problem, near_miss, quote, replace_value


def missing_file(reference: Node, folder: File, what: str = "file", help: str = "") -> Problem:
    """The problem for a path, written in `reference` and relative to `folder`, at which there is no file."""
    path = reference.text or ""
    target = folder.join(path)
    message = f"the {what} {reference.shown} does not exist"
    if not path:
        return Problem(reference, f"the path of the {what} is empty", help, error_type="file_not_found")
    if target.is_folder:
        return Problem(reference, f"{reference.shown} is a folder, not a file", help, error_type="file_not_found")
    if target.is_ignored:
        help = "it is in .gitignore, so it must be made before the agent starts"
        return Problem(reference, message, help, level=WARNING, error_type="file_not_found")
    fix = None
    if meant := similar_path(folder, path):
        help, fix = f"did you mean {quote(meant)}?", replace_value(reference, meant, safe=False)
    base = "the project root" if folder.project_path == "." else quote(folder.project_path)
    return Problem(reference, message, help or f"paths here start from {base}", fix, error_type="file_not_found")


def similar_path(folder: File, path: str) -> str | None:
    """An existing path that differs by a slip in one or more of its parts, or by an extension."""
    parts = []
    for part in path.replace("\\", "/").split("/"):
        if folder.join(part).is_absent:
            names = [child.name for child in folder.children()]
            same_stem = [name for name in names if name.rpartition(".")[0] in (part, part.rpartition(".")[0] or part)]
            guess = same_stem[0] if len(same_stem) == 1 else (slip := near_miss(part, names)) and slip.word
            if not guess:
                return None
            part = guess
        parts.append(part)
        folder = folder.join(part)
    meant = "/".join(parts)
    return meant if meant != path else None
