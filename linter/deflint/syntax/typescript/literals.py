"""Strings and numbers, from source text and back."""

from __future__ import annotations

import json
import math
import re

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))|\r\n?", re.DOTALL)
_LETTERS = {
    "n": "\n",
    "t": "\t",
    "r": "\r",
    "b": "\b",
    "f": "\f",
    "v": "\v",
    "0": "\0",
    **dict.fromkeys(("\n", "\r", "\r\n", "\u2028", "\u2029"), ""),
}
WHITE_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
"""What `trim` removes, which is not quite what Python strips."""


def unescape(source: str) -> str:
    """The value of the text between quotes or backticks."""
    text = _ESCAPE.sub(_character, source)
    # Two escapes may be the halves of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "\\u" in source else text


def _character(match: re.Match[str]) -> str:
    if match.lastindex is None:
        return "\n"
    if match[4]:
        return _LETTERS.get(match[4], match[4])
    code = int(match[match.lastindex], 16)
    return chr(code) if code <= 0x10FFFF else "\ufffd"


def number(source: str) -> float | None:
    """A number literal's value. None for a BigInt or an old-style octal."""
    if len(source) < 16 and source.isdecimal() and source[0] != "0":  # The usual case, at a fifth of the cost.
        return int(source)
    digits = source.replace("_", "")
    if re.match(r"0[0-9]", digits):
        return None
    try:
        return whole(float(int(digits, 0) if digits[:2].lower() in ("0x", "0o", "0b") else digits))
    except ValueError:
        return None
    except OverflowError:
        return math.inf


def whole(value: float) -> float:
    """An `int` if it is one, since the language has a single type of number."""
    return int(value) if abs(value) < 1e21 and value == int(value) else float(value)


def spell(value: object, like: str, is_key: bool) -> str:
    """A literal with the quotes of `like`, and with what follows those, such as `as const`."""
    old = re.match(r"""(?s)(["'`])(?:\\.|(?!\1).)*+\1""", like)
    rest = like[old.end() :] if old else ""
    text = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return text + rest
    if is_key and not old and re.fullmatch(r"[A-Za-z_$][A-Za-z0-9_$]*", value):
        return value
    mark = old[1] if old else '"'
    if mark != '"':
        body = text[1:-1].replace('\\"', '"').replace(mark, "\\" + mark)
        text = mark + (body.replace("${", "\\${") if mark == "`" else body) + mark
    return text + rest
