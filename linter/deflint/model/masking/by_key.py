"""Which of a document's data is secret by where it stands."""

from __future__ import annotations

import re
from collections.abc import Hashable
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from deflint.base.masking import secret_spans
from deflint.base.masking.literals import Spans, in_entries, in_scalar
from deflint.base.masking.names import (
    holds_secrets,
    is_certain,
    is_descriptive,
    is_name_like,
    is_opaque,
    secret_name,
)
from deflint.base.values import MISSING, Unknown
from deflint.model.problems import KeyPath

_WORD = r"[^\s\"'\\]+"
_VALUE_KEYS = ("value", "default")
_NAME_KEYS = ("name", "key", "variable", "header")
_FIELD_TYPES = ("string", "number", "integer", "boolean", "object", "array")


class Secrecy(IntEnum):
    OPEN = 0
    DOUBTFUL = 1
    """Under a weak name: only an opaque value is hidden."""
    SECRET = 2
    """Under a strong name: all is hidden but what describes it, such as its `type`."""
    VARIABLES = 3
    """An `env` or `headers` mapping or list: every value is hidden, whatever its name."""


class Hidden(NamedTuple):
    """A value, or a key, that is not to be shown."""

    path: KeyPath
    text: str
    has_name: bool = False
    """Whether it may start with a name that can be shown, as in `NAME=value`."""
    is_key: bool = False
    words: tuple[str, ...] = ()
    """For a string that holds code or JSON: only these are hidden."""

    def literals(self, text: str, start: int = 0, end: int | None = None) -> Spans:
        """What to hide in its own text, or in its source."""
        if self.words:
            found = re.compile(_WORD).finditer(text, start, len(text) if end is None else end)
            words = set(self.words)
            return [word.span() for word in found if word[0] in words]
        return in_entries(text, start, end, are_variables=True) if self.has_name else in_scalar(text, start, end)

    def values(self) -> list[str]:
        return [self.text[start:end] for start, end in self.literals(self.text)]


def hidden_in(data: object) -> list[Hidden]:
    """All that is hidden below a mapping or a list."""
    found: list[Hidden] = []
    if type(data) is dict or type(data) is list:
        _collect(data, (), Secrecy.OPEN, found, set())
    return found


def _collect(data: Any, path: KeyPath, outer: Secrecy, found: list[Hidden], seen: set[tuple[int, int]]) -> None:
    is_list = type(data) is list
    for key, child in enumerate(data) if is_list else data.items():
        is_container = type(child) is dict or type(child) is list
        # Nearly every entry is settled by the first test, which spares it a call.
        is_plain = not outer and (is_container if is_list else not _of_name(key) and key not in _VALUE_KEYS)
        secrecy = outer if is_plain else _below(outer, data, key, child)
        if outer and not is_list and _hides_key(outer, key, child):
            found.append(Hidden((*path, key), text_of(key), outer is Secrecy.VARIABLES, is_key=True))
        if is_container and (id(child), secrecy) not in seen:  # Aliases may repeat it a million times.
            seen.add((id(child), secrecy))
            _collect(child, (*path, key), secrecy, found, seen)
        elif secrecy and hides(secrecy, child):
            found.append(Hidden((*path, key), text_of(child), secrecy is Secrecy.VARIABLES))
        elif type(child) is str and ('"' in child or "'" in child) and (words := _secret_words(child)):
            found.append(Hidden((*path, key), child, words=words))


@lru_cache(maxsize=64)  # Aliases may repeat it.
def _secret_words(text: str) -> tuple[str, ...]:
    """A string's own text tells more than its source, which has escapes and folded lines."""
    spans = secret_spans(text) if re.search(r"[:=] ?[\"'{]", text) else ()
    return tuple(word for start, end in spans for word in re.findall(_WORD, text[start:end]) if is_opaque(word))


def secrecy_at(data: Any, path: KeyPath) -> Secrecy:
    secrecy = Secrecy.OPEN
    for key in path:
        is_there = key in data if type(data) is dict else type(data) is list and key in range(len(data))
        if not is_there:  # Such as a default that a dialect has filled in.
            return max(secrecy, _of_name(path[-1]))
        secrecy, data = _below(secrecy, data, key, data[key]), data[key]
    return secrecy


def hides(secrecy: Secrecy, value: object) -> bool:
    """Whether a scalar has something to hide."""
    if not secrecy or value is MISSING or isinstance(value, dict | list | bool | None):
        return False
    text = text_of(value)
    if secrecy is Secrecy.DOUBTFUL and not is_opaque(text):
        return False
    return bool(in_scalar(text)) or (isinstance(value, Unknown) and not text)


def text_of(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 4000:  # Python refuses to spell it.
        return hex(value)
    return value.text if isinstance(value, Unknown) else str(value)


@lru_cache(maxsize=4096)
def _of_name(name: object) -> Secrecy:
    if holds_secrets(name):
        return Secrecy.VARIABLES
    if secret_name(name):
        return Secrecy.SECRET if is_certain(name) else Secrecy.DOUBTFUL
    return Secrecy.OPEN


def _below(outer: Secrecy, container: Any, key: Any, child: object) -> Secrecy:
    is_container = isinstance(child, dict | list)
    if isinstance(container, list):
        flag = container[key - 1] if key else None
        if type(flag) is str and flag.startswith("-") and re.fullmatch(r"[\w-]+", flag) and not is_container:
            flag = "--env" if flag == "-e" and "=" in text_of(child) else flag
            return outer if text_of(child).startswith("--") else max(outer, _of_name(flag))
        return min(outer, Secrecy.SECRET) if is_container else outer
    if outer is Secrecy.VARIABLES:
        return outer if key == "<<" else Secrecy.SECRET
    own = _of_name(key)
    if own is Secrecy.VARIABLES and not is_container and not re.match(r"[\w-]+(=|:(?!//))", text_of(child)):
        own = Secrecy.OPEN
    if own and isinstance(child, dict) and (child.get("type") in _FIELD_TYPES or "description" in child):
        own = own if own is Secrecy.VARIABLES and "type" not in child else Secrecy.DOUBTFUL  # Described, not given.
    if key in _VALUE_KEYS:
        names = (name for name in map(container.get, _NAME_KEYS) if type(name) is str)
        return max(outer, *(min(_of_name(name), Secrecy.SECRET) for name in names), own)
    return max(outer, own) if outer is Secrecy.SECRET and not is_descriptive(key) else own


def _hides_key(outer: Secrecy, key: Hashable, child: object) -> bool:
    """A credential in braces reads as a key without a value."""
    text = text_of(key)
    if outer is Secrecy.SECRET:
        return not is_name_like(text) or (child is None and "_" not in text and not is_descriptive(text))
    return child is None and not is_name_like(text)
