"""The values that a Python expression can have, as nodes that lie where each literal is written."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from deflint.api import PYTHON, Document, File, Node, Spot, Unknown, python_module, python_place
from deflint_rules.common.python.symbols import Python, attribute_path

CALLEE = "()"
"""A call is a mapping of its arguments, by keyword or position. Under this key is the name of what it calls."""

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_MOST_STEPS = 5000
_DEEPEST = 40
_MOST_VALUES = 20


class Context(NamedTuple):
    """Where an expression stands."""

    file: File
    function: _Function | None = None
    classes: Sequence[tuple[File, ast.ClassDef]] = ()
    """The class of `self`, then its bases."""
    arguments: Mapping[str, list[Node]] = MappingProxyType({})


class _Binding(NamedTuple):
    value: ast.AST | None
    """None for one that cannot be followed."""
    context: Context


def node_at(file: File, at: ast.expr | ast.stmt, value: object) -> Node:
    place = python_place(file, at)
    document = Document(file.real, PYTHON, lambda: Spot(place.start, place.end, "indirect"))
    document.data = value
    return document.root


def callee_of(call: ast.Call, file: File) -> str:
    """The name of what is called, as it was before any `import ... as`."""
    name = attribute_path(call.func)[-1]
    return file.derive(_original_names).get(name, name) if isinstance(call.func, ast.Name) else name


class Values:
    """Follows variables, attributes of `self`, imports and plain functions. Both sides of a condition count."""

    def __init__(self, python: Python) -> None:
        self._python = python
        self._steps = 0
        self._open: list[ast.AST] = []

    def of(self, expression: ast.expr, context: Context) -> list[Node]:
        """At least one node. What cannot be worked out is unknown."""
        self._steps = self._steps + 1 if self._open else 0
        found: list[Node] = []
        if self._steps < _MOST_STEPS and len(self._open) < _DEEPEST and expression not in self._open:
            self._open.append(expression)
            found = self._evaluate(expression, context)
            self._open.pop()
        return found[:_MOST_VALUES] or [node_at(context.file, expression, Unknown())]

    def named(self, name: str, file: File) -> list[Node]:
        """The values of a name at the top of a module. Empty if they cannot be worked out."""
        return self._bound(self._lookup(name, Context(file)))

    def member(self, name: str, context: Context) -> list[Node]:
        """The values of an attribute of `self`, or those that a method returns. Empty if there is none."""
        return self._bound(self._members(name, context), is_called=True)

    def reached_from(self, file: File) -> Iterator[tuple[ast.AST, Context]]:
        """All of a module, and of the project's other modules the definitions that it uses, however indirectly."""
        tree = python_module(file)
        pending: list[tuple[ast.AST, Context]] = [(tree, Context(file))] if tree else []
        seen: set[Hashable] = set()
        while pending:
            node, context = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            if isinstance(node, _Function):
                context = context._replace(function=node)
            elif isinstance(node, ast.ClassDef):
                context = Context(context.file, classes=[(context.file, node)])
            elif (
                isinstance(node, ast.Name | ast.Attribute)
                and (use := (*context[:2], *attribute_path(node))) not in seen
            ):
                seen.add(use)
                bindings = self._bindings(node, context)
                pending += ((one, at) for one, at in bindings if one and not isinstance(one, ast.Module))
            yield node, context
            pending += ((child, context) for child in reversed([*ast.iter_child_nodes(node)]))

    def _evaluate(self, node: ast.expr, context: Context) -> list[Node]:
        match node:
            case ast.Constant(value=str() | None as value):
                return [node_at(context.file, node, value)]
            case ast.JoinedStr(values=pieces):
                return [self._joined(node, pieces, context)]
            case ast.IfExp():
                return [*self.of(node.body, context), *self.of(node.orelse, context)]
            case ast.BoolOp(op=ast.Or()):
                return self._first_true(node.values, context)
            case ast.BinOp(op=ast.Add()):
                left, right = self.of(node.left, context), self.of(node.right, context)
                if not any(side.is_list for side in (*left, *right)):
                    return [self._joined(node, [node.left, node.right], context)]
                return [self._list(node, [ast.Starred(node.left), ast.Starred(node.right)], context)]
            case ast.List() | ast.Tuple():
                return [self._list(node, node.elts, context)]
            case ast.Dict():
                keys = (key and getattr(key, "value", Unknown()) for key in node.keys)
                return self._mappings(node, [*zip(keys, node.values, strict=True)], context)
            case ast.Subscript():
                return self._picked(node.value, node.slice, context)
            case ast.Call(func=ast.Attribute(attr="get") as method, args=[key, *_]):
                return self._picked(method.value, key, context)
            case ast.Call():
                return self._call(node, context)
        return self._variable(node, context)

    def _variable(self, node: ast.expr, context: Context) -> list[Node]:
        if isinstance(node, ast.Name) and node.id in context.arguments:
            return context.arguments[node.id]
        if isinstance(node, ast.Attribute) and node.attr == "value" and isinstance(node.value, ast.Attribute):
            return [one for one in self.of(node.value, context) if one.text]  # An enum's member.
        values = self._bound(self._bindings(node, context), otherwise=node_at(context.file, node, Unknown()))
        return [self._edited(value, node, context) for value in values]

    def _edited(self, value: Node, variable: ast.expr, context: Context) -> Node:
        """A list or a mapping, with what the function adds to it through this variable."""
        name = attribute_path(variable)
        for statement in _statements(context.function) if value.is_list or value.is_mapping else ():
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "extend"), [more])):
                    if attribute_path(owner) == name and value.is_list:
                        value = value.with_items(
                            [*value.items(), *self._list(more, [ast.Starred(more)], context).items()]
                        )
                case ast.Assign([ast.Subscript(owner, ast.Constant(key))], entry):
                    if attribute_path(owner) == name and value.is_mapping:
                        value = value.overlay({key: self.of(entry, context)[0]})
        return value

    def _picked(self, mapping: ast.expr, key: ast.expr, context: Context) -> list[Node]:
        keys = [one.text for one in self.of(key, context)]
        return [whole[one] for whole in self.of(mapping, context) for one in keys if one in whole]

    def _first_true(self, operands: Sequence[ast.expr], context: Context) -> list[Node]:
        values = self.of(operands[0], context)
        if len(operands) == 1 or all(value.value for value in values):  # What follows an unknown is only a default.
            return values
        return [*(value for value in values if value.value), *self._first_true(operands[1:], context)]

    def _joined(self, at: ast.expr, pieces: Sequence[ast.expr], context: Context) -> Node:
        values = [self.of(piece.value if isinstance(piece, ast.FormattedValue) else piece, context) for piece in pieces]
        texts = [one[0].text if len(one) == 1 else None for one in values]
        text = "".join("${}" if text is None else text for text in texts)
        return node_at(context.file, at, Unknown(text) if None in texts else text)

    def _list(self, at: ast.expr, elements: Sequence[ast.expr], context: Context) -> Node:
        items: list[Node] = []
        for element in elements:
            if isinstance(element, ast.Starred):
                items += (
                    item for one in self.of(element.value, context) for item in (one.items() if one.is_list else [one])
                )
            else:
                items += self.of(element, context)
        return node_at(context.file, at, []).with_items(items)

    def _mappings(self, at: ast.expr, entries: Sequence[tuple[Hashable, ast.expr]], context: Context) -> list[Node]:
        """One mapping, and one more for each further value that an entry can have. The key None spreads."""
        options: dict[Hashable, list[Node]] = {}
        for key, expression in entries:
            values = self.of(expression, context)
            if key is not None:
                options[key] = values
            else:
                spread = values[0].value
                options |= {name: [values[0][name]] for name in (spread if isinstance(spread, dict) else ())}
        first = node_at(context.file, at, {}).overlay({key: values[0] for key, values in options.items()})
        return [first, *(first.overlay({key: other}) for key, values in options.items() for other in values[1:])]

    def _call(self, call: ast.Call, context: Context) -> list[Node]:
        given: list[tuple[Hashable, ast.expr]] = [*enumerate(call.args), *((k.arg, k.value) for k in call.keywords)]
        targets = self._bindings(call.func, context)
        if len(targets) == 1 and isinstance(function := targets[0].value, _Function):
            inner = targets[0].context._replace(function=function)
            return self._returned(inner._replace(arguments=self._arguments(function, inner, dict(given), context)))
        name = callee_of(call, context.file)
        if name == "cast" and len(call.args) == 2:
            return self.of(call.args[1], context)
        if not name[:1].isupper() and name not in ("dict", "init_chat_model"):
            return []
        callee: dict[Hashable, Node] = {} if name == "dict" else {CALLEE: node_at(context.file, call.func, name)}
        return [mapping.overlay(callee) for mapping in self._mappings(call, given, context)]

    def _arguments(
        self, function: _Function, inner: Context, given: Mapping[Hashable, ast.expr], caller: Context
    ) -> dict[str, list[Node]]:
        spec = function.args
        names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        defaults = dict(zip(reversed(names), reversed(spec.defaults), strict=False))
        found = {} if None in given else {name: self.of(one, Context(inner.file)) for name, one in defaults.items()}
        for index, name in enumerate([name for name in names if name not in ("self", "cls")]):
            if expression := given.get(name) or given.get(index):
                found[name] = self.of(expression, caller)
        found |= {one.arg: self.of(given[one.arg], caller) for one in spec.kwonlyargs if one.arg in given}
        return {name: values for name, values in found.items() if not _assignments(function, name)}

    def _returned(self, context: Context) -> list[Node]:
        returns = (one for one in _statements(context.function) if isinstance(one, ast.Return))
        return [value for one in returns if one.value for value in self.of(one.value, context)]

    def _bound(
        self, bindings: Sequence[_Binding], otherwise: Node | None = None, is_called: bool = False
    ) -> list[Node]:
        found: list[Node] = []
        for value, context in bindings:
            if isinstance(value, ast.expr):
                found += self.of(value, context)
            elif isinstance(value, _Function) and (is_called or "property" in ast.dump(ast.List(value.decorator_list))):
                found += self._returned(context._replace(function=value))
            elif otherwise:
                found.append(otherwise)
        return found

    def _bindings(self, node: ast.expr, context: Context) -> list[_Binding]:
        first, *rest = attribute_path(node)
        if first in ("self", "cls") and len(rest) == 1:
            return self._members(rest[0], context)
        found = self._lookup(first, context) if first else []
        for name in rest:
            owner, where = found[0] if len(found) == 1 else (None, context)
            if isinstance(owner, ast.ClassDef):
                found = self._members(name, Context(where.file, classes=[(where.file, owner)]))
            else:
                found = self._lookup(name, where) if isinstance(owner, ast.Module) else []
        return found

    def _members(self, name: str, context: Context) -> list[_Binding]:
        for file, owner in context.classes:
            here = Context(file, classes=context.classes)
            on_instance = [
                _Binding(value, here._replace(function=method))
                for method in owner.body
                if isinstance(method, _Function)
                for value in _assignments(method, f"self.{name}")
            ]
            if found := on_instance or [_Binding(value, here) for value in _assignments(owner, name)]:
                return found
        return []

    def _lookup(self, name: str, context: Context, hops: int = 0) -> list[_Binding]:
        file, function = context.file, context.function
        found = [_Binding(value, context) for value in _assignments(function, name)]
        if function and any(isinstance(one, ast.arg) and one.arg == name for one in ast.walk(function.args)):
            found.append(_Binding(None, context))
        if not function and context.classes:  # In a class's body.
            found = [_Binding(value, context) for value in _assignments(context.classes[0][1], name)]
            found = [binding for binding in found if binding.value not in self._open]
        found = found or [_Binding(value, Context(file)) for value in _assignments(python_module(file), name)]
        return [one for binding in found for one in self._imported(binding, name, hops)]

    def _imported(self, binding: _Binding, name: str, hops: int) -> list[_Binding]:
        statement, file = binding.value, binding.context.file
        if not isinstance(statement, ast.Import | ast.ImportFrom) or hops > _MOST_VALUES:
            return [binding]
        original = next(alias.name for alias in statement.names if (alias.asname or alias.name) == name)
        if isinstance(statement, ast.ImportFrom):
            source = "." * statement.level + (statement.module or "")
            module = self._python.module(source, file)
            if module and module.is_file and (found := self._lookup(original, Context(module), hops + 1)):
                return found
            original = source + "." * bool(statement.module) + original
        module = self._python.module(original, file)
        return [_Binding(python_module(module), Context(module))] if module and module.is_file else [binding]


