"""What a `Reference` to Python leads to, and what could be written in its place."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable

from deflint.api import File, Referent, python_place
from deflint_rules.common.python.names import bound_by, module_names
from deflint_rules.common.python.symbols import Python, Symbol, module_below

_BINDERS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)
_LABELS = {"function": "function", "class": "class", "data": "variable", "instance": "variable"}


def referents_of(symbol: Symbol, written: str = "") -> list[Referent]:
    """The statement that binds a symbol. Failing that, the one that binds the `written` name, or just its module."""
    if symbol.kind == "absent" or not symbol.files:
        return []
    for file, name in ((symbol.files[-1], symbol.name), (symbol.files[0], written)):
        if outer := module_names(file).bindings.get(name):
            inner = (part for part in ast.walk(outer) if isinstance(part, _BINDERS) and name in bound_by(part))
            return [Referent(python_place(file, next(inner, outer)), _LABELS.get(symbol.kind, ""))]
    return [Referent(symbol.files[-1])]


def names_in(module: File, python: Python, unfit: Collection[str], prefix: str = "") -> dict[str, str]:
    """The module's public names, less what it takes from installed packages and the symbols of an `unfit` kind."""
    public = (name for name in module_names(module).bindings if name.isidentifier() and not name.startswith("_"))
    kinds = {name: python.lookup(module, name).kind for name in public}
    return {prefix + name: _LABELS.get(kind, "") for name, kind in kinds.items() if kind not in (*unfit, "external")}


def modules_from(roots: Iterable[File], written: str) -> dict[str, str]:
    """The modules and packages that could end a dotted path."""
    package, dot, _ = written.rpartition(".")
    found = filter(None, (module_below(root, package) for root in roots))
    folders = (each.parent if each.name == "__init__.py" else each for each in found)
    children = (child for folder in folders for child in folder.children() if not child.is_ignored)
    stems = (child.name.removesuffix(".py") for child in children if child.suffix == ".py" or _has_python(child))
    return {package + dot + stem: "module" for stem in stems if stem.isidentifier() and not stem.startswith("__")}


def _has_python(folder: File) -> bool:
    return any(child.suffix == ".py" for child in folder.children())
