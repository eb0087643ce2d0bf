"""The number that a string stands for, where a plain number is wanted: `60s`, `70%`, `1,000`."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from deflint.model.validation import JsonSchema


class _Unit(NamedTuple):
    name: str
    base: str
    size: Fraction | int


_UNITS = {
    spelling: unit
    for unit, spellings in (
        (_Unit("milliseconds", "seconds", Fraction(1, 1000)), "ms msec msecs millis millisecond"),
        (_Unit("seconds", "seconds", 1), "s sec secs second"),
        (_Unit("minutes", "seconds", 60), "m min mins minute"),
        (_Unit("hours", "seconds", 3600), "h hr hrs hour"),
        (_Unit("days", "seconds", 86400), "d day"),
        (_Unit("bytes", "bytes", 1), "b byte"),
        (_Unit("kilobytes", "bytes", 2**10), "kb kib"),
        (_Unit("megabytes", "bytes", 2**20), "mb mib"),
        (_Unit("gigabytes", "bytes", 2**30), "gb gib"),
    )
    for spelling in (unit.name, *spellings.split())
}
_NOT_A_KEYS_UNIT = ("s", "m", "h", "d", "b", "min", "second", "minute", "hour", "day")
"""As in `delay_min` and `requests_per_minute`."""
_TIMELY = r"time|delay|interval|duration|ttl|wait|expir|period|backoff"
_MULTIPLES = {"k": 10**3, "m": 10**6}
_NUMBER = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})"
_GROUPED = r"[1-9][0-9]{0,2}([,_' \xa0\u202f.])[0-9]{3}(?:\1[0-9]{3}){0,3}"


class Quantity(NamedTuple):
    exact: Fraction
    is_certain: bool = False
    """Whether the number means just what the text did."""
    proviso: str = ""
    """What the reading takes for granted, to follow the number in a sentence."""

    @property
    def number(self) -> float:
        return int(self.exact) if self.exact.denominator == 1 else float(self.exact)


def quantity(text: str, key: str, schema: JsonSchema, *, is_whole: bool) -> Quantity | None:
    """The amount that a text spells. None if it is no amount, or its number would not do either."""
    text, words = text.strip().lower(), re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower())
    if len(text) > 40:
        return None
    found = _digits(text, is_whole) or _percentage(text, words, schema) or _with_words(text, words, schema)
    if found is None or (is_whole and found.exact.denominator != 1):
        return None
    number = found.number
    is_in_range = schema.get("minimum", number) <= number <= schema.get("maximum", number)
    # To YAML 1.1, the way that Python spells a tiny number is a string.
    return found if is_in_range and "e" not in repr(number) else None


def _digits(text: str, is_whole: bool) -> Quantity | None:
    # In some countries a comma is the decimal point, and a dot parts the thousands.
    if grouped := re.fullmatch(_GROUPED, text):
        mark = grouped[1]
        is_certain = mark not in ",." or text.count(mark) > 1 or (is_whole and mark == ",")
        return Quantity(Fraction(text.replace(mark, "")), is_certain)
    if re.fullmatch(r"-?[0-9]+,[0-9]+", text):
        return Quantity(Fraction(text.replace(",", ".")), text.startswith("0,"))
    if re.fullmatch(rf"{_NUMBER}(?:e[-+]?[0-9]{{1,2}})?", text):
        return Quantity(Fraction(text), is_certain=not re.match(r"[-+]?0[0-9]", text))  # That may be octal.
    return None


def _percentage(text: str, words: list[str], schema: JsonSchema) -> Quantity | None:
    if not (found := re.fullmatch(rf"({_NUMBER}) ?(?:%|percent)", text)):
        return None
    if not {"percent", "percentage", "pct"}.isdisjoint(words) or schema.get("maximum") == 100:
        return Quantity(Fraction(found[1]), is_certain=schema.get("maximum") == 100)
    return Quantity(Fraction(found[1]) / 100, is_certain=schema.get("maximum") == 1)


def _with_words(text: str, words: list[str], schema: JsonSchema) -> Quantity | None:
    text = re.sub(rf"^{_GROUPED}(?![0-9])", lambda digits: digits[0].replace(",", ""), text)
    term = rf"({_NUMBER}) ?([a-z]+) ?"
    terms = re.findall(term, text) if re.fullmatch(f"(?:{term})+", text) else []
    last_word = "".join(word for word in words[-1:] if word not in _NOT_A_KEYS_UNIT)
    stated = _UNITS.get(schema.get("x-unit", last_word))
    if len(terms) == 1 and terms[0][1] in _MULTIPLES and not stated and not re.search(_TIMELY, "".join(words)):
        return Quantity(Fraction(terms[0][0]) * _MULTIPLES[terms[0][1]])
    if terms and all(unit in _UNITS for _, unit in terms):
        return _converted([(Fraction(amount), _UNITS[unit]) for amount, unit in terms], stated)
    bare = re.fullmatch(rf"[$€£]? ?({_NUMBER}) ?(?:[a-z]+|[$€£])?", text)
    return Quantity(Fraction(bare[1])) if bare else None


def _converted(terms: list[tuple[Fraction, _Unit]], stated: _Unit | None) -> Quantity | None:
    wanted = stated or _UNITS[terms[0][1].base]
    if any(unit.base != wanted.base for _, unit in terms):
        return None
    total = sum((amount * unit.size for amount, unit in terms), Fraction()) / wanted.size
    if stated is None:
        return Quantity(total, proviso=f", if it counts {wanted.name}")
    # A kilobyte may be 1,000 bytes or 1,024.
    return Quantity(total, is_certain=wanted.base == "seconds" or all(unit == wanted for _, unit in terms))
