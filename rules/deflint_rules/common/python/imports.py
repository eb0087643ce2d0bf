"""From a dotted path to a module's file, and from a file back to those that import it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from deflint.api import File, Project
from deflint_rules.common.graphs import reachable

_IMPORT = re.compile(r"\n[ \t]*+(?:from[ \t]++([\w.]++)[ \t]*+)?import\b[ \t]*+(\([^)]*+|(?:[^\n\\#]|\\\r?\n)*+)")
_TESTS = re.compile(r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test|conftest)\.py$)")
_MAX_SEARCHES = 3
"""After so many searches for one module's name, it is quicker to list the imports of every file."""


def module_below(root: File, dotted: str) -> File | None:
    """A module's source, or its folder if it is a package without `__init__.py`."""
    known = root.derive(_looked_for)
    return known[dotted] if dotted in known else known.setdefault(dotted, _module_below(root, dotted))


def _looked_for(root: File) -> dict[str, File | None]:
    return {}


def _module_below(root: File, dotted: str) -> File | None:
    if not dotted:
        return source if (source := root.join("__init__.py")).is_file else root
    first, dot, _ = dotted.partition(".")
    if dot and root.join(first).is_absent:
        return None
    stem = root.join(dotted.replace(".", "/"))
    if stem.is_folder and (source := stem.join("__init__.py")).is_file:
        return source
    return source if (source := stem.parent.join(f"{stem.name}.py")).is_file else stem if stem.is_folder else None


def package_of(module: File) -> File | None:
    """The folder that holds a module's submodules, if it can have any."""
    return module if module.is_folder else module.parent if module.name == "__init__.py" else None


def likely_roots(file: File) -> Sequence[File]:
    """Where a file's absolute imports may start, when nothing says how it is run. Packages are the least likely."""
    return file.parent.derive(_roots_in)


def _roots_in(folder: File) -> list[File]:
    folders = sorted([folder, *folder.ancestors()], key=lambda each: each.join("__init__.py").is_file)
    return [*dict.fromkeys(root for each in folders for root in (each, each.join("src")) if root.is_folder)]


def modules_named(dotted: str, importer: File, roots: Iterable[File]) -> list[File]:
    """The project's modules that an import of this path, which may start with dots, could read. The likeliest first."""
    path = dotted.lstrip(".")
    if level := len(dotted) - len(path):
        roots = importer.ancestors()[level - 1 : level]
    found = [module for root in roots if (module := module_below(root, path))]
    return sorted(found, key=lambda module: module.is_folder)


def is_test(file: File) -> bool:
    return "test" in file.path and _TESTS.search(file.project_path) is not None


def written_imports(file: File) -> list[str]:
    """The dotted paths that a file's text seems to import. That picks the files to parse, and is no verdict."""
    return imports_written_in(file.text)


def imports_written_in(code: str) -> list[str]:
    found = []
    for source, listed in _IMPORT.findall("\n" + code):
        names = re.findall(r"(?:^|[(,])[\s\\]*([\w.]+)", re.sub("#.*", "", listed))
        package = source if source.endswith(".") else f"{source}."
        found += [source, *(package + name for name in names)] if source else names
    return found


def importers_of(module: File) -> Sequence[File]:
    """The project's files that may import a module, which need not exist."""
    stem = module.parent if module.name == "__init__.py" else module.parent.join(module.name.removesuffix(".py"))
    return [file for file in _importers(module.project).of(stem) if file is not module]


def with_importers(file: File) -> list[File]:
    """A file, and if it is Python, those that may import it however indirectly. For a dialect's `dependents`."""
    return list(reachable([file], importers_of)) if file.suffix == ".py" else [file]


class _Importers:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._searched: list[set[str]] = []
        self._paths: dict[str, dict[tuple[File, str], None]] = {}
        """By a word in an import: each file with that import's path up to the word."""
        self._found: dict[str, dict[File, dict[File, None]]] = {}

    def of(self, stem: File) -> Iterable[File]:
        word = stem.name
        if word not in self._found:
            self._search(stem)
            found = self._found[word] = {}
            for file, dotted in self._paths.get(word, ()):
                path = dotted.lstrip(".")
                level = len(dotted) - len(path)
                for root in file.ancestors()[level - 1 : level] if level else likely_roots(file):
                    found.setdefault(root.join(path.replace(".", "/")), {})[file] = None
        return self._found[word].get(stem, ())

    def _search(self, stem: File) -> None:
        if len(self._searched) <= _MAX_SEARCHES and not any(stem.name in words for words in self._searched):
            self._searched.append(words := _with_neighbours(stem))
            is_last = len(self._searched) > _MAX_SEARCHES
            for file in self._project.files_with_suffix(".py", holding=() if is_last else words):
                self._list(file)

    def _list(self, file: File) -> None:
        for dotted in set(written_imports(file)):
            for word in re.finditer(r"\w+", dotted):
                self._paths.setdefault(word[0], {})[file, dotted[: word.end()]] = None


def _with_neighbours(stem: File) -> set[str]:
    """A module's name, and those of the modules beside it that seem to import it. Their importers are wanted next."""
    imported: dict[str, list[str]] = {}
    for file in (file for file in stem.parent.children() if file.suffix == ".py"):
        for word in set(re.findall(r"\w+", " ".join(written_imports(file)))):
            imported.setdefault(word, []).append(stem.parent.name if file.name == "__init__.py" else file.name[:-3])
    return set(reachable([stem.name], lambda word: imported.get(word, ())))


@lru_cache(maxsize=2)  # Not `Project.derive`, which would keep all that was parsed in memory.
def _importers(project: Project) -> _Importers:
    return _Importers(project)
