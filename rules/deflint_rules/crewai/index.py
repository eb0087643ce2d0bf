"""What the project's Python files say, gathered once: who loads a file, who starts a crew, which keys are read."""

from __future__ import annotations

import ast
import re
from functools import cached_property

from deflint.api import File, Project
from deflint_rules.crewai.code.classes import CrewClass, classes_in
from deflint_rules.crewai.code.inputs import Kickoff, kickoffs_in
from deflint_rules.crewai.code.modules import last_name, module_of


class Index:
    def __init__(self, project: Project) -> None:
        named = [file for file in project.named if file.suffix == ".py"]
        self._sources = sorted({file.real for file in (*project.files_with_suffix(".py"), *named)}, key=_path)
        self.classes = [crew for file in self._sources if "CrewBase" in file.text for crew in classes_in(file)]
        self.loaders: dict[File, list[tuple[CrewClass, str]]] = {}
        """For each YAML file, the classes that load it and the kind that they take it for."""
        for crew in self.classes:
            for kind, path in crew.paths.items():
                if path.file and path.is_string:
                    self.loaders.setdefault(path.file.real, []).append((crew, kind))

    def kinds_of(self, file: File) -> list[str]:
        """What classes take a YAML file for. One file can serve as both."""
        return list(dict.fromkeys(kind for _, kind in self.loaders.get(file.real, ())))

    @cached_property
    def subclassed(self) -> set[ast.ClassDef]:
        """Such a class may never be instantiated itself, and its subclasses can add members and change paths."""
        names = {crew.name for crew in self.classes}
        found = set()
        for file in self._sources:
            bases = " ".join(re.findall(r"class[ \t]+\w++[ \t]*\(([^()]*+)", file.text))
            if not names.isdisjoint(re.findall(r"\w+", bases)) and (module := module_of(file)):
                parents = (module.find_class(base, node) for node in module.classes for base in node.bases)
                found |= {parent[1] for parent in parents if parent}
        return found

    @cached_property
    def instantiators(self) -> dict[ast.ClassDef, list[File]]:
        names = {crew.name for crew in self.classes}
        found: dict[ast.ClassDef, list[File]] = {}
        for file in self._sources:
            if not names.isdisjoint(re.findall(r"\b(\w++)\(", file.text)) and (module := module_of(file)):
                calls = (node.func for node in module.scope.nodes if isinstance(node, ast.Call))
                for target in filter(None, (module.find_class(name) for name in calls if last_name(name) in names)):
                    found.setdefault(target[1], []).append(file)
        return found

    @cached_property
    def kickoffs(self) -> dict[ast.ClassDef, list[Kickoff]]:
        found: dict[ast.ClassDef, list[Kickoff]] = {}
        for file in self._sources:
            if "kickoff" in file.text and (module := module_of(file)):
                for kickoff in kickoffs_in(module):
                    found.setdefault(kickoff.crew, []).append(kickoff)
        return found

    @cached_property
    def dependents(self) -> dict[File, list[File]]:
        """For each Python file, the files of the crews that it is a base of, or that it starts."""
        found: dict[File, list[File]] = {}
        for crew in self.classes:
            starters = [kickoff.place.document.file for kickoff in self.kickoffs.get(crew.node, ())]
            for file in (*crew.files, *starters):
                found.setdefault(file, []).append(crew.module.file)
        return found

    @cached_property
    def quoted_words(self) -> set[str]:
        """Every word that is a whole string somewhere in the project's Python, and so may be a key that it reads."""
        return {word for file in self._sources for word in re.findall(r"[\"']([\w-]++)(?=[\"'])", file.text)}


def _path(file: File) -> str:
    return file.path


def index_of(file: File) -> Index:
    return file.project.derive(Index)
