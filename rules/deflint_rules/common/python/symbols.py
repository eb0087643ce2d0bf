"""Find what a dotted path names in the repository's Python, following imports and running nothing."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from deflint.api import File
from deflint_rules.common.python.names import assigned_value, bound_by, is_data, module_names

_MOST_HOPS = 20
_HARMLESS_DECORATORS = ("dataclass", "final")


class Symbol(NamedTuple):
    kind: Literal["function", "class", "data", "instance", "module", "absent", "external", "unknown"]
    name: str
    """Its name in the last of `files`. For an external one, its dotted path."""
    files: tuple[File, ...]
    """The modules that were read on the way."""
    definition: ast.AST | None = None

    @property
    def arguments(self) -> ast.arguments | None:
        return getattr(self.definition, "args", None) if self.kind == "function" else None


def module_below(root: File, dotted: str) -> File | None:
    """A module's source, or its folder if it is a package without `__init__.py`."""
    if not dotted:
        return source if (source := root.join("__init__.py")).is_file else root
    stem = dotted.replace(".", "/")
    sources = (file for file in (root.join(f"{stem}/__init__.py"), root.join(f"{stem}.py")) if file.is_file)
    return next(sources, folder if (folder := root.join(stem)).is_folder else None)


class Python:
    def __init__(
        self, roots: Callable[[File], Sequence[File]], *, installed: tuple[str, ...] = (), is_hopeful: bool = False
    ) -> None:
        """`roots` gives the folders from which a file's absolute imports start.

        Modules that start with one of `installed` are never the project's. With `is_hopeful`, a definition
        that can be seen is taken to hold, even if it is conditional or the module may rebind its names.
        """
        self._roots = roots
        self._installed = installed
        self._is_hopeful = is_hopeful

    def module(self, dotted: str, importer: File) -> File | None:
        """The module that a file imports by this path, which may start with dots."""
        path = dotted.lstrip(".")
        level = len(dotted) - len(path)
        roots = importer.ancestors()[level - 1 : level] if level else self._roots(importer)
        found = [] if dotted.startswith(self._installed) else filter(None, (module_below(root, path) for root in roots))
        return min(found, key=lambda module: module.is_folder, default=None)

    def lookup(self, module: File, name: str, via: tuple[File, ...] = ()) -> Symbol:
        """What a top-level name of a module stands for."""
        files = (*via, module)
        package = module if module.is_folder else module.parent if module.name == "__init__.py" else None
        names = None if module.is_folder else module_names(module)
        if names is None or names.lacks(name):
            return Symbol("module" if package and module_below(package, name) else "absent", name, files)
        statement = names.bindings.get(name)
        if statement and self._is_hopeful:  # Look inside `try` and `if`.
            inner = (part for part in ast.walk(statement) if isinstance(part, ast.ImportFrom | ast.ClassDef))
            statement = next((part for part in inner if name in bound_by(part)), statement)
        if statement is None or not (names.is_complete or self._is_hopeful) or len(files) > _MOST_HOPS:
            return Symbol("unknown", name, files)
        if isinstance(statement, ast.ImportFrom):
            return self._imported(statement, name, files)
        symbol = defined_by(statement, name, files)
        return symbol if names.is_complete or symbol.kind != "data" else Symbol("unknown", name, files)

    def _imported(self, statement: ast.ImportFrom, name: str, files: tuple[File, ...]) -> Symbol:
        original = next(alias.name for alias in statement.names if (alias.asname or alias.name) == name)
        path = statement.module or ""
        module = self.module("." * statement.level + path, files[-1])
        if module is None:
            return Symbol("unknown" if statement.level else "external", f"{path}.{original}", files)
        if module is files[-1]:
            return Symbol("module" if module_below(module.parent, original) else "unknown", original, files)
        # A bare folder loses to an installed package of the same name.
        if module.is_folder and not statement.level:
            return Symbol("unknown", original, files)
        return self.lookup(module, original, files)

    def evaluate(self, expression: ast.expr | None, within: Symbol) -> Symbol:
        """What a name or attribute stands for in the module that defines `within`."""
        if isinstance(expression, ast.Name):
            return self.lookup(within.files[-1], expression.id, within.files[:-1])
        if isinstance(expression, ast.Attribute) and isinstance(expression.value, ast.Name | ast.Attribute):
            head, *rest = attribute_path(expression)
            owner = self.lookup(within.files[-1], head, within.files[:-1])
            if owner.kind == "external":
                return owner._replace(name=".".join([owner.name, *rest]))
        return Symbol("unknown", "", within.files)

    def lineage(self, symbol: Symbol) -> tuple[list[ast.ClassDef], str | None]:
        """A class and its local ancestors, then the dotted path of the one that they start from.

        That path is `object` for a class without a base, and None where it cannot be told.
        """
        classes: list[ast.ClassDef] = []
        while symbol.kind == "class" and isinstance(symbol.definition, ast.ClassDef) and len(classes) < _MOST_HOPS:
            classes.append(symbol.definition)
            bases = symbol.definition.bases
            if len(bases) != 1:
                return classes, None if bases else "object"
            symbol = self.evaluate(bases[0], symbol)
        return classes, symbol.name if symbol.kind == "external" else None


def attribute_path(expression: ast.expr) -> list[str]:
    """The words of `a.b.c`. The first is empty if the expression does not start with a name."""
    parts = []
    while isinstance(expression, ast.Attribute):
        parts.append(expression.attr)
        expression = expression.value
    return [expression.id if isinstance(expression, ast.Name) else "", *reversed(parts)]


def defined_by(statement: ast.stmt, name: str, files: tuple[File, ...]) -> Symbol:
    """What a statement other than `from ... import` makes of a name."""
    if isinstance(statement, ast.Import):
        alias = next(alias for alias in statement.names if (alias.asname or alias.name.partition(".")[0]) == name)
        return Symbol("external", alias.name if alias.asname else name, files)
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        is_plain = all(isinstance(d, ast.Name) and d.id in _HARMLESS_DECORATORS for d in statement.decorator_list)
        kind: Literal["class", "function"] = "class" if isinstance(statement, ast.ClassDef) else "function"
        return Symbol(kind if is_plain else "unknown", name, files, statement)
    value = assigned_value(statement)
    if is_data(value) or isinstance(value, ast.Call):
        return Symbol("data" if is_data(value) else "instance", name, files, value)
    return Symbol("unknown", name, files)


def takes_one_argument(arguments: ast.arguments) -> bool:
    """Whether a function can be called with just one positional argument."""
    positional = len(arguments.posonlyargs) + len(arguments.args)
    has_room = positional > 0 or arguments.vararg is not None
    return has_room and positional - len(arguments.defaults) <= 1 and None not in arguments.kw_defaults