def _statements(scope: ast.AST | None) -> Iterator[ast.AST]:
    """Those of one scope in source order, without what is inside its functions and classes."""
    pending = list(reversed(getattr(scope, "body", ())))
    while pending:
        yield (statement := pending.pop())
        if not isinstance(statement, _Function | ast.ClassDef):
            for field in ("finalbody", "orelse", "handlers", "cases", "body"):
                pending += reversed(getattr(statement, field, ()))


def _assignments(scope: ast.AST | None, name: str) -> list[ast.AST | None]:
    """What a name, or `self.name`, can be once a scope has run."""
    return _all_assignments(scope).get(name, [])


@lru_cache(maxsize=16)  # A module is asked for each name in it.
def _all_assignments(scope: ast.AST | None) -> dict[str, list[ast.AST | None]]:
    found: dict[str, list[ast.AST | None]] = {}
    always = set(getattr(scope, "body", ()))
    for statement in _statements(scope):
        for name, value in _binds(statement):
            found[name] = [value] if statement in always and value else [*found.get(name, ()), value]
    return found


def _binds(statement: ast.AST) -> Iterator[tuple[str, ast.AST | None]]:
    targets: Sequence[tuple[ast.expr | None, ast.expr | None]] = ()
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name, statement
        case ast.Import() | ast.ImportFrom():
            yield from ((alias.asname or alias.name, statement) for alias in statement.names)
        case ast.Assign():
            targets = [(target, statement.value) for target in statement.targets]
        case ast.AnnAssign(value=ast.expr()):
            targets = [(statement.target, statement.value)]
        case ast.With() | ast.AsyncWith():
            targets = [(item.optional_vars, item.context_expr) for item in statement.items]
        case ast.For() | ast.AugAssign():
            targets = [(statement.target, None)]
    for target, value in targets:
        if isinstance(target, ast.Tuple):
            yield from ((".".join(attribute_path(one)), None) for one in target.elts)
        elif target:
            yield ".".join(attribute_path(target)), value


def _original_names(file: File) -> dict[str, str]:
    imports = (one for one in _statements(python_module(file)) if isinstance(one, ast.ImportFrom))
    return {alias.asname: alias.name for one in imports for alias in one.names if alias.asname}
