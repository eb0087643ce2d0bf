"""Stop a run for bad settings."""

from collections.abc import Iterable

from deflint.base.errors import UsageError
from deflint.base.paths import shown_path
from deflint.model.nodes import place_of
from deflint.model.problems import Problem


def refuse(problems: Iterable[Problem]) -> None:
    """Raise a UsageError that lists the problems, if there are any."""
    lines = []
    for problem in problems:
        place = place_of(problem.at)
        line, column = place.document.lines.position(place.start)
        advice = f"; {problem.help}" if problem.help else ""
        lines.append(f"{shown_path(place.document.file.path)}:{line}:{column}: {problem.message}{advice}")
    if lines:
        raise UsageError("bad settings", *lines)
