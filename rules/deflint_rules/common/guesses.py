"""Add "did you mean" and its fix to a problem."""

from __future__ import annotations

from collections.abc import Iterable

from deflint.api import (
    PYTHON,
    Edit,
    Fix,
    Node,
    Place,
    Problem,
    near_miss,
    quote,
    rename_key,
    replace_value,
    replace_within,
    suggest,
)


def unknown_name(
    problem: Problem, known: Iterable[object], *, name: object = None, is_legal: bool = False, may_be_safe: bool = False
) -> Problem:
    """The problem with a guess among the known names, if there is one. `name` defaults to the text at fault.

    `is_legal` says that any name may stand here, so that only a slip is guessed at. With `may_be_safe`, the
    fix is safe when the slip has a single reading. That is not for names that the user chose, since the slip
    may be where one is defined.
    """
    written = problem.at.text if name is None else name
    guess = near_miss(written, known) if is_legal else suggest(written, known)
    return did_you_mean(problem, guess.word, safe=may_be_safe and guess.certain) if guess else problem


def did_you_mean(problem: Problem, meant: str | None, *, safe: bool = False) -> Problem:
    """The problem with help and a fix that write `meant` at its value, key or Python string. None changes nothing."""
    if not meant:
        return problem
    return problem._replace(help=f"did you mean {quote(meant)}?", fix=_fix(problem.at, meant, safe), meant=meant)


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
    if at.document.syntax is not PYTHON:
        entry = at.document.root.get(*at.path)
        return rename_key(entry, meant, safe=safe) if entry.key_place == at else None
    mark = at.text[:1]
    is_plain = mark in ("'", '"') and at.text.count(mark) == 2 and at.text.endswith(mark)
    if not is_plain or not meant.isprintable() or set(meant) & {mark, "\\"}:
        return None
    return Fix(f"Replace with {quote(meant)}", [Edit(at, mark + meant + mark)], safe)
