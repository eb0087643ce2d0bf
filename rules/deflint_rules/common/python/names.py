"""The names that a Python module defines, read without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import File, python_module

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class ModuleNames(NamedTuple):
    bindings: dict[str, ast.stmt]
    """The last statement that binds each top-level name."""
    is_complete: bool
    """False if the module may have names that cannot be seen, or if it does not parse."""
    is_dynamic: bool = True
    """Whether that is for more than a star import or `__getattr__`: code that can write to its namespace."""

    def lacks(self, name: str) -> bool:
        return self.is_complete and name not in self.bindings

    def is_literal(self, name: str) -> bool:
        """Whether the name is bound to plain data, which cannot be called."""
        return self.is_complete and is_data(assigned_value(self.bindings.get(name)))


def assigned_value(statement: ast.AST | None) -> ast.expr | None:
    """What an assignment gives to plain names, without unpacking it."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return None
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return statement.value if all(isinstance(target, ast.Name) for target in targets) else None


def is_data(value: ast.expr | None) -> bool:
    is_built = isinstance(value, ast.Dict | ast.List | ast.Set | ast.JoinedStr)
    return is_built or (isinstance(value, ast.Constant) and value.value is not None)


def module_names(file: File) -> ModuleNames:
    return file.derive(_read_names)


def _read_names(file: File) -> ModuleNames:
    tree = python_module(file)
    if tree is None:
        return ModuleNames({}, is_complete=False)
    bindings = {name: statement for statement in tree.body for name in bound_by(statement)}
    is_dynamic = False
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    while pending:
        node, in_function = pending.pop()
        if isinstance(node, ast.Global):
            bindings |= dict.fromkeys(node.names, node)
        is_dynamic = is_dynamic or _reaches_namespace(node, in_function)
        pending += ((child, in_function or isinstance(node, _FUNCTIONS)) for child in ast.iter_child_nodes(node))
    return ModuleNames(bindings, not (is_dynamic or "*" in bindings or "__getattr__" in bindings), is_dynamic)


def _reaches_namespace(node: ast.AST, in_function: bool) -> bool:
    """Through `sys.modules`, a module can add to itself or put another in its place."""
    if isinstance(node, ast.Attribute):
        return node.attr == "modules" and getattr(node.value, "id", "") == "sys"
    if not isinstance(node, ast.Name):
        return False
    return node.id == "globals" or (node.id in ("vars", "locals", "exec", "setattr") and not in_function)


def bound_by(statement: ast.AST) -> Iterator[str]:
    """The names that code binds in its own scope."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, _SCOPES):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                yield node.name
            pending += ast.iter_child_nodes(node)
