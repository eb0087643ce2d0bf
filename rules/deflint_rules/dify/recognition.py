"""Tell Dify apps from other YAML, by two of three marks: the kind, the mode and the body. One is no evidence."""

from __future__ import annotations

import re

from deflint.api import File, Node, Yaml
from deflint_rules.dify.data import MODES

SYNTAX = Yaml("1.1")

_OTHER_KINDS = ("rag_pipeline", "graph", "snippet")
_OWN_MODES = ("advanced-chat", "agent-chat", "chatflow")
_BODIES = ("model_config", "agent_packages")
_WRAPPER = r"""\s*+\{?\s*+["']?data["']?\s*+:\s*+["'|]"""
_IS = r"""["']?[ \t]*:\s*["']?"""
_OWN_KEYS = r"(?:icon_background|use_icon_as_answer_icon|value_selector)[\"']?[ \t]*:"


def is_app(file: File) -> bool:
    if re.match(_WRAPPER, file.text) and "mode:" in file.text and is_wrapped(file.read(SYNTAX).root):
        return True
    if not _has_marks_in_text(file):
        return False
    document = file.read(SYNTAX)
    if document.failed:
        written = re.search(rf"(?m)^[\"']?kind{_IS}([\w-]+)", file.text)
        kind, keys = written and written[1], file.top_keys
        return "apiVersion" not in keys and kind not in _OTHER_KINDS and (kind == "app" or "app" in keys)
    root = document.root
    return "apiVersion" not in root and root["kind"].text not in _OTHER_KINDS and _has_marks(root)


def is_wrapped(root: Node) -> bool:
    """Whether this is the export API's reply, `{"data": "<the YAML>"}`, saved whole."""
    text = root["data"].text
    if not text or len(root.entries()) > 1:
        return False
    marks = (r"^app:", rf"\bmode{_IS}(?:{'|'.join(MODES)})\b", rf"^(?:workflow|{'|'.join(_BODIES)}):")
    return all(re.search(mark, text, re.MULTILINE) for mark in marks)


def _has_marks_in_text(file: File) -> bool:
    """A search of the bare text, which passes every file that `_has_marks` does."""
    text, keys = file.text, file.top_keys
    has_kind = re.search(rf"kind{_IS}app\b", text) or re.search(_OWN_KEYS, text)
    mode = re.search(rf"mode{_IS}({'|'.join((*_OWN_MODES, *MODES))})\b", text)
    if mode and mode[1] in _OWN_MODES and ("workflow" in keys or "model_config" in keys):
        return True
    has_body = not keys.isdisjoint(_BODIES) or ("workflow" in keys and "graph" in text and "nodes" in text)
    return bool(has_kind) + bool(mode) + has_body >= 2


def _has_marks(root: Node) -> bool:
    mode = root["app"]["mode"].text
    if mode in _OWN_MODES and ("workflow" in root or "model_config" in root):
        return True
    has_body = any(key in root for key in _BODIES) or "nodes" in root["workflow"]["graph"]
    return (root["kind"].text == "app" or _has_own_keys(root)) + (mode in MODES) + has_body >= 2


def _has_own_keys(root: Node) -> bool:
    """Whether a key of Dify's own stands in for the optional `kind`, so that such a file may have one mistake too."""
    if "app" in root:
        return re.search(_OWN_KEYS, root.file.text) is not None
    return any(entry["mode"].text in MODES and "icon_background" in entry for entry in root.entries())
