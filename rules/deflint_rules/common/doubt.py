"""Errors that rest on a guess, and so must not block."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat

from deflint.api import ERROR, WARNING, Definition, Problem, Rule


def unless_in_doubt(rule: Rule) -> Rule:
    """The rule, with its errors lowered to warnings in a definition whose `doubt` says why it may yet work."""

    def lowered(problem: Problem, definition: Definition) -> Problem:
        if (problem.level or rule.level) != ERROR or not (doubt := getattr(definition, "doubt", None)):
            return problem
        help = f"{problem.help} (not an error, because {doubt})".lstrip()
        return problem._replace(level=WARNING, help=help, fix=problem.fix and problem.fix._replace(safe=False))

    def check(definition: Definition) -> Iterable[Problem]:
        return map(lowered, rule.check(definition), repeat(definition))

    return rule._replace(check=check)
