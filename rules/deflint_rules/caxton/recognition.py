"""Tell an agent from other products' TOML. The format has no marker key and no fixed folder."""

from __future__ import annotations

import re
from collections.abc import Hashable

from deflint.api import TOML, File, Node

_FOREIGN = ("package", "project", "developer_instructions", "module", "prompts")
_OWN_TABLES = ("parameters", "tool_config", "conversation", "performance", "memory")
_ASSIGNED = re.compile(r"(?<![^\r\n])[ \t]*+[\"']?(capabilities|system_prompt)[\"']?[ \t]*+=")
_FOREIGN_LINE = re.compile(
    r"^(?:\[(?:package|project|prompts|tool)[.\]]|(?:module|developer_instructions)[ \t]*+=)", re.MULTILINE
)


def is_agent(file: File) -> bool:
    document = file.read(TOML)
    if document.failed:
        return len(set(_ASSIGNED.findall(file.text))) == 2 and not _FOREIGN_LINE.search(file.text)
    root = document.root
    if any(key in root for key in _FOREIGN):
        return False
    keys = {entry.key for entry in root.entries() if not entry.is_mapping}
    if keys >= {"capabilities", "tools", "name"} or keys >= {"name", "version", "tools", "system_prompt"}:
        return True
    if "capabilities" in keys:
        return "system_prompt" in _keys_below(root)
    # A header written too early takes several required keys with it.
    slipped = {key for table in _OWN_TABLES for key in _keys_below(root[table])}
    return "name" in keys and keys | slipped >= {"version", "capabilities", "tools", "system_prompt"}


def _keys_below(table: Node) -> set[Hashable]:
    return {node.key for node in table.walk()}
