"""Write a merged agent as YAML for a person to read, with its credentials masked."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from deflint.api import Node, Unknown, masked_key, masked_value
from deflint_rules.holodeck.data.editions import RUNTIME, SYNTAX

Row = tuple[str, Node | None]
"""A line, and the node whose origin goes beside it."""

_LONGEST_FLOW_LIST = 50


def rows(container: Node, indent: str = "") -> Iterator[Row]:
    value = container.value
    assert isinstance(value, dict | list)
    for key in value if isinstance(value, dict) else range(len(value)):
        child = container[key]
        if any(isinstance(part, Unknown) and not part.text for part in (key, child.value)):
            continue  # It only stands for what cannot be seen.
        lead = f"{indent}{_spell(masked_key(child))}:" if isinstance(value, dict) else f"{indent}-"
        yield from _entry(lead, child, indent + "  ")


def _entry(lead: str, node: Node, indent: str) -> Iterator[Row]:
    if not (isinstance(node.value, dict | list) and node.value):
        yield from _scalar(lead, node, indent)
        return
    inner = list(rows(node, indent))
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


def _scalar(lead: str, node: Node, indent: str) -> Iterator[Row]:
    value = masked_value(node)
    if isinstance(value, str) and "\n" in value.strip("\n") and not value[0].isspace():
        yield f"{lead} {'|' if value.endswith(chr(10)) else '|-'}", node
        yield from (((indent + line).rstrip(), None) for line in value.rstrip("\n").split("\n"))
    else:
        yield f"{lead} {_spell(value)}", node


def _spell(value: object) -> str:
    if not isinstance(value, str):
        return json.dumps(value) if isinstance(value, bool | list | dict | None) else str(value)
    is_plain = value.isprintable() and re.match(r"[\w$./]", value) and not re.search(r": | #|[: ]$", value)
    return value if is_plain and SYNTAX[RUNTIME].resolver()(value) == value else json.dumps(value, ensure_ascii=False)
