"""Tell an agent from other products' TOML. The format has no marker key and no fixed folder."""

from __future__ import annotations

import re

from deflint.api import TOML, File

_FOREIGN = ("package", "project", "developer_instructions", "module", "prompts")
_OWN_TABLES = ("parameters", "tool_config", "conversation", "performance", "memory")
_TELLING = ("name", "version", "capabilities", "tools", "system_prompt")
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
    keys = {key for key in _TELLING if key in root and not root[key].is_mapping}
    if keys >= {"capabilities", "tools", "name"} or keys >= {"name", "version", "tools", "system_prompt"}:
        return True
    if "capabilities" in keys:
        return "system_prompt" in _telling_keys_in(root.value)
    # A header written too early takes several required keys with it.
    slipped = {key for table in _OWN_TABLES for key in _telling_keys_in(root[table].value)}
    return "name" in keys and keys | slipped == {*_TELLING}


def _telling_keys_in(value: object) -> set[str]:
    found = {key for key in _TELLING if key in value} if isinstance(value, dict) else set()
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return found.union(*(_telling_keys_in(child) for child in children if isinstance(child, dict | list)))
