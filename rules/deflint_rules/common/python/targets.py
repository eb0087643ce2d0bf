"""What `file.py:name` or `module:name` gives a loader that imports the module and then takes the name from it."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from deflint.api import File, Place, python_module, python_place
from deflint_rules.common.python.names import assigned_value, bound_by, module_names
from deflint_rules.common.python.symbols import Python, Symbol, defined_by, module_below

_MOST_STEPS = 100
_FALSE_ON_IMPORT = ("__name__ == '__main__'", "'__main__' == __name__", "TYPE_CHECKING", "typing.TYPE_CHECKING")


class Target(NamedTuple):
    symbol: Symbol
    """Where imports and aliases lead. If it is absent, the last of its `files` lacks its `name`."""
    statement: ast.stmt | None = None
    """The statement that binds it, in that last file."""
    consulted: tuple[File, ...] = ()
    """Every file on which the answer depends, for `because`."""

    @property
    def place(self) -> Place | None:
        return python_place(self.symbol.files[-1], self.statement) if self.statement else None


class Finder:
    def __init__(self, roots: Sequence[File], installed: Collection[str] = ()) -> None:
        """Absolute imports start from `roots`, except those of the top-level packages in `installed`."""
        self._python = Python(lambda _: roots)
        self._installed = installed

    def find(self, module: File, name: str, *, by_getattr: bool = True) -> Target:
        """Without `by_getattr`, the loader reads the module's `__dict__`, so that a `__getattr__` supplies nothing."""
        seen: dict[tuple[File, str], None] = {}
        found = self._find((module,), name, seen, by_getattr)
        return found._replace(consulted=tuple(dict.fromkeys(file for file, _ in seen)))

    def names(self, module: File) -> list[str]:
        """The names that the module is seen to have once it is imported, those from star imports included."""
        modules, names = [module], [*module.derive(_on_import)]
        for importer in modules:  # The list grows as it is walked.
            for source in (self._source(star, importer) for star in _stars(importer)):
                if source and source not in modules:
                    modules.append(source)
                    names += (name for name in source.derive(_on_import) if _is_offered(source, name))
        return [name for name in dict.fromkeys(names) if name != "*"]

    def _find(self, files: tuple[File, ...], name: str, seen: dict[tuple[File, str], None], by_getattr: bool) -> Target:
        module, unknown = files[-1], Symbol("unknown", name, files)
        is_new, seen[module, name] = (module, name) not in seen, None
        if not is_new or len(seen) > _MOST_STEPS:
            return Target(unknown)
        names, bound = module_names(module), module.derive(_on_import)
        statement = bound.get(name)
        if names.is_dynamic or isinstance(names.bindings.get(name), ast.Global):
            return Target(unknown, statement)
        for star in reversed(_stars(module)):
            if statement and statement.lineno > star.lineno:
                break
            source = self._source(star, module)
            if source is None:
                return Target(unknown, statement)
            if _is_offered(source, name):
                found = self._find((*files, source), name, seen, by_getattr=True)
                if found.symbol.kind != "absent":
                    return found if _is_unconditional(star, module) else found._replace(symbol=_blurred(found))
            seen[source, "*"] = None
        if statement:
            return self._follow(statement, files, name, seen)
        return Target(unknown if by_getattr and "__getattr__" in bound else unknown._replace(kind="absent"))

    def _follow(
        self, statement: ast.stmt, files: tuple[File, ...], name: str, seen: dict[tuple[File, str], None]
    ) -> Target:
        module, value = files[-1], assigned_value(statement)
        if isinstance(value, ast.Constant):
            return Target(Symbol("data", name, files, value), statement)
        if isinstance(value, ast.Name):
            earlier = module.derive(_on_import).get(value.id)
            if earlier and earlier.lineno < statement.lineno:
                return self._find(files, value.id, seen, by_getattr=False)
        if not isinstance(statement, ast.ImportFrom):
            return Target(defined_by(statement, name, files), statement)
        original = next(alias.name for alias in statement.names if (alias.asname or alias.name) == name)
        source = self._source(statement, module)
        if source is None:
            return Target(Symbol("external", f"{statement.module or ''}.{original}", files), statement)
        found = self._find((*files, source), original, seen, by_getattr=True)
        if found.symbol.kind == "absent" and source.name == "__init__.py" and module_below(source.parent, original):
            return Target(Symbol("module", name, files), statement)
        return found if found.statement or found.symbol.kind == "absent" else Target(_blurred(found, files), statement)

    def _source(self, statement: ast.ImportFrom, importer: File) -> File | None:
        """The project's file that an import reads, where that is certain."""
        path = statement.module or ""
        if not statement.level and (path.partition(".")[0] in self._installed or "sys.path" in importer.text):
            return None
        found = self._python.module("." * statement.level + path, importer)
        return found if found and found.is_file else None


def _blurred(found: Target, files: tuple[File, ...] = ()) -> Symbol:
    return Symbol("unknown", found.symbol.name, files or found.symbol.files)


def _statements(module: File) -> Iterator[ast.stmt]:
    """The top-level statements that run when the module is imported."""
    tree = python_module(module)
    for statement in tree.body if tree else ():
        if isinstance(statement, ast.If) and _is_false_on_import(statement.test):
            yield from statement.orelse
        elif not (isinstance(statement, ast.AnnAssign) and statement.value is None):
            yield statement


def _is_false_on_import(test: ast.expr) -> bool:
    is_short = sum(1 for _ in ast.walk(test)) < 8
    return is_short and ast.unparse(test) in _FALSE_ON_IMPORT


def _on_import(module: File) -> dict[str, ast.stmt]:
    bound: dict[str, ast.stmt] = {}
    for statement in _statements(module):
        for target in statement.targets if isinstance(statement, ast.Delete) else ():
            bound.pop(getattr(target, "id", ""), None)
        bound |= dict.fromkeys(bound_by(statement), statement)
    return bound


def _stars(module: File) -> list[ast.ImportFrom]:
    return module.derive(_read_stars) if "*" in module.derive(_on_import) else []


def _read_stars(module: File) -> list[ast.ImportFrom]:
    parts = (part for statement in _statements(module) for part in ast.walk(statement))
    return [part for part in parts if isinstance(part, ast.ImportFrom) and part.names[0].name == "*"]


def _is_unconditional(statement: ast.stmt, module: File) -> bool:
    return statement in _statements(module)


def _is_offered(module: File, name: str) -> bool:
    """Whether a star import may take this name from the module."""
    if "__all__" not in module.text:
        return not name.startswith("_")
    listed = assigned_value(module.derive(_on_import).get("__all__"))
    if module.text.count("__all__") > 1 or not isinstance(listed, ast.List | ast.Tuple):
        return True
    return any(not isinstance(item, ast.Constant) or item.value == name for item in listed.elts)
