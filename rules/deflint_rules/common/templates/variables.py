"""Placeholders that are whole, but that a template will not fill as its author meant."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from deflint.api import quote
from deflint_rules.common.templates.faults import WORD_START, Fault

_WORD = r"[^\W\d]\w*+(?:-\w++)*+"
_WORDS = rf"{_WORD}(?:[ ]++{_WORD})*+"
_TOKEN = rf"""(?x)
      (?<![\\{{])\{{\{{\{{?~?[ ]*+(?:\#(?:if|unless|each|with)[ ]++)?(?P<braces>{_WORDS})(?:\.[\w.]++)?[ ]*+~?\}}\}}
    | (?<!<)<<[ ]*+(?P<angles>{_WORDS})(?:\.[\w.]++)?[ ]*+>>
    | {WORD_START}\{{(?P<single>{_WORD})\}}(?!\}})
    | \{{++ | \}}++
"""
_HELPERS = frozenset(("if", "unless", "each", "with", "else", "lookup", "log"))
_NO_NAMES = frozenset(("this", "and", "or", "not", "is", "in", "if", "true", "false"))
"""Words that make an expression of a tag."""
_SHORTEST, _LONGEST = 5, 60


def variable_faults(prose: str, declared: Collection[object]) -> Iterator[Fault]:
    names, depth = frozenset(declared), 0
    for token in re.finditer(_TOKEN, prose):
        form, written = token.lastgroup or "", token[0]
        if form == "single" and not depth and token[form] in names:
            message, repair = f"{quote(written)} is not filled, since it has single braces", f"{{{written}}}"
            yield Fault("braces", *token.span(), message, f"write {quote(repair)}", repair)
        elif form in ("braces", "angles") and token[form] not in names:
            yield from _misnamed(token, form, names)
        depth = max(depth + written.count("{") - written.count("}"), 0)


def _misnamed(token: re.Match[str], form: str, names: frozenset[object]) -> Iterator[Fault]:
    written = token[form]
    first, *later = written.split()
    is_expression = first in _HELPERS or not names.isdisjoint(later) or not _NO_NAMES.isdisjoint((first, *later))
    if meant := _index(names).meant_by(written):
        message = f"{quote(written)} is not a declared variable"
        yield Fault("braces", *token.span(form), message, f"did you mean {quote(meant)}?", meant)
    elif later and token[0].strip("{}~ ") == written and not is_expression:
        message, meant = f"{quote(written)} is no variable, since it has a space", "_".join((first, *later))
        yield Fault("braces", *token.span(form), message, f"write one name, such as {quote(meant)}")


class _Index:
    """Declared names by their slips, so that a look-up does not depend on how many there are."""

    def __init__(self, names: frozenset[object]) -> None:
        listed = sorted(name for name in names if isinstance(name, str) and _SHORTEST <= len(name) <= _LONGEST)
        self._whole = {_fold(name): name for name in listed}
        self._shortened = {short: name for folded, name in self._whole.items() for short in _shortenings(folded)}

    def meant_by(self, written: str) -> str | None:
        if len(word := _fold(written)) > _LONGEST:
            return None
        swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
        slips = (word, *swaps, *_shortenings(word))
        return next((self._whole[slip] for slip in slips if slip in self._whole), self._shortened.get(word))


_index = lru_cache(maxsize=2)(_Index)


def _fold(name: str) -> str:
    return name.casefold().replace("_", "").replace("-", "").replace(" ", "")


def _shortenings(word: str) -> Iterator[str]:
    """The word less each letter. A digit or a plural's ending makes another name, not a slip."""
    stem = word.removesuffix("s") if not word.endswith("ss") else word
    return (word[:at] + word[at + 1 :] for at, letter in enumerate(stem) if letter.isalpha())
