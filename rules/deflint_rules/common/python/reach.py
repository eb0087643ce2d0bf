"""The calls that code may lead to: in it, and in the project's definitions that it uses, however indirectly."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from deflint.api import File
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.calls import Call, call_at
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.functions import undecorated
from deflint_rules.common.python.meanings import Value, possible
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.resolve import LIKELY, Symbol
from deflint_rules.common.python.scopes import FunctionDef, Module, dotted, module_of, start_of, walk

_Code = tuple[Module, ast.AST]
_DEFINITIONS = (FunctionDef, ast.Lambda, ast.ClassDef)


def calls_behind(starts: Iterable[PythonNode | File]) -> list[Call]:
    """Those behind some values or whole modules, each in any run of its function."""
    code: list[_Code] = []
    for start in starts:
        if isinstance(start, File):
            code.append((module_of(start), module_of(start).tree))
        elif start.exists:
            code += _making(start.meaning)
            code += [] if start.kind == "function" else [(start.entry.module, start.entry.at)]
    reached = reachable(code, lambda each: _contents(each)[1])
    return list(dict.fromkeys(call for each in reached for call in _contents(each)[0]))


def _contents(code: _Code) -> tuple[list[Call], list[_Code]]:
    """The calls in a piece of code, and the other pieces that it uses."""
    module, top = code
    if (_contents, top) not in module.kept:
        nodes = walk(top)
        inside = set(nodes)
        calls = sorted((each for each in nodes if isinstance(each, ast.Call)), key=start_of)
        names = (each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load))
        used = [each for name in names for each in _used(module, name, inside) if each[1] not in inside]
        module.kept[_contents, top] = [call_at(each, frame_at(module, each)) for each in calls], [*dict.fromkeys(used)]
    found: tuple[list[Call], list[_Code]] = module.kept[_contents, top]
    return found


def _used(module: Module, name: ast.Name, inside: set[ast.AST]) -> Iterator[_Code]:
    bindings = module.bindings_of(name.id, name)
    is_local = len(bindings) == 1 and bindings[0] in inside and not isinstance(bindings[0], ast.alias)
    if is_local and name.id not in ("self", "cls") and "*" not in module.top.bindings:
        return
    for symbol in LIKELY.meanings(module, name.id, name):
        if symbol.kind == "module" or name.id in ("self", "cls"):
            at: ast.AST = name
            while isinstance(module.parents[at], ast.Attribute):
                value = frame_at(module, name).value(at := module.parents[at])
                if value.kind != "module":
                    yield from _making(value)
                    break
        elif isinstance(symbol.binding, ast.arg):
            # A function that is reached as a whole gets its arguments from code that is reached too.
            yield from () if symbol.binding in inside else _making(frame_at(module, name).value(name))
        elif symbol.binding and symbol.kind != "external" and symbol.binding not in inside:
            yield from _defining(symbol, symbol.binding)


def _defining(symbol: Symbol, binding: ast.AST) -> Iterator[_Code]:
    """The definition or the assigned value, and the statements that call a method of the variable."""
    module = module_of(symbol.files[-1])
    holder = binding if isinstance(binding, _DEFINITIONS) else module.holder(binding)
    given = holder if holder is binding else getattr(holder, "value", getattr(holder, "iter", None))
    if given:
        yield module, given
    if symbol.kind == "instance":
        yield from ((module, each) for each in _method_statements(module, symbol.name, binding))


def _method_statements(module: Module, name: str, binding: ast.AST) -> list[ast.AST]:
    if (_method_statements, binding) not in module.kept:
        scope, found = module.scope_of(binding), list[ast.expr]()
        for read in module.reads.get(name, ()):
            call = module.parents[module.parents[read]]
            is_statement = isinstance(module.parents.get(call), ast.Expr) and module.scope_of(read) is scope
            if is_statement and isinstance(call, ast.Call) and dotted(call.func).startswith(f"{name}."):
                found.append(call)
        module.kept[_method_statements, binding] = [ast.Tuple(found)]  # One piece, or each would list all the others.
    pieces: list[ast.AST] = module.kept[_method_statements, binding]
    return pieces


def _making(value: Value) -> Iterator[_Code]:
    """The definitions, calls and containers that a value may come from."""
    for each in map(undecorated, possible(value)):
        if isinstance(each.at, (*_DEFINITIONS, ast.Call, ast.List, ast.Dict, ast.Tuple)):
            yield each.frame.module, each.at
