"""What the project's Python says: which classes load a file, and which keys are read.

A file is parsed only when a question needs it, so that checking one crew
of many stays quick.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from deflint.api import File, Project
from deflint_rules.crewai.analysis.code.classes import CrewClass, crew_classes_in
from deflint_rules.crewai.data import KINDS

_MAX_SEARCHES = 4
"""For more words than this, it is quicker to list all that are quoted."""
_CREW_WITHOUT_BASE = r"@(?:\w++\.)*+CrewBase\b(\s++class\s++\w++\s*+(?:\(\s*+\)\s*+)?:)?"
_PATH_ATTRIBUTE = (
    r"(?m)(?:agents|tasks)_config\b(?:[ \t]*+:[^=\n]*+)?[ \t]*+=(?:[ \t]*+[\"']([\w./ -]++)[\"'][ \t\r]*+(?:#|$))?"
)


class Index:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._quoted: dict[str, bool] = {}
        self._may_load: dict[File, dict[File, None]] = {}
        self.heirs: dict[File, list[File]] = {}
        """For each Python file, the files of the crews that have a base class in it."""
        for file in (file for file in self._sources({"CrewBase"}) if "CrewBase" in file.text):
            targets = _paths_by_text(file)
            if targets is None:
                targets = [path.file for crew in crew_classes_in(file) for path in crew.paths.values() if path.file]
                for base in (base for crew in crew_classes_in(file) for base in crew.files[1:]):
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
            for crew in crew_classes_in(source)
            for kind, path in crew.paths.items()
            if path.file and path.is_string and path.file.real is file.real
        ]

    def kinds_of(self, file: File) -> list[str]:
        """What classes take a YAML file for. One file can serve as both."""
        return list(dict.fromkeys(kind for _, kind in self.loaders(file)))

    def quotes(self, word: object) -> bool:
        """Whether a word is a whole string somewhere in the project's Python, and so may be a key that it reads."""
        if not isinstance(word, str):
            return False
        if word not in self._quoted and len(self._quoted) < _MAX_SEARCHES:
            self._quoted[word] = word in _quoted_in(self._sources({f'"{word}', f"'{word}"}))
        return self._quoted[word] if word in self._quoted else word in self._all_quoted

    def may_read(self, key: object) -> bool:
        """As `quotes`, or as an attribute or a field, which is how a loader with classes of its own has it."""
        pattern = rf"(?m)\.{re.escape(str(key))}\b(?!\()|^[ \t]++{re.escape(str(key))}:"
        return self.quotes(key) or any(re.search(pattern, file.text) for file in self._sources({str(key)}))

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
