"""What a `Reference` to Python leads to, and what could be written in its place."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from deflint.api import File, Referent
from deflint_rules.common.python.imports import module_below, package_of
from deflint_rules.common.python.resolve import Resolver, Symbol

_LABELS = {"function": "function", "class": "class", "data": "variable", "instance": "variable"}


def referents_of(symbol: Symbol) -> list[Referent]:
    """The statement that binds a symbol, else just its module."""
    if symbol.kind == "absent" or not symbol.files:
        return []
    return [Referent(symbol.place, _LABELS.get(symbol.kind, "")) if symbol.place else Referent(symbol.files[-1])]


def names_in(module: File, resolver: Resolver, unfit: Collection[str], prefix: str = "") -> dict[str, str]:
    """The module's public names, less what it takes from installed packages and the symbols of an `unfit` kind."""
    public = (name for name in resolver.names(module) if not name.startswith("_"))
    kinds = {name: resolver.exported(module, name).kind for name in public}
    return {prefix + name: _LABELS.get(kind, "") for name, kind in kinds.items() if kind not in (*unfit, "external")}


def modules_from(roots: Iterable[File], written: str) -> dict[str, str]:
    """The modules and packages that could end a dotted path."""
    package, dot, _ = written.rpartition(".")
    folders = (package_of(each) for root in roots if (each := module_below(root, package)))
    children = (child for folder in folders if folder for child in folder.children() if not child.is_ignored)
    stems = (child.name.removesuffix(".py") for child in children if child.suffix == ".py" or _has_python(child))
    return {package + dot + stem: "module" for stem in stems if stem.isidentifier() and not stem.startswith("__")}


def _has_python(folder: File) -> bool:
    return any(child.suffix == ".py" for child in folder.children())
