"""Errors that rest on a guess, and so must not block."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat

from deflint.api import ERROR, WARNING, Definition, File, Problem, Rule


def as_warning(problem: Problem, reason: str, because: Iterable[File] = ()) -> Problem:
    """An error lowered to a warning. `reason` ends "not an error, because ...", and rests on the files in `because`.

    The definition may work as it is, so the fix becomes unsafe.
    """
    note = f"not an error, because {reason}"
    return problem._replace(
        level=WARNING,
        help=f"{problem.help} ({note})" if problem.help else note,
        fix=problem.fix and problem.fix._replace(safe=False),
        because=(*problem.because, *because),
    )


def unless_in_doubt(rule: Rule) -> Rule:
    """The rule, with its errors lowered to warnings in a definition whose `doubt` says why it may yet work."""

    def lowered(problem: Problem, definition: Definition) -> Problem:
        doubt = (problem.level or rule.level) == ERROR and getattr(definition, "doubt", None)
        return as_warning(problem, doubt) if doubt else problem

    def check(definition: Definition) -> Iterable[Problem]:
        return map(lowered, rule.check(definition), repeat(definition))

    return rule._replace(check=check)
