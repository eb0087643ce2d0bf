"""Find root keys that were written below a table header, which makes them keys of that table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import Node, near_miss
from deflint_rules.caxton.analysis.moving import containers, follows_blank_line, is_below_header
from deflint_rules.caxton.shapes import REQUIRED, ROOT_VALUES, SETTINGS_TABLES

_UNMISTAKABLE = ("system_prompt", "user_prompt_template", "documentation", "capabilities")
"""The other root keys, such as `name` and `tags`, can be honest members of a free-form table."""


class MisplacedKey(NamedTuple):
    node: Node
    is_certain: bool


def find_misplaced_keys(root: Node) -> dict[str, MisplacedKey]:
    """For each key that the root lacks, the entry that was most likely meant for it."""
    found: dict[str, list[MisplacedKey]] = {}
    for entry in _namesakes(root):
        if slip := _judge(entry, root):
            found.setdefault(str(entry.key), []).append(slip)
    slips = {}
    for key, candidates in found.items():
        certain = [slip for slip in candidates if slip.is_certain]
        is_misspelt = any(near_miss(entry.key, [key]) for entry in root.entries() if not entry.is_mapping)
        # A key that several tables have, such as each tool's `description`, is theirs.
        if not is_misspelt and (certain or len(candidates) == 1):
            slips[key] = MisplacedKey((certain or candidates)[-1].node, len(certain) == 1)
    return slips


def _namesakes(root: Node) -> Iterator[Node]:
    for table in containers(root):
        keys = table.value if isinstance(table.value, dict) else ()
        yield from (table[key] for key in keys if key in ROOT_VALUES and key not in root and not table[key].is_mapping)


def _judge(entry: Node, root: Node) -> MisplacedKey | None:
    key, table = str(entry.key), entry.parent
    if not is_below_header(entry):  # In braces or after a dot, it was put there on purpose.
        return MisplacedKey(entry, is_certain=False) if key in _UNMISTAKABLE and key in REQUIRED else None
    if key in _UNMISTAKABLE or (len(table.path) == 1 and table.key in SETTINGS_TABLES):
        return MisplacedKey(entry, is_certain=True)
    if entry.is_list != (ROOT_VALUES[key]["type"] == "array") or _is_template_variable(entry, root):
        return None
    tail = _root_keys_at_end(table)
    position = next((index for index, other in enumerate(tail) if other.key == key), None)
    if position is None:
        return None
    has_own_keys = len(tail) < len(table.entries())
    if has_own_keys and any(map(follows_blank_line, tail[: position + 1])):
        return MisplacedKey(entry, is_certain=True)
    return None if isinstance(table.key, int) else MisplacedKey(entry, is_certain=False)


def _root_keys_at_end(table: Node) -> list[Node]:
    """Slipped keys come after a table's own."""
    tail: list[Node] = []
    for entry in reversed(table.entries()):
        if entry.key in ROOT_VALUES:
            tail.insert(0, entry)
        elif is_below_header(entry):
            break
    return tail


def _is_template_variable(entry: Node, root: Node) -> bool:
    use = rf"(?:\{{\{{|<<) *+(?:#\w++ )?{entry.key}\b"
    return entry.path[:-1] == ("parameters",) and re.search(use, root.document.text) is not None
