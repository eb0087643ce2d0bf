"""Add "did you mean" and its fix to a problem."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from deflint.api import (
    Edit,
    Fix,
    Node,
    Place,
    Problem,
    Suggestion,
    near_miss,
    quote,
    rename_key,
    replace_value,
    replace_within,
    suggest,
)


def unknown_name(
    problem: Problem, known: Iterable[object], *, name: object = None, is_legal: bool = False, is_built_in: bool = False
) -> Problem:
    """The problem with a guess among the known names, if there is one. `name` defaults to the text at fault.

    `is_legal` says that any name may stand here, so that only a slip is guessed at.
    """
    written = problem.at.text if name is None else name
    guess = near_miss(written, known) if is_legal else suggest(written, known)
    return did_you_mean(problem, guess, is_built_in=is_built_in)


def did_you_mean(problem: Problem, guess: Suggestion | str | None, *, is_built_in: bool = False) -> Problem:
    """The problem with help and a fix that write the guess at its value, key or Python string. None changes nothing.

    Only a certain `Suggestion` makes a safe fix. `is_built_in` says that it is one of the framework's own words. A name
    that the user chose may be misspelt where it is defined, so the problem's files must have it in a second place.
    """
    if not guess:
        return problem
    meant, is_certain = (guess, False) if isinstance(guess, str) else guess
    fix = _fix(problem.at, meant, is_certain and (is_built_in or _is_written_twice(meant, problem)))
    return problem._replace(help=f"did you mean {quote(meant)}?", fix=fix, meant=meant)


def corrected(problem: Problem, meant: str) -> Problem:
    """The problem with help and a fix that write what is no guess: the same thing, named as the framework wants."""
    return problem._replace(help=f"write {quote(meant)}", fix=_fix(problem.at, meant, safe=True), meant=meant)


def _is_written_twice(name: str, problem: Problem) -> bool:
    files = {at.document.file for at in (problem.at, *(at for at, _ in problem.related))}
    pattern = re.compile(rf"{re.escape(name)}(?![\w-])(?<![\w-].{{{len(name)}}})")
    return len(list(islice((found for file in files for found in pattern.finditer(file.text)), 2))) == 2


def fixed_within(problem: Problem, string: Node, start: int, end: int) -> Problem:
    """The problem with a fix that writes its guess, if it has one, over a part of a string."""
    meant, title = str(problem.meant), f"Replace with {quote(problem.meant)}"
    return (
        problem._replace(fix=replace_within(string, start, end, meant, title=title, safe=False))
        if problem.meant
        else problem
    )


def _fix(at: Node | Place, meant: str, safe: bool) -> Fix | None:
    if isinstance(at, Node):
        return replace_value(at, meant, safe=safe)
    from deflint.api import PYTHON

    if at.document.syntax is not PYTHON:
        entry = at.document.root.get(*at.path)
        return rename_key(entry, meant, safe=safe) if entry.key_place == at else None
    mark = at.text[:1]
    is_plain = mark in ("'", '"') and at.text.count(mark) == 2 and at.text.endswith(mark)
    if not is_plain or not meant.isprintable() or set(meant) & {mark, "\\"}:
        return None
    return Fix(f"Replace with {quote(meant)}", [Edit(at, mark + meant + mark)], safe)
