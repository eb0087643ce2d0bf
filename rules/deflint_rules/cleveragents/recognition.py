"""Tell validations and tools from other YAML. A name and a description are never enough: countless files have both."""

from __future__ import annotations

import re

from deflint.api import File, Node, Yaml, near_miss
from deflint_rules.cleveragents.data import MODES, NAME_PATTERN, SOURCES

SYNTAX = Yaml("1.1")
WRAPPERS = ("tool", "validation")

_ENTRY_KEYS = frozenset(("name", "description", *WRAPPERS))
_PLAINLY_FOREIGN = frozenset(("apiVersion", "jobs", "runs"))
_FOREIGN = _PLAINLY_FOREIGN | {
    *("body", "$schema", "properties", "type", "tools", "includes", "inline_tools", "anonymous_tools", "mcp_servers"),
    *("actors", "agents", "skill", "resource_type", "sandbox_strategy"),
}
_CHOICES = {"source": SOURCES, "mode": MODES}
_STRONG = ("wraps", "resource_slots", "mcp_tool_name", "agent_skill_path", "argument_mapping")
_WEAK = ("code", "transform", "mcp_server", "capability")
_WORTH_PARSING = frozenset((*_CHOICES, *_STRONG, *_WEAK, *WRAPPERS))
# Between a key and its value, the colon or the space may be the very mistake.
_GAP = r"""["']?(?:[^\S\n]|[:=])++["']?"""
_NAME_LINE = rf"""name{_GAP}(?:[\w-]+:)?{NAME_PATTERN}["']?[ \t]*(?:[#\r\n]|\Z)"""
_SIGN_LINE = rf"(?:source{_GAP}(?:{'|'.join(SOURCES)})|mode{_GAP}(?:{'|'.join(MODES)})|{'|'.join(_STRONG)})\b"


def is_definition(file: File) -> bool:
    return is_worth_parsing(file) and _is_by_content(file)


def is_worth_parsing(file: File) -> bool:
    keys = file.top_keys
    if not keys.isdisjoint(_PLAINLY_FOREIGN):
        return False
    if keys.isdisjoint(_ENTRY_KEYS):
        return len(keys - {"cleveragents"}) == 1 and any(near_miss(key, WRAPPERS) for key in keys)
    if not keys.isdisjoint(_WORTH_PARSING) or "validations" in file.path:
        return True
    return "/" in file.text and _has_line(file, _NAME_LINE)


def _is_by_content(file: File) -> bool:
    keys, document = file.top_keys, file.read(SYNTAX)
    if document.failed:
        margin = " *" if "name" not in keys and not keys.isdisjoint(WRAPPERS) else ""
        return keys.isdisjoint(_FOREIGN) and all(_has_line(file, line, margin) for line in (_NAME_LINE, _SIGN_LINE))
    body = body_of(document.root)
    return body.is_mapping and not any(key in body for key in _FOREIGN) and _has_signs(body)


def _has_line(file: File, pattern: str, margin: str = "") -> bool:
    return re.search(rf"""\n{margin}["']?{pattern}""", "\n" + file.text) is not None


def body_of(root: Node) -> Node:
    """The mapping with the definition's keys. Beside flat keys, `validation` is a block and not a wrapper."""
    if "name" not in root:
        for key in WRAPPERS:
            if root[key].is_mapping and ("name" in root[key] or ("description" not in root and "source" not in root)):
                return root[key]
        others = [entry for entry in root.entries() if entry.key != "cleveragents"]
        if len(others) == 1 and "name" in others[0] and near_miss(others[0].key, WRAPPERS):
            return others[0]
    return root


def wrapper_of(body: Node) -> object:
    """The key around a body, as it was meant to be spelt."""
    slip = near_miss(body.key, WRAPPERS)
    return slip.word if slip else body.key


def kind_of_folder(file: File) -> str | None:
    """`tools` or `validations`, whichever folder is nearer around the file."""
    folders = [file.parent.name, *reversed(file.project_path.split("/")[:-1])]
    return next((name for name in folders if name in ("tools", "validations")), None)


def _has_signs(body: Node) -> bool:
    strong = sum(key in body for key in _STRONG) + sum(body[key].text in legal for key, legal in _CHOICES.items())
    is_in_place = body.file.parent.name == "validations" or "validations" in body.file.project_path.split("/")
    if _has_namespaced_name(body):
        has_header = bool(body.path) and "cleveragents" in body.document.root
        return bool(strong) or is_in_place or has_header or ("description" in body and _has_faint_sign(body))
    if not strong or ("name" not in body and "description" not in body):
        return False
    is_nearly_named = "/" in (body["name"].text or "") and "description" in body and body["source"].text in SOURCES
    has_our_slot = any("resource_type" in slot and "access" in slot for slot in body["resource_slots"].items())
    is_wrapping = "wraps" in body and "mode" in body
    return (
        is_in_place or is_nearly_named or has_our_slot or is_wrapping or strong + sum(key in body for key in _WEAK) > 1
    )


def _has_namespaced_name(body: Node) -> bool:
    names = [body["name"]] if "name" in body else [entry for entry in body.entries() if near_miss(entry.key, ["name"])]
    return any(re.fullmatch(rf"(?:[\w-]+:)?{NAME_PATTERN}", name.text or "") for name in names)


def _has_faint_sign(body: Node) -> bool:
    """What is left of a definition whose one strong sign is misspelt, missing or of the wrong type."""
    if re.search(r"\bdef \w+\(|\breturn [{\w]", f"{body['code'].text} {body['transform'].text}"):
        return True
    if "mcp_server" in body or any(flag in body["capability"] for flag in ("read_only", "writes", "checkpointable")):
        return True
    if any(near_miss(entry.key, _STRONG) for entry in body.entries()):
        return True
    for key, legal in _CHOICES.items():
        if near_miss(body[key].text, legal) or any(item.text in legal for item in body[key].items()):
            return True
        if any(entry.text in legal and near_miss(entry.key, [key]) for entry in body.entries()):
            return True
    return False
