"""The paths that a task writes to."""

from __future__ import annotations

import re

from deflint.api import WARNING, Edit, Fix, Node, Problem, quote
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.data import history

_PARENT = r"(?<![^\\/:]) *+\. *+\.[. ]*+(?![^\\/:])"


def path_problem(node: Node, is_output_file: bool) -> Problem | None:
    path = node.text or ""
    if path.startswith(node.file.project.root):
        return None  # Python makes it from `__file__`, so it differs between checkouts.
    if (refusal := _refusal(node, path)) and not is_before(node.file, history.CHECKS_OUTPUT_FILE):
        return refusal
    if path.startswith("/") and is_output_file and not re.search("[{}]", path):
        message = 'CrewAI drops the leading "/", so the file is written below the working directory'
        return Problem(node, message, "write a relative path", level=WARNING)
    if path.endswith("\n"):
        message = f"{node.label} ends in a line break, which becomes part of the file's name"
        return Problem(
            node, message, 'write it on the line of its key, or add "-" after ">"', _strip(node), level=WARNING
        )
    return None


def _refusal(node: Node, path: str) -> Problem | None:
    dots = r"\.\." if ".." in path and is_before(node.file, history.MAY_TAKE_DOTS_IN_NAMES) else _PARENT
    if match := re.search(rf"{dots}|^[~$]|[<>&;|]", path):
        verb = "start with" if match[0] in "~$" else "hold"
        help = "remove it" if match[0] in "<>&;|" else "write a path below the folder that the crew runs in"
        return Problem(node.within(*match.span()), f"{node.label} must not {verb} {quote(match[0])}", help)
    for match in re.finditer(r"\{([^{}]*)\}?", path):
        if not match[1].isidentifier():
            message = f"a placeholder in {node.label} must be an identifier, not {quote(match[1])}"
            return Problem(node.within(*match.span()), message, "write {name}, with letters, digits and underscores")
    return None


def _strip(node: Node) -> Fix | None:
    spot = node.spot
    if not spot or spot.style != "block" or not re.compile(r"[>|]\s").match(node.document.text, spot.start):
        return None
    return Fix('Add "-"', [Edit(node.document.place(spot.start + 1, spot.start + 1), "-")], safe=True)
