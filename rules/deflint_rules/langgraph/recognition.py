"""Which files are LangGraph's, and which of them a changed file may break."""

from __future__ import annotations

import re

from deflint.api import File, near_miss
from deflint_rules.common.python.imports import with_importers
from deflint_rules.common.requirements import folder_served_by, may_set_release
from deflint_rules.langgraph.data import CLI, FILE_NAME, JSON, LIBRARY, SERVER, vendor

_VERSIONS = ("python_version", "node_version")
_SCHEMA = r"https?://(www\.)?langgra\.ph/"
_LIBRARIES = r"langgraph|langchain|deepagents"


def is_config(file: File) -> bool:
    document = file.read(JSON)
    root = document.root
    if document.failed:
        keys, has_list = file.top_keys, bool(re.search(r"dependencies\W?\s*:\s*\[", file.text))
        has_schema = bool(re.search(rf"\$schema\W?\s*:\s*\W{_SCHEMA}", file.text))
    else:
        keys, has_list = frozenset(str(entry.key) for entry in root.entries()), root["dependencies"].is_list
        addresses = (entry for entry in root.entries() if re.match(_SCHEMA, entry.text or ""))
        has_schema = any(_is_like(str(entry.key), "$schema") for entry in addresses)
    if has_schema or file.name != FILE_NAME:
        return has_schema
    has_only_ours = keys <= {*vendor.KEYS} if keys else not file.text.strip("{} \t\r\n")
    return has_list or has_only_ours or any(key in _VERSIONS or _is_like(key, "graphs") for key in keys)


def _is_like(key: str, known: str) -> bool:
    return key == known or near_miss(key, [known]) is not None


def configs_that_depend_on(file: File) -> list[File]:
    """Those above the file are always looked for. The tree is listed only if the file may well concern one."""
    if any(may_set_release(file, package) for package in (CLI, SERVER, LIBRARY)):
        return [config for config in _all_configs(file) if folder_served_by(file) in config.ancestors()]
    files = with_importers(file)
    found = [config for each in files for config in configs_above(each)]
    if any(re.search(_LIBRARIES, each.text) for each in files):
        found += _all_configs(file)
    if not found:
        return []
    from deflint_rules.langgraph.analysis.application import application_in

    real = {each.real for each in files}
    return [config for config in dict.fromkeys(found) if not real.isdisjoint(application_in(config).consulted)]


def configs_above(file: File) -> list[File]:
    return [config for folder in file.ancestors() for config in folder.derive(_configs_in)]


def configs_near(file: File) -> list[File]:
    """The configs that may name a file: those above it, and those elsewhere with a path that leads upwards."""
    return [*dict.fromkeys([*configs_above(file), *file.project.file(file.project.root).derive(_configs_that_look_up)])]


def _configs_that_look_up(root: File) -> list[File]:
    return [config for config in root.derive(_configs_below) if '"..' in config.text]


def _configs_in(folder: File) -> list[File]:
    files = (file for file in folder.children() if file.suffix == ".json")
    return _ours([file for file in files if _is_likely(file) or "langgra.ph" in file.text])


def _all_configs(beside: File) -> list[File]:
    return beside.project.file(beside.project.root).derive(_configs_below)


def _configs_below(root: File) -> list[File]:
    """By their names, so that no other file is read."""
    return _ours([file for file in root.project.files_with_suffix(".json") if _is_likely(file)])


def _is_likely(file: File) -> bool:
    return "langgraph" in file.name or file.project.assigned_dialect(file) == "langgraph"


def _ours(files: list[File]) -> list[File]:
    return [file for file in files if (dialect := file.project.dialect_of(file)) and dialect.name == "langgraph"]
