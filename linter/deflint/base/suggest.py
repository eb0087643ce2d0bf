"""Guess which known word was meant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

_SEPARATORS = str.maketrans("", "", "_- ")
# Among more words than this, something is always close, and looking would take quadratic time.
_MAX_CANDIDATES = 2000
_FIRST_FEW = 3
_LONGEST_WORD = 200
_MIN_SLIP_WORD, _MIN_SLIP_PART = 6, 4

Words = tuple[str, ...]


class Suggestion(NamedTuple):
    """A guess at the word that was meant."""

    word: str
    certain: bool
    """Whether the guess is sure enough for a safe fix. It then has a single reading, and differs from what was written
    in case or separators, or by one swapped, doubled or dropped letter in a word of six or more."""


def near_miss(word: object, known: Iterable[object]) -> Suggestion | None:
    """The known word of which this is a misspelling. Strict enough to accuse a key that is allowed."""
    return _closest(word, _candidates(known), 0) if isinstance(word, str) else None


def suggest(word: object, known: Iterable[object], aliases: Mapping[str, str] | None = None) -> Suggestion | None:
    """The best guess for a word that is certainly wrong. `aliases` maps usual mistakes to known words."""
    if not isinstance(word, str):
        return None
    candidates = _candidates(known)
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


def _candidates(known: Iterable[object]) -> Words:
    listed = list(islice(known, _MAX_CANDIDATES + 1))
    return tuple([word for word in listed if isinstance(word, str)]) if len(listed) <= _MAX_CANDIDATES else ()


@lru_cache(maxsize=4096)
def _fold(word: str) -> str:
    return word.strip().casefold().translate(_SEPARATORS)


@lru_cache(maxsize=4)
def _fold_all(known: Words) -> list[str]:
    return list(map(_fold, known))


@lru_cache(maxsize=4096)
def _allowed(length: int, slack: int) -> int:
    """How many edits may lie between two words, the longer of which has this length."""
    if length >= _LONGEST_WORD:
        return -1
    return (0 if length < 4 else 1 if length < 9 else 2) + (slack if length > 5 or length == 3 else 0)


@lru_cache(maxsize=256)
def _closest(word: str, known: Words, slack: int) -> Suggestion | None:
    ranked = list(islice((entry for entry in _ranked(word, known, slack) if entry[1] != word), 2))
    if not ranked:
        return None
    is_alone = len(ranked) == 1 or ranked[1][0] > ranked[0][0]
    return Suggestion(ranked[0][1], certain=is_alone and _is_slip(word, ranked[0][1]))


def _is_slip(written: str, meant: str) -> bool:
    """Whether only a slip of the fingers parts two words. Another letter may well make another word: `tpm`, `rpm`."""
    if written.lstrip()[:1] in ("_", "-") and written.lstrip()[0] != meant[:1]:  # That is how people turn a key off.
        return False
    folded, target = _fold(written), _fold(meant)
    if folded == target or len(target) < _MIN_SLIP_WORD:
        return folded == target
    # A short part, such as the language in `writer_es`, has too few letters to spare one.
    for part in re.finditer(rf"[^\W\d_]{{{_MIN_SLIP_PART},}}", meant):
        start, end = (len(_fold(meant[:offset])) for offset in part.span())
        for at in range(start, end):
            head, letter, tail = target[:at], target[at], target[at + 1 :]
            swapped = tail[:1] + letter + tail[1:] if at + 1 < end else letter + tail
            if folded in (head + tail, head + letter * 2 + tail, head + swapped):
                return True
    return False


def _ranked(word: str, known: Words, slack: int) -> Iterator[tuple[int, str]]:
    """The words that are close enough, each with its distance, nearest first and otherwise in their own order."""
    folded, targets, cutoff = _fold(word), _fold_all(known), 2 + slack
    # Each letter that one lacks takes an edit. That spares a clean run, which also looks for slips, the import.
    if not any(
        max(abs(len(folded) - len(target)), len({*folded} - {*target}), len({*target} - {*folded}))
        <= _allowed(max(len(folded), len(target)), slack)
        for candidate, target in zip(known, targets, strict=True)
        if candidate != word
    ):
        return
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Numbered names have hundreds of neighbours, and the first few nearly always settle it.
    for skipped, limit in ((0, _FIRST_FEW), (_FIRST_FEW, None)):
        found = process.extract(folded, targets, scorer=OSA.distance, score_cutoff=cutoff, limit=limit)
        for target, distance, index in found[skipped:]:
            if distance <= _allowed(max(len(folded), len(target)), slack):
                yield int(distance), known[index]
        if len(found) < _FIRST_FEW:
            break


def _sharing_a_stem(folded: str, known: Words) -> Suggestion | None:
    """Match abbreviations and longer forms, such as `desc` or `cache_directory`."""
    matches = []
    for candidate, target in zip(known, _fold_all(known), strict=True):
        if target in folded or folded in target:
            short, long = sorted((folded, target), key=len)
            if (len(short) >= 3 and long.startswith(short)) or (len(short) >= 5 and long.endswith(short)):
                matches.append(candidate)
    return Suggestion(matches[0], certain=False) if len(matches) == 1 else None
