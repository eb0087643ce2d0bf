"""What the project's Python says: who loads a file, who uses a crew class, which keys are read.

A file is parsed only when a question needs it, so that checking one crew
of many stays quick.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from functools import cached_property

from deflint.api import File, Project
from deflint_rules.crewai.analysis.code.classes import CrewClass, classes_in
from deflint_rules.crewai.analysis.code.inputs import Kickoff, kickoffs_in
from deflint_rules.crewai.analysis.code.modules import Module, last_name, module_of
from deflint_rules.crewai.analysis.code.starts import MAY_START, Shortcut, shortcuts_in
from deflint_rules.crewai.data import KINDS

_MAX_SEARCHES = 4
"""For more words than this, it is quicker to list all that are quoted."""
_CREW_WITHOUT_BASE = r"@(?:\w++\.)*+CrewBase\b(\s++class\s++\w++\s*+(?:\(\s*+\)\s*+)?:)?"
_PATH_ATTRIBUTE = (
    r"(?m)(?:agents|tasks)_config\b(?:[ \t]*+:[^=\n]*+)?[ \t]*+=(?:[ \t]*+[\"']([\w./ -]++)[\"'][ \t\r]*+(?:#|$))?"
)


class Users:
    """What the files that mention one class name do with the classes of that name."""

    def __init__(self, name: str, files: list[File]) -> None:
        self._name = name
        self._files = files

    def _modules(self, pattern: str) -> list[Module]:
        return [module for file in self._files if re.search(pattern, file.text) and (module := module_of(file))]

    @cached_property
    def subclassed(self) -> set[ast.ClassDef]:
        """Such a class may never be instantiated itself, and its subclasses can add members and change paths."""
        modules = self._modules(rf"class\s++\w++\s*+\([^()]*{self._name}|{self._name}\s++as\b")
        bases = (module.find_class(base, node) for module in modules for node in module.classes for base in node.bases)
        return {base[1] for base in bases if base}

    @cached_property
    def instantiators(self) -> dict[ast.ClassDef, list[File]]:
        found: dict[ast.ClassDef, list[File]] = {}
        for module in self._modules(rf"{self._name}\("):
            called = (node.func for node in module.scope.nodes if isinstance(node, ast.Call))
            for target in filter(None, (module.find_class(name) for name in called if last_name(name) == self._name)):
                found.setdefault(target[1], []).append(module.file)
        return found

    @cached_property
    def kickoffs(self) -> dict[ast.ClassDef, list[Kickoff]]:
        found: dict[ast.ClassDef, list[Kickoff]] = {}
        for module in self._modules("kickoff"):
            for kickoff in module.file.derive(kickoffs_in):
                found.setdefault(kickoff.crew, []).append(kickoff)
        return found

    @cached_property
    def shortcuts(self) -> dict[ast.ClassDef, list[Shortcut]]:
        found: dict[ast.ClassDef, list[Shortcut]] = {}
        for module in self._modules(MAY_START):
            for shortcut in module.file.derive(shortcuts_in):
                found.setdefault(shortcut.crew, []).append(shortcut)
        return found


class Index:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.crew_files = [file for file in self._sources({"CrewBase"}) if "CrewBase" in file.text]
        self._quoted: dict[str, bool] = {}
        self._may_load: dict[File, dict[File, None]] = {}
        self.heirs: dict[File, list[File]] = {}
        """For each Python file, the files of the crews that have a base class in it."""
        for file in self.crew_files:
            targets = _paths_by_text(file)
            if targets is None:
                targets = [path.file for crew in classes_in(file) for path in crew.paths.values() if path.file]
                for base in (base for crew in classes_in(file) for base in crew.files[1:]):
                    self.heirs.setdefault(base, []).append(file)
            for target in targets:
                self._may_load.setdefault(target.real, {})[file] = None

    def _sources(self, words: Collection[str] = ()) -> list[File]:
        """The project's Python. Files with none of the words may be left out."""
        named = [file for file in self._project.named if file.suffix == ".py"]
        files = self._project.files_with_suffix(".py", holding=words)
        return sorted({file.real for file in (*files, *named)}, key=lambda file: file.path)

    def loaders(self, file: File) -> list[tuple[CrewClass, str]]:
        """The classes that load a YAML file, with the kind that each takes it for."""
        return [
            (crew, kind)
            for source in self._may_load.get(file.real, ())
            for crew in classes_in(source)
            for kind, path in crew.paths.items()
            if path.file and path.is_string and path.file.real is file.real
        ]

    def kinds_of(self, file: File) -> list[str]:
        """What classes take a YAML file for. One file can serve as both."""
        return list(dict.fromkeys(kind for _, kind in self.loaders(file)))

    def users(self, crew: CrewClass) -> Users:
        return self._users.get(crew.name) or Users(crew.name, [crew.module.file])

    @cached_property
    def _users(self) -> dict[str, Users]:
        names = {name for file in self.crew_files for name in re.findall(r"class\s++(\w++)", file.text)}
        mentions: dict[str, list[File]] = {}
        for file in self._sources(names) if names else ():
            for name in names.intersection(re.findall(r"\w++", file.text)):
                mentions.setdefault(name, []).append(file)
        return {name: Users(name, files) for name, files in mentions.items()}

    def quotes(self, word: object) -> bool:
        """Whether a word is a whole string somewhere in the project's Python, and so may be a key that it reads."""
        if not isinstance(word, str):
            return False
        if word not in self._quoted and len(self._quoted) < _MAX_SEARCHES:
            self._quoted[word] = word in _quoted_in(self._sources({f'"{word}', f"'{word}"}))
        return self._quoted[word] if word in self._quoted else word in self._all_quoted

    @cached_property
    def _all_quoted(self) -> set[str]:
        return _quoted_in(self._sources())


def _quoted_in(files: list[File]) -> set[str]:
    return {word for file in files for word in re.findall(r"[\"']([\w-]++)(?=[\"'])", file.text)}


def _paths_by_text(file: File) -> list[File] | None:
    """All the files that its classes may load. None if it takes a parse to tell."""
    plain, paths = re.findall(_CREW_WITHOUT_BASE, file.text), re.findall(_PATH_ATTRIBUTE, file.text)
    if not plain or not all(plain) or not all(paths) or "CrewBase as" in file.text:
        return None
    return [file.parent.join(path) for path in (*paths, *(f"config/{kind}.yaml" for kind in KINDS))]


def index_of(file: File) -> Index:
    return file.project.derive(Index)
