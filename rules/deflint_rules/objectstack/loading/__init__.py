"""From a file to its definitions."""

from __future__ import annotations

from deflint.api import Document, File
from deflint_rules.objectstack.analysis.fingerprints import CORE_KEYS, data_kind, folder_kind, written_keys
from deflint_rules.objectstack.analysis.normalising import YAML
from deflint_rules.objectstack.analysis.versions import JSON
from deflint_rules.objectstack.definitions import Metadata, class_for
from deflint_rules.objectstack.recognition import TYPESCRIPT_SUFFIXES, named_kind

# JavaScript is never searched for, but the settings can assign it.
_SOURCE_SUFFIXES = (*TYPESCRIPT_SUFFIXES, ".js", ".mjs", ".cjs")


def holds_definitions(file: File) -> bool:
    if file.suffix in _SOURCE_SUFFIXES:
        from deflint_rules.objectstack.loading.typescript import recognised_in

        return bool(file.derive(recognised_in))
    is_worth_parsing = named_kind(file) or "label" in file.top_keys or {"role", "instructions"} <= file.top_keys
    return bool(is_worth_parsing and data_kind(_read(file)))


def load(file: File) -> list[Metadata]:
    return file.derive(_definitions)


def _definitions(file: File) -> list[Metadata]:
    if file.suffix in _SOURCE_SUFFIXES:
        from deflint_rules.objectstack.loading.typescript import assigned_in, recognised_in

        return file.derive(recognised_in) or assigned_in(file)
    document = _read(file)
    kind = data_kind(document) or named_kind(file) or folder_kind(file) or _likeliest_kind(document)
    return [class_for(kind)(document, kind)]


def _read(file: File) -> Document:
    return file.read(JSON if file.suffix == ".json" else YAML)


def _likeliest_kind(document: Document) -> str:
    keys = written_keys(document)
    return min(CORE_KEYS, key=lambda kind: sum(key not in keys for key in CORE_KEYS[kind]))
