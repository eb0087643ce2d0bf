"""The names that a Python module defines, read without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import File, python_module

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DYNAMIC = ("globals", "vars", "exec", "setattr", "locals", "__getattr__")


class ModuleNames(NamedTuple):
    bindings: dict[str, ast.stmt]
    """The last statement that binds each top-level name."""
    is_complete: bool
    """False if the module may have names that cannot be seen, or if it does not parse."""

    def lacks(self, name: str) -> bool:
        return self.is_complete and name not in self.bindings

    def is_literal(self, name: str) -> bool:
        """Whether the name is bound to plain data, which cannot be called."""
        statement = self.bindings.get(name)
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        is_data = isinstance(value, ast.Dict | ast.List | ast.Set | ast.JoinedStr)
        return self.is_complete and (is_data or (isinstance(value, ast.Constant) and value.value is not None))


def module_names(file: File) -> ModuleNames:
    return file.derive(_read_names)


def _read_names(file: File) -> ModuleNames:
    tree = python_module(file)
    if tree is None:
        return ModuleNames({}, is_complete=False)
    bindings = {name: statement for statement in tree.body for name in bound_by(statement)}
    is_complete = "*" not in bindings and "__getattr__" not in bindings
    for node in ast.walk(tree):
        if isinstance(node, ast.Global):
            bindings |= dict.fromkeys(node.names, node)
        elif (isinstance(node, ast.Name) and node.id in _DYNAMIC) or _is_module_table(node):
            is_complete = False
    return ModuleNames(bindings, is_complete)


def _is_module_table(node: ast.AST) -> bool:
    """Through `sys.modules`, a module can add to itself or put another in its place."""
    return isinstance(node, ast.Attribute) and node.attr == "modules" and getattr(node.value, "id", "") == "sys"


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
