"""Write a merged agent as YAML for a person to read, with its credentials masked."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable, Iterator

from deflint.api import MASK, Node, Unknown, is_secret_key, mask, near_miss
from deflint_rules.holodeck.data.editions import RUNTIME, SYNTAX, VARIABLE

Row = tuple[str, Node | None]
"""A line, and the node whose origin goes beside it."""

_LONGEST_FLOW_LIST = 50
_FREE_NAMED = ("env", "environment", "headers", "options", "config", "settings", "resource_attributes")
_SECRET_NAME = r"(?i:auth|key|dsn|sig|pass|secret|token|session)"


def rows(container: Node, indent: str = "", is_secret: bool = False) -> Iterator[Row]:
    value = container.value
    assert isinstance(value, dict | list)
    for key in value if isinstance(value, dict) else range(len(value)):
        child = container[key]
        if any(isinstance(part, Unknown) and not part.text for part in (key, child.value)):
            continue  # It only stands for what cannot be seen.
        lead = f"{indent}{_spell(key)}:" if isinstance(value, dict) else f"{indent}-"
        yield from _entry(lead, child, indent + "  ", is_secret or _holds_secret(container, key))


def _entry(lead: str, node: Node, indent: str, is_secret: bool) -> Iterator[Row]:
    if not (isinstance(node.value, dict | list) and node.value):
        yield from _scalar(lead, node, indent, is_secret)
        return
    inner = list(rows(node, indent, is_secret))
    if flow := _flow_list(node, inner):
        yield f"{lead} {flow}", node
    elif lead.endswith("-") and inner:
        yield from [(f"{lead} {inner[0][0].lstrip()}", inner[0][1]), *inner[1:]]
    else:
        yield from [(lead, None), *inner]


def _flow_list(node: Node, inner: list[Row]) -> str | None:
    items = node.items()
    if len(items) != len(inner) or any(item.is_mapping or item.is_list or item.file is not node.file for item in items):
        return None
    words = [text.lstrip().removeprefix("- ") for text, _ in inner]
    flow = f"[{', '.join(words)}]"
    is_plain = not any(word[0] != '"' and re.search(r"[][{},:?]", word) for word in words)
    return flow if is_plain and len(flow) <= _LONGEST_FLOW_LIST else None


def _holds_secret(container: Node, key: Hashable) -> bool:
    if container.is_list:
        return isinstance(key, int) and _is_secret_flag(container[key - 1].text or "")
    if container.key in ("properties", "parameters") and container[key].is_mapping:
        return False  # A field that is described, not given.
    if container.key in _FREE_NAMED and re.search(_SECRET_NAME, str(key)):
        return True
    return is_secret_key(key) or near_miss(key, ("api_key", "password")) is not None


def _is_secret_flag(text: str) -> bool:
    return bool(re.fullmatch(r"--[\w-]+", text) and re.search(_SECRET_NAME, text))


def _scalar(lead: str, node: Node, indent: str, is_secret: bool) -> Iterator[Row]:
    value = node.value.text if isinstance(node.value, Unknown) else node.value
    if is_secret and _is_literal(value):
        value = MASK
    elif isinstance(value, str):
        value = _masked(value, node.key)
    if isinstance(value, str) and "\n" in value.strip("\n") and not value[0].isspace():
        yield f"{lead} {'|' if value.endswith(chr(10)) else '|-'}", node
        yield from (((indent + line).rstrip(), None) for line in value.rstrip("\n").split("\n"))
    else:
        yield f"{lead} {_spell(value)}", node


def _masked(text: str, key: Hashable) -> str:
    masked = mask(text)
    if key == "connection_string":
        masked = re.sub(rf"({_SECRET_NAME}\w{{0,20}}=)(?!\$\{{)[^;&\s]+", rf"\1{MASK}", masked)
    # A credential's length is a clue too.
    return text if masked == text else re.sub(r"\*{3,}", MASK, masked)


def _is_literal(value: object) -> bool:
    if isinstance(value, str):
        return bool(value) and not re.fullmatch(rf"(?:(?:Bearer|Basic|Token) )?{VARIABLE}", value)
    return not isinstance(value, bool | list | dict | None)


def _spell(value: object) -> str:
    value = value.text if isinstance(value, Unknown) else value
    if not isinstance(value, str):
        return json.dumps(value) if isinstance(value, bool | list | dict | None) else str(value)
    is_plain = value.isprintable() and re.match(r"[\w$./]", value) and not re.search(r": | #|[: ]$", value)
    return value if is_plain and SYNTAX[RUNTIME].resolver()(value) == value else json.dumps(value, ensure_ascii=False)
