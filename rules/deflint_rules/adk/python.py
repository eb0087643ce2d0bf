"""Find what a dotted path names in the repository's Python, following imports and running nothing."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deflint.api import File
from deflint_rules.adk.vocabulary import AGENT_CLASSES, CLASS_SPELLINGS
from deflint_rules.common.python_names import find_module, module_names

_MOST_HOPS = 20
_HARMLESS_DECORATORS = ("dataclass", "final")


class Symbol(NamedTuple):
    kind: Literal["function", "class", "data", "instance", "module", "absent", "external", "unknown"]
    name: str
    """Its name in the last of `files`. For an external one, its dotted path."""
    files: tuple[File, ...]
    """The modules that were read on the way."""
    definition: ast.AST | None = None


def module_below(root: File, dotted: str) -> File | None:
    """A module's source, or its folder if it is a package without `__init__.py`."""
    if not dotted:
        return source if (source := root.join("__init__.py")).is_file else root
    folder = root.join(dotted.replace(".", "/"))
    return find_module(root, dotted) or (folder if folder.is_folder else None)


class Python:
    def __init__(self, roots: Sequence[File]) -> None:
        """`roots` are the folders from which absolute imports start."""
        self._roots = roots

    def lookup(self, module: File, name: str, via: tuple[File, ...] = ()) -> Symbol:
        files = (*via, module)
        package = module if module.is_folder else module.parent if module.name == "__init__.py" else None
        names = None if module.is_folder else module_names(module)
        if names is None or names.lacks(name):
            return Symbol("module" if package and module_below(package, name) else "absent", name, files)
        statement = names.bindings.get(name)
        if statement is None or not names.is_complete or len(files) > _MOST_HOPS:
            return Symbol("unknown", name, files)
        if isinstance(statement, ast.ImportFrom):
            return self._imported(statement, name, files)
        if isinstance(statement, ast.Import):
            alias = next(alias for alias in statement.names if (alias.asname or alias.name.partition(".")[0]) == name)
            return Symbol("external", alias.name if alias.asname else name, files)
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            is_plain = all(isinstance(d, ast.Name) and d.id in _HARMLESS_DECORATORS for d in statement.decorator_list)
            kind: Literal["class", "function"] = "class" if isinstance(statement, ast.ClassDef) else "function"
            return Symbol(kind if is_plain else "unknown", name, files, statement)
        return _assigned(statement, name, files, is_literal=names.is_literal(name))

    def _imported(self, statement: ast.ImportFrom, name: str, files: tuple[File, ...]) -> Symbol:
        original = next(alias.name for alias in statement.names if (alias.asname or alias.name) == name)
        path = statement.module or ""
        roots = files[-1].ancestors()[statement.level - 1 : statement.level] if statement.level else self._roots
        module = next(filter(None, (module_below(root, path) for root in roots)), None)
        if module is None or (not statement.level and path.startswith("google")):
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
            head, *rest = _attribute_path(expression)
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

    def config_class(self, symbol: Symbol) -> str | None:
        """The built-in class whose keys a custom agent class takes, unless it declares its own."""
        classes, origin = self.lineage(symbol)
        built_in = CLASS_SPELLINGS.get(origin or "") if "." in (origin or "") else None
        parts = (part for definition in classes for part in ast.walk(definition))
        is_custom = any(
            getattr(part, "id", getattr(part, "name", "")) in ("config_type", "from_config") for part in parts
        )
        is_patched = any(".config_type" in file.text for file in symbol.files)
        return built_in if built_in in AGENT_CLASSES and not is_custom and not is_patched else None

    def is_model_class(self, symbol: Symbol) -> bool:
        return symbol.kind == "class" and self.lineage(symbol)[1] == "pydantic.BaseModel"


def _attribute_path(expression: ast.expr) -> list[str]:
    parts = []
    while isinstance(expression, ast.Attribute):
        parts.append(expression.attr)
        expression = expression.value
    return [expression.id if isinstance(expression, ast.Name) else "", *reversed(parts)]


def _assigned(statement: ast.stmt, name: str, files: tuple[File, ...], *, is_literal: bool) -> Symbol:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        if all(isinstance(target, ast.Name) for target in targets):
            if is_literal:
                return Symbol("data", name, files, statement.value)
            if isinstance(statement.value, ast.Call):
                return Symbol("instance", name, files, statement.value)
    return Symbol("unknown", name, files)


def given_name(symbol: Symbol) -> str | None:
    """The `name="..."` with which an instance is made."""
    for keyword in symbol.definition.keywords if isinstance(symbol.definition, ast.Call) else ():
        if keyword.arg == "name" and isinstance(keyword.value, ast.Constant) and isinstance(keyword.value.value, str):
            return keyword.value.value
    return None


def parameters(symbol: Symbol) -> list[ast.arg]:
    function = symbol.definition
    if symbol.kind != "function" or not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return []
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def takes_one_argument(symbol: Symbol) -> bool:
    """False only for a function that certainly cannot be called with one positional argument."""
    function = symbol.definition
    if symbol.kind != "function" or not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return True
    spec = function.args
    positional = len(spec.posonlyargs) + len(spec.args)
    return bool(positional or spec.vararg) and positional - len(spec.defaults) <= 1 and None not in spec.kw_defaults
