"""What the definitions of one package can see of each other."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable
from functools import cached_property

from deflint.api import File, Project
from deflint_rules.objectstack.definitions import Metadata, Record, Stack
from deflint_rules.objectstack.recognition import TYPESCRIPT_SUFFIXES, has_config
from deflint_rules.objectstack.versions import package_of

PLATFORM_TOOLS = (
    *("add_field", "aggregate_data", "apply_blueprint", "apply_edit", "create_metadata", "create_object"),
    *("create_package", "create_seed", "delete_field", "describe_metadata", "describe_object", "get_active_package"),
    *("get_authoring_rules", "get_metadata_schema", "get_package", "get_record", "list_metadata", "list_objects"),
    *("list_packages", "load_tools", "modify_field", "open_record", "propose_blueprint", "query_data"),
    *("query_records", "search_knowledge", "set_active_package", "suggest_builder", "test_flow", "todo_write"),
    *("toggle_flow", "update_metadata", "validate_expression", "verify_build", "visualize_data"),
)
LATER_PLATFORM_TOOLS = (
    *("create_record", "create_upload_link", "delete_package", "get_record_history", "list_datasets"),
    *("query_dataset", "read_file", "read_package_doc", "remove_sample_data", "search_package_docs", "update_record"),
)
_NAMING = r"""(?i)name["']?[ \t]*[:=][ \t]*["'`]?([a-z_][a-z0-9_]*)"""


class Package:
    def __init__(self, folder: File) -> None:
        self.folder = folder
        self.has_stack = has_config(folder)
        """Whether it is a whole project, so that its actions and tools are in view."""
        self.records: dict[tuple[str, str], list[Record]] = {}
        """By kind and name."""

    @cached_property
    def tools(self) -> list[str]:
        return [name for kind, name in self.records if kind == "tool"]

    @cached_property
    def _names(self) -> dict[str, list[File]]:
        """Where each word is given as a name. Code can register a tool or an action in any way it likes."""
        found: dict[str, list[File]] = {}
        for file in self.folder.project.derive(_files_by_package).get(self.folder, ()):
            for name in set(re.findall(_NAMING, file.text)):
                found.setdefault(name, []).append(file)
        return found

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self._names)

    def files_naming(self, name: str) -> list[File]:
        return self._names.get(name, [])

    def names_something_from(self, prefix: str) -> bool:
        index = bisect_left(self._sorted_names, prefix)
        return any(name.startswith(prefix) for name in self._sorted_names[index : index + 1])


def package_around(definition: Metadata) -> Package:
    file = definition.file
    return file.project.derive(_packages).get(_key(file)) or Package(file.parent.derive(package_of))


def _key(file: File) -> Hashable:
    return file.parent.derive(package_of), file.project.deployment_of(file)


def _packages(project: Project) -> dict[Hashable, Package]:
    packages: dict[Hashable, Package] = {}
    for definition in project.definitions("objectstack"):
        key = _key(definition.file)
        package = packages.get(key) or packages.setdefault(key, Package(definition.file.parent.derive(package_of)))
        if isinstance(definition, Record) and definition.name:
            package.records.setdefault((definition.kind, definition.name), []).append(definition)
        package.has_stack |= isinstance(definition, Stack) and not definition.is_conditional
    return packages


def _files_by_package(project: Project) -> dict[File, list[File]]:
    found: dict[File, list[File]] = {}
    for file in project.files_with_suffix(*TYPESCRIPT_SUFFIXES, ".js", ".mjs", ".json", ".yaml", ".yml"):
        found.setdefault(file.parent.derive(package_of), []).append(file)
    return found
