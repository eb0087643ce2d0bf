"""Find known credentials again: in a message, a comment, or under another key."""

from __future__ import annotations

import contextlib
import json
import operator
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from deflint.base.masking import MASK
from deflint.base.masking.names import is_distinctive, is_opaque

_QUOTED_OR_BARE = r"\"((?:[^\"\\]|\\.)*)\"|(?<!\w)'([^']*)'(?!\w)|([^\s\"',;()\[\]]+)"
_SHORTEST_PART = 4
LONG_ENOUGH = 12
"""Under a secret's own name, a value of this length is looked for elsewhere even if it is not distinctive."""
_START, _HEAD = 6, 16
"""A value is looked up by its start, and known by its head, since a message may cut it short."""


class Repeats:
    def __init__(self, values: Iterable[str]) -> None:
        """Ordinary words are left out: where one comes up again, that is a coincidence."""
        self._lengths: dict[str, set[int]] = {}
        self._by_head: dict[str, str] = {}
        for value in sorted(values, key=len):
            is_phrase = len(value) >= _HEAD and re.search(r"\s|://", value)
            for word in (*filter(is_opaque, value.split()), *([value.strip().ljust(_START)] if is_phrase else [])):
                self._lengths.setdefault(word[:_START], set()).add(len(word[:_HEAD]))
                self._by_head[word[:_HEAD]] = word

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        reached = 0
        for start in (word.start() for word in re.finditer(r"[^\W_]+|\S", text)) if self._lengths else ():
            for length in sorted(self._lengths.get(text[start : start + _START], ())) if start >= reached else ():
                if word := self._by_head.get(text[start : start + length]):
                    shared = sum(takewhile(bool, map(operator.eq, word, text[start : start + len(word)])))
                    rest = re.compile(r"[\w+/=-]*").match(text, start + shared)
                    is_cut = text.startswith("...", start + shared)
                    if rest and (shared == len(word) or is_cut or is_opaque(word)):
                        reached = rest.end()
                        yield start, reached


@lru_cache(maxsize=256)  # Many findings have the same words.
def unusual_starts(text: str, *, in_source: bool) -> frozenset[str]:
    """How each stretch starts that `Repeats` might know: a word that is no ordinary one, or a long quotation."""
    words = [word for word in re.findall(r"[^\s\"',;()]{6,}", text) if "://" in word or is_opaque(word.rstrip(".:?"))]
    if in_source:
        words = [word for word in words if len(word) >= LONG_ENOUGH or is_distinctive(word)]
    quotations = (quoted for quoted in text.split('"')[1::2] if len(quoted) >= _HEAD)
    return frozenset(part[:_START] for part in (*words, *re.findall(r"[^\W_]{6,}", " ".join(words)), *quotations))


def without_parts_of(message: str, own: Sequence[str], harmless: Container[str] = ()) -> str:
    """The message without these texts, and without a quotation or an unusual word that is part of one."""

    def replace(match: re.Match[str]) -> str:
        written = match[match.lastindex or 0]
        text = written.removesuffix("...")
        with contextlib.suppress(ValueError):
            text = json.loads(f'"{text}"')
        is_long = len(text) >= _SHORTEST_PART
        is_quotation = match.lastindex != 3 or (is_long and (text.isdigit() or is_opaque(text)))
        is_part = text in own or (is_long and any(text in secret for secret in own))
        return match[0].replace(written, MASK) if is_quotation and is_part and text not in harmless else match[0]

    message = re.sub(_QUOTED_OR_BARE, replace, message)
    for secret in sorted(own, key=len, reverse=True):
        if len(secret) >= _START and secret not in harmless:
            message = message.replace(secret, MASK)
    return message
