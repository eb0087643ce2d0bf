"""What one config describes: its language, its local dependencies and its references to code."""

from __future__ import annotations

import re
from functools import cached_property

from deflint.api import File, Node
from deflint_rules.common.requirements import Release, release_of
from deflint_rules.langgraph.analysis.references import CodeName, is_js
from deflint_rules.langgraph.analysis.slots import filled_slots, graph_paths
from deflint_rules.langgraph.data import CLI, FILE_NAME, JSON, SERVER, vendor


def application_in(file: File) -> Application:
    return file.derive(Application)


def is_installable(folder: File) -> bool:
    return folder.join("pyproject.toml").is_file or folder.join("setup.py").is_file


class Application:
    def __init__(self, file: File) -> None:
        self.file = file
        self.root = root = file.read(JSON).root
        self._graph_paths = paths = [(node.text or "").partition(":")[0] for node in graph_paths(root)]
        self.has_js = any(map(is_js, paths))
        self.has_python = any(path.endswith(".py") for path in paths)
        if not (self.has_js or self.has_python):  # Modules or mistakes, which leave the versions to decide.
            self.has_js = "node_version" in root and "python_version" not in root and not self._has_module(paths)
            self.has_python = not self.has_js

    def _has_module(self, paths: list[str]) -> bool:
        return "dependencies" in self.root and any(path and "/" not in path for path in paths)

    @cached_property
    def folder(self) -> File:
        """Where paths start: the config's folder, or one above from which `langgraph dev --config` is evidently run."""
        own, *above = self.file.ancestors() or [self.file.parent]
        paths = [path for path in self._graph_paths if "/" in path]
        if self.has_js or not paths or not all(own.join(path).is_absent for path in paths):
            return own
        holders = (folder for folder in above if any(folder.join(path).is_file for path in paths))
        return next(filter(self._is_named_from, holders), own)

    def _is_named_from(self, folder: File) -> bool:
        path = re.escape(self.file.project_path.removeprefix(f"{folder.project_path}/"))
        scripts = (file.text for file in folder.children() if file.is_file and not file.is_ignored)
        return self.file.name != FILE_NAME or any(re.search(rf"--config\W+{path}", text) for text in scripts)

    @property
    def makes_python_image(self) -> bool:
        """`langgraph build` starts from the config's folder, so a config that is written for another is not for it."""
        return self.has_python and self.folder is self.file.parent

    @cached_property
    def cli(self) -> Release:
        return release_of(self.file, CLI, vendor.CLI_RELEASE)

    @cached_property
    def server(self) -> Release:
        return release_of(self.file, SERVER, vendor.SERVER_RELEASE)

    @cached_property
    def local_dependencies(self) -> list[tuple[Node, File]]:
        items = self.root["dependencies"].items()
        return [(item, self.folder.join(item.text)) for item in items if item.text and item.text.startswith(".")]

    @cached_property
    def uv_root(self) -> File | None:
        source = self.root["source"]
        return self.folder.join(source["root"].text or ".") if source["kind"].text == "uv" else None

    @cached_property
    def references(self) -> list[CodeName]:
        """Modules are sought in this folder, in each dependency, and under `src` where installing puts that first."""
        named = (self.folder.join(item.text) for item in self.root["dependencies"].items() if item.text)
        folders = [self.folder, *(folder for folder in (*named, self.uv_root) if folder and folder.is_folder)]
        roots = list(dict.fromkeys([*folders, *(folder.join("src") for folder in folders if is_installable(folder))]))
        slots = filled_slots(self.root)
        return [CodeName(node, slot, roots, in_js_project=not self.has_python) for node, slot in slots]

    def references_of(self, graph: Node) -> list[CodeName]:
        return [each for each in self.references if each.node.path[:2] == graph.path]

    @cached_property
    def consulted(self) -> set[File]:
        """The code that is read for its references."""
        return {file.real for reference in self.references for file in reference.consulted}
