"""Build the data of plainly written YAML, a line at a time, twice as fast as from a parser's events.

This decides nothing. At any construct that it does not know, and at any fault, it leaves the text to the parsers.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from deflint.base.values import Unknown
from deflint.syntax.yaml.scalars import OPEN, resolve_1_1, resolve_1_2, reveal

REMEMBERING = {"1.1": lru_cache(2048)(resolve_1_1), "1.2": lru_cache(2048)(resolve_1_2)}
"""Files have most of their words in common."""
_MAX_CHARACTERS, _MAX_LEVELS = 2**16, 40
"""Well within the limits."""
_PRINTABLE = bytes([10, *range(32, 127)])
_DISPUTED = r"[\x00-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]"
_DISPUTED_COMMENT = re.compile(r"#(?<=[|>+-]#)")
_BLANK_LINES = r"(?: *+(?:#.*+)?+\n)*+"
_QUOTED = r""""(?:[^"\\\n]++|\\["\\nt])*+"|'(?:[^'\n]++|'')*+\'"""
_FIRST = r"""(?:[^- \n?:,\[\]{}#&*!|>'"%@`=<]|-[-0-9A-Za-z])"""
_FLOW_ITEM = rf"{_QUOTED}|{_FIRST}[^\n?:,\[\]{{}}#]*+"
_ENTRY = re.compile(
    r"( *+)(- ++)?+(?:([A-Za-z_$][-A-Za-z0-9_$./]{0,200}+):(?: ++|(?=\n)))?+(?:"
    rf"({_FIRST}(?:[^\n:#]++|:(?![ \n])|(?<! )#)*+)"
    rf"|({_QUOTED}|\[.*\]|\{{\}})(?![^ \n])"
    r"|([|>]-?) *+((?:\n( ++)[^\n]++)(?:\n\8.*+|\n *+(?=\n))*+)(?=\n)"
    rf"|) *+(?:#.*+)?+\n{_BLANK_LINES}|(?s:.+)"
)
"""Its margin, dash and key; then a plain scalar, another value on the line, or a block's header, lines and margin.

What is no entry takes the rest of the text, with every group empty.
"""
_START = re.compile(rf"{_BLANK_LINES}(?:--- *\n{_BLANK_LINES})?")


class _NotPlainError(ValueError):
    """A ValueError, as that of a number that cannot be built is."""


def plain_data(text: str, resolve: Callable[[str], object], has_placeholders: bool) -> dict[str, Any] | None:
    """A top-level mapping that starts at the margin, without anchors, tags, repeated keys or folded flow scalars."""
    if len(text) > _MAX_CHARACTERS or _DISPUTED_COMMENT.search(text):
        return None
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    unusual = text.encode(errors="surrogatepass").translate(None, _PRINTABLE)
    if unusual and re.search(_DISPUTED, unusual.decode(errors="surrogatepass")):
        return None
    start = _START.match(lines := text if text.endswith("\n") else text + "\n")
    entries = _ENTRY.findall(lines, start.end() if start else 0)
    if not entries or not any(entries[-1]) or (entries[-1][5] and lines is not text):
        return None
    try:
        return _build(entries, resolve, _unless_placeholder if has_placeholders else None)
    except ValueError:
        return None


def _unless_placeholder(text: str, resolve: Callable[[str], object]) -> object:
    return Unknown(reveal(text)) if OPEN in text else resolve(text)


def _build(  # noqa: C901  # One loop without calls, since this is where a large run spends most of its time.
    entries: list[tuple[str, ...]], resolve: Callable[[str], object], guarded: Callable[..., object] | None
) -> dict[str, Any]:
    root: dict[str, Any] = {}
    container: Any = root
    indent, open_key, around = 0, "", []
    for margin, dash, key, plain, other, header, block, block_margin in entries:
        column = len(margin)
        if open_key and (column > indent or (dash and column == indent)):
            around.append((indent, container))
            container[open_key] = container = [] if dash else {}
            indent = column
            if len(around) > _MAX_LEVELS:
                raise _NotPlainError
        else:
            while column < indent or (not dash and type(container) is list):
                indent, container = around.pop()
            if column != indent:
                raise _NotPlainError
        if dash:
            if type(container) is not list:
                raise _NotPlainError
            if key:
                around.append((indent, container))
                container.append(container := {})
                indent += len(dash)
        open_key = ""
        if plain:
            plain = plain.rstrip(" ")
            value = guarded(plain, resolve) if guarded else resolve(plain)
        elif other:
            value = _flow(other, resolve, guarded)
        elif header and len(block_margin) > indent:
            value = _block(header, block, block_margin)
            value = guarded(value, str) if guarded else value
        elif key and not header:
            open_key, value = key, resolve("")
        else:
            raise _NotPlainError
        if key and key not in container and resolve(key) == key:
            container[key] = value
        elif dash and not key:
            container.append(value)
        else:
            raise _NotPlainError
    return root


def _flow(written: str, resolve: Callable[[str], object], guarded: Callable[..., object] | None) -> object:
    if written in ("{}", "[]"):
        return {} if written == "{}" else []
    if written[0] == "[":
        items = re.findall(rf" *+({_FLOW_ITEM}) *+(?:,(?!\Z)|\Z)|(?s:.+)", written[1:-1])
        if not all(items):
            raise _NotPlainError
        return [_flow(item.rstrip(" "), resolve, guarded) for item in items]
    if written[0] == '"':
        written, resolve = json.loads(written) if "\\" in written else written[1:-1], str
    elif written[0] == "'":
        written, resolve = written[1:-1].replace("''", "'"), str
    return guarded(written, resolve) if guarded else resolve(written)


def _block(header: str, lines: str, margin: str) -> str:
    text = "\n".join([line[len(margin) :] for line in lines[1:].split("\n")]).rstrip("\n")
    if header[0] == ">":
        if "\n " in text:
            raise _NotPlainError
        text = re.sub(r"\n(\n*)", lambda match: match[1] or " ", text)
    return text if header[1:] else text + "\n"
