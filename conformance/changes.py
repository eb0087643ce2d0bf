"""Every single change to a tree of plain data."""

from collections.abc import Callable, Iterator
from typing import Any

Change = tuple[str, str, Any]
"""Where it is (`.tools[0].name`), its name, and the changed tree."""

OF_EACH_TYPE = {
    "string": "zzqx",
    "integer": 7,
    "float": 1.5,
    "boolean": True,
    "list": ["zzqx"],
    "mapping": {"zzqx": "zzqx"},
}


class Pairs:
    """A mapping that may hold a key twice."""

    def __init__(self, pairs: list[tuple[Any, Any]]) -> None:
        self.pairs = pairs


def misspell(word: str) -> str:
    """Swap two letters near the middle, or else double the last one."""
    for at in range(max(len(word) // 2, 1), len(word)):
        first, second = word[at - 1], word[at]
        if first != second and first.isalpha() and second.isalpha():
            return word[: at - 1] + second + first + word[at + 1 :]
    return word + word[-1:]


def _of_the_same_type(value: Any) -> dict[str, Any]:
    if isinstance(value, bool):
        return {"flip": not value, "quote": str(value).lower()}
    if isinstance(value, int | float):
        near = {"plus-one": value + 1, "minus-one": value - 1, "quote": str(value)}
        return {"zero": 0, "negative": -1, "huge": 1_000_000_000, **near}
    if isinstance(value, str):
        # Whether a variable is set depends on the machine, not on the file.
        is_word = len(value.split()) == 1 and not value.startswith("${")
        spelt = {"misspell-value": misspell(value), "upper-case": value.upper()} if is_word else {}
        return {"empty": "", "blank": " ", **spelt}
    if isinstance(value, list):
        return {"empty": [], **({"unwrap": value[0]} if value else {})}
    if isinstance(value, dict):
        return {"empty": {}, "extra-key": {**value, "zzqx": "zzqx"}}
    return {}


def replacements(value: Any) -> Iterator[tuple[str, Any]]:
    """What to put in a value's place, each different from it and from the others."""
    seen = {repr(value)}
    for name, other in {"null": None, **OF_EACH_TYPE, **_of_the_same_type(value)}.items():
        if repr(other) not in seen:
            seen.add(repr(other))
            yield name, other


def changes(value: Any, where: str = "") -> Iterator[Change]:
    for name, other in replacements(value):
        if where or name == "extra-key":  # A file that is replaced whole is no longer anyone's definition.
            yield where or ".", name, other
    if isinstance(value, dict):
        pairs = list(value.items())
        for at, (key, item) in enumerate(pairs):
            place, splice = f"{where}.{key}", _splicer(pairs, at)
            yield place, "delete", dict(splice())
            yield place, "duplicate", Pairs(splice((key, item), (key, item)))
            if isinstance(key, str) and misspell(key) not in value:
                yield place, "misspell", dict(splice((misspell(key), item)))
            for inner, name, other in changes(item, place):
                yield inner, name, dict(splice((key, other)))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            place, splice = f"{where}[{at}]", _splicer(value, at)
            yield place, "delete", splice()
            yield place, "duplicate", splice(item, item)
            for inner, name, other in changes(item, place):
                yield inner, name, splice(other)


def _splicer(items: list[Any], at: int) -> Callable[..., list[Any]]:
    return lambda *new: [*items[:at], *new, *items[at + 1 :]]
