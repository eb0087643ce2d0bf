"""Stop a run for bad settings."""

from collections.abc import Iterable, Iterator
from functools import cache

from deflint.base.errors import UsageError
from deflint.base.masking import mask_forms
from deflint.base.paths import shown_path
from deflint.model.nodes import place_of
from deflint.model.problems import Problem


def refuse(problems: Iterable[Problem]) -> None:
    """Raise a UsageError that lists the problems, if there are any."""
    if found := list(problems):
        raise refusal(found)


def refusal(problems: Iterable[Problem]) -> UsageError:
    return UsageError("bad settings", *_lines(problems))


def _lines(problems: Iterable[Problem]) -> Iterator[str]:
    from deflint.model.masking.document import Secrets

    secrets_of = cache(Secrets)
    for problem in problems:
        place = place_of(problem.at)
        line, column = place.document.lines.position(place.start)
        text = secrets_of(place.document).scrub("; ".join(filter(None, (problem.message, problem.help))), place)
        yield f"{shown_path(place.document.file.path)}:{line}:{column}: {mask_forms(text)}"
