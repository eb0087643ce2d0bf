"""Tell by its keys whether a JSON or YAML file is a definition. The format has no marker key."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable

from deflint.api import Document, File, near_miss, suggest
from deflint_rules.objectstack.data.eras import Era
from deflint_rules.objectstack.recognition import KINDS, is_in_project, named_kind
from deflint_rules.objectstack.shapes import schema_for

CORE_KEYS = {
    "agent": ("name", "label", "role", "instructions"),
    "skill": ("name", "label", "tools"),
    "tool": ("name", "label", "description", "parameters"),
}
# Keys that other products' definitions are not known to have.
_MARKS = ("surface", "structuredOutput", "protection", "triggerConditions", "triggerPhrases", "_lock", "_packageId")


def data_kind(document: Document) -> str | None:
    file, keys = document.file, written_keys(document)
    if kind := named_kind(file):
        return kind if _fits_its_name(file, kind, keys) else None
    if "label" in keys and (kind := folder_kind(file)) and kind != "agent":
        return kind if file.parent.derive(is_in_project) and _is_nearly(kind, keys) else None
    return "agent" if _is_unnamed_agent(document, keys) else None


def folder_kind(file: File) -> str | None:
    """The kind in a path such as `skill/lookup.yaml`, or `agent.json`."""
    names = (file.name.partition(".")[0], file.parent.name.removesuffix("s"))
    return next((name for name in names if name in KINDS), None)


def written_keys(document: Document) -> Collection[Hashable]:
    if isinstance(document.data, dict):
        return document.data
    if not document.failed:
        return ()
    return (
        _outer_keys(document.text)
        if document.text.lstrip().startswith(("{", "[", "/", "```json"))
        else document.file.top_keys
    )


def _outer_keys(text: str) -> set[Hashable]:
    """The keys of the outermost object of JSON that does not parse."""
    keys: set[Hashable] = set()
    depth = 0
    for token in re.finditer(r"""(?:"((?:[^"\\\n]|\\.)*+)"?|'(\w+)'|(\w++))(\s*:)?|[\[\]{}]""", text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[4] and depth == 1:
            keys.add(token[1] or token[2] or token[3])
    return keys


def _missing(kind: str, keys: Collection[Hashable]) -> list[str]:
    return [key for key in CORE_KEYS[kind] if key not in keys]


def _strangers(kind: str, keys: Collection[Hashable]) -> list[Hashable]:
    shape = schema_for(kind, Era.BASELINE).definition
    return [key for key in keys if key not in shape["properties"] and key not in shape["x-removed"]]


def _is_nearly(kind: str, keys: Collection[Hashable]) -> bool:
    return len(_missing(kind, keys)) <= 1 and 2 * len(_strangers(kind, keys)) <= len(keys)


def _is_misspelt(kind: str, key: str, keys: Collection[Hashable]) -> bool:
    return any(near_miss(other, [key]) for other in _strangers(kind, keys))


def _fits_its_name(file: File, kind: str, keys: Collection[Hashable]) -> bool:
    missing = _missing(kind, keys)
    if not missing or (kind == "agent" and len(missing) == 1):
        return True
    if file.parent.derive(is_in_project):
        return not keys or (len(missing) < len(CORE_KEYS[kind]) and "apiVersion" not in keys)
    if len(missing) > 1:
        return False
    is_marked = (("label" in keys or "objectName" in keys) and not _strangers(kind, keys)) or any(
        mark in keys for mark in _MARKS
    )
    return is_marked or _is_misspelt(kind, missing[0], keys)


def _is_unnamed_agent(document: Document, keys: Collection[Hashable]) -> bool:
    """A table of translations can hold the same words, but among many others."""
    file, missing = document.file, _missing("agent", keys)
    is_in_place = folder_kind(file) == "agent"
    if missing in ([], ["name"]):
        return is_in_place or _is_nearly("agent", keys)
    if not _is_nearly("agent", keys):
        return False
    if _is_misspelt("agent", missing[0], keys) or any(mark in keys for mark in _MARKS):
        return True
    if not is_in_place:
        return False
    aliases = schema_for("agent", Era.BASELINE).definition["x-aliases"]
    is_all_ours = all(suggest(key, missing, aliases) for key in _strangers("agent", keys))
    return file.parent.derive(is_in_project) or ("label" in keys and is_all_ours)
