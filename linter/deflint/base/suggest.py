"""Guess which known word was meant."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

_SEPARATORS = str.maketrans("", "", "_- ")
# Among more words than this, something is always close, and looking would take quadratic time.
_MOST_CANDIDATES = 2000


class Suggestion(NamedTuple):
    """A guess at the word that was meant."""

    word: str
    certain: bool
    """Whether it is a slip of spelling with a single reading, so that a fix is safe."""


def near_miss(word: object, known: Iterable[object]) -> Suggestion | None:
    """The known word of which this is a misspelling. Strict enough to accuse a key that is allowed."""
    return _closest(word, tuple(known), 0) if isinstance(word, str) else None


def suggest(word: object, known: Iterable[object], aliases: Mapping[str, str] | None = None) -> Suggestion | None:
    """The best guess for a word that is certainly wrong. `aliases` maps usual mistakes to known words."""
    if not isinstance(word, str):
        return None
    candidates = tuple(known)
    slip = _closest(word, candidates, 0)
    if slip and slip.certain:
        return slip
    folded = _fold(word)
    for alias, meant in (aliases or {}).items():
        if _fold(alias) == folded and meant in candidates:
            return Suggestion(meant, certain=False)
    if slip:
        return slip
    guess = _closest(word, candidates, 1)
    return Suggestion(guess.word, certain=False) if guess else _sharing_a_stem(folded, candidates)


@lru_cache(maxsize=4096)
def _fold(word: str) -> str:
    return word.strip().casefold().translate(_SEPARATORS)


def _closest(word: str, known: tuple[object, ...], slack: int) -> Suggestion | None:
    if len(known) > _MOST_CANDIDATES:
        return None
    folded = _fold(word)
    ranked = []
    for candidate in known:
        if not isinstance(candidate, str) or candidate == word:
            continue
        target = _fold(candidate)
        length = max(len(folded), len(target))
        allowed = (0 if length < 4 else 1 if length < 9 else 2) + (slack if length > 5 or length == 3 else 0)
        # Each letter that the target lacks takes an edit, which settles most pairs cheaply.
        if abs(len(folded) - len(target)) <= allowed and length < 200 and len({*folded} - {*target}) <= allowed:
            distance = _distance(folded, target)
            if distance <= allowed:
                ranked.append((distance, candidate))
    if not ranked:
        return None
    ranked.sort(key=lambda entry: entry[0])
    return Suggestion(ranked[0][1], certain=len(ranked) == 1 or ranked[1][0] > ranked[0][0])


def _sharing_a_stem(folded: str, known: tuple[object, ...]) -> Suggestion | None:
    """Match abbreviations and longer forms, such as `desc` or `cache_directory`."""
    matches = []
    for candidate in known if len(known) <= _MOST_CANDIDATES else ():
        if isinstance(candidate, str):
            short, long = sorted((folded, _fold(candidate)), key=len)
            if (len(short) >= 3 and long.startswith(short)) or (len(short) >= 5 and long.endswith(short)):
                matches.append(candidate)
    return Suggestion(matches[0], certain=False) if len(matches) == 1 else None


@lru_cache(maxsize=4096)
def _distance(first: str, second: str) -> int:
    """Edits between two words, where swapping neighbours counts as one."""
    while first and second and first[0] == second[0]:  # Names in one file often begin alike.
        first, second = first[1:], second[1:]
    older: list[int] = []
    previous = list(range(len(second) + 1))
    for i, left in enumerate(first, 1):
        row = [i]
        for j, right in enumerate(second, 1):
            cost = min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (left != right))
            if i > 1 and j > 1 and left == second[j - 2] and first[i - 2] == right:
                cost = min(cost, older[j - 2] + 1)
            row.append(cost)
        older, previous = previous, row
    return previous[-1]
