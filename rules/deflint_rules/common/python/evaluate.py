"""From an expression to its value, across variables, imports, attributes and the project's own functions."""

from __future__ import annotations

import ast
from dataclasses import replace

from deflint.api import Unknown
from deflint_rules.common.python import library
from deflint_rules.common.python.changes import changed, changes_of, is_blank, is_changed_at, left_open
from deflint_rules.common.python.classes import external_base, instance_of, is_set_in, member_of, super_in
from deflint_rules.common.python.functions import (
    arguments_of,
    called,
    defaults_of,
    entries_in,
    is_off,
    items_in,
    returned,
)
from deflint_rules.common.python.library import Site, truth
from deflint_rules.common.python.meanings import (
    LISTS,
    Entry,
    Frame,
    Kind,
    Value,
    any_item,
    container,
    derived,
    entries_of,
    items_of,
    one_of,
    perhaps,
    run_in,
    unknown,
)
from deflint_rules.common.python.mentions import mentions_in, modules_using, runs_of
from deflint_rules.common.python.resolve import LIKELY, Symbol
from deflint_rules.common.python.scopes import Callable, FunctionDef, Module, Scope, dotted, module_of

_KINDS: dict[type, Kind] = {str: "text", int: "number", float: "number", bool: "boolean", type(None): "none"}
_DISPLAYS: dict[type, Kind] = {
    ast.List: "list",
    ast.Tuple: "tuple",
    ast.Set: "set",
    ast.ListComp: "list",
    ast.SetComp: "set",
}
_TRANSPARENT = frozenset(
    [
        "staticmethod",
        "classmethod",
        "property",
        "cached_property",
        "cache",
        "lru_cache",
        "wraps",
        "override",
        "final",
        "dataclass",
        "abstractmethod",
    ]
)
"""The decorators that leave a definition's parameters and result as they are."""
_GENERIC = ("list", "dict", "tuple", "set", "frozenset", "type")


def any_run(scope: Scope) -> Frame:
    return run_in(scope, _evaluate)


def frame_at(module: Module, node: ast.AST) -> Frame:
    return run_in(module.scope_of(node), _evaluate)


def _evaluate(node: ast.AST, frame: Frame) -> Value:  # noqa: C901 - one line for each kind of expression
    if type(getattr(node, "ctx", None)) is ast.Store:
        return _assigned(node, frame)
    match node:
        case ast.Name():
            is_path = node.id == "__file__"
            found = Value("text", node, frame, frame.module.file.path) if is_path else named(node.id, node, frame)
            return _with_changes(found, node, frame)
        case ast.Constant() if type(node.value) in _KINDS:
            found = Value(_KINDS[type(node.value)], node, frame, node.value)
            found.literals = [found] if found.kind == "text" else ()
            return found
        case ast.Attribute(owner, name):
            return _with_changes(attribute(frame.value(owner), name, node, frame), node, frame)
        case ast.Call(function):
            return _result(frame.value(function), Site(node, frame, {}), node)
        case ast.List(elements) | ast.Tuple(elements) | ast.Set(elements):
            return container(_DISPLAYS[type(node)], items_in(elements, frame), node, frame)
        case ast.Dict(keys, values):
            return container("mapping", entries_in(list(zip(keys, values, strict=True)), frame), node, frame)
        case ast.ListComp(element) | ast.SetComp(element) | ast.GeneratorExp(element):
            entry = perhaps(Entry(frame.value(element), element, frame.module))
            return container(_DISPLAYS.get(type(node), "tuple"), [entry], node, frame)
        case ast.DictComp(value=element):
            return container(
                "mapping", {Unknown(): perhaps(Entry(frame.value(element), element, frame.module))}, node, frame
            )
        case ast.JoinedStr():
            return _interpolated(node, frame)
        case ast.Subscript():
            return _subscript(node, frame)
        case ast.BinOp(left, operator, right):
            return _combined(frame.value(left), operator, frame.value(right), node, frame)
        case ast.IfExp(test, body, otherwise):
            holds = truth(frame.value(test))
            return one_of(
                [frame.value(one) for one, side in ((body, True), (otherwise, False)) if holds in (None, side)],
                node,
                frame,
            )
        case ast.BoolOp(ast.Or(), operands):
            found = frame.value(operands[-1])
            for operand in reversed(operands[:-1]):
                found = library.either(frame.value(operand), found, node, frame)
            return found
        case ast.UnaryOp() | ast.Compare():
            return _operated(node, frame)
        case ast.Await(inner):
            return library.awaited(frame.value(inner), node, frame)
        case ast.NamedExpr(value=inner):
            return frame.value(inner)
        case ast.Lambda():
            return Value("function", node, frame, name="<lambda>")
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return _decorated(node, frame)
        case ast.arg():
            return _parameter(node, frame)
    return unknown(node, frame)


def _operated(node: ast.UnaryOp | ast.Compare, frame: Frame) -> Value:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return Value("number", node, frame, -number)
        case ast.UnaryOp(ast.Not(), operand) if (holds := truth(frame.value(operand))) is not None:
            return Value("boolean", node, frame, not holds)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot() as operator], [right]):
            sides = frame.value(left), frame.value(right)
            if all(side.is_known and side.entries is None for side in sides):
                return Value(
                    "boolean", node, frame, (sides[0].data == sides[1].data) == isinstance(operator, ast.Eq | ast.Is)
                )
    return unknown(node, frame)


def _interpolated(node: ast.JoinedStr, frame: Frame) -> Value:
    def piece(part: ast.expr) -> Value:
        if isinstance(part, ast.FormattedValue):
            is_plain = part.conversion == -1 and not part.format_spec
            return frame.value(part.value) if is_plain else unknown(node, frame)
        found = Value("text", node, frame, getattr(part, "value", ""))
        found.literals = [found]
        return found

    return library.joined([*map(piece, node.values)], node, frame)


def _combined(left: Value, operator: ast.operator, right: Value, at: ast.AST, frame: Frame) -> Value:
    kinds = (left.kind, right.kind)
    if isinstance(operator, ast.Add) and "text" in kinds:
        return library.joined([left, right], at, frame)
    if isinstance(operator, ast.Add) and (kind := next((kind for kind in kinds if kind in LISTS), None)):
        return container(kind, [*items_of(left, at, frame), *items_of(right, at, frame)], at, frame)
    if isinstance(operator, ast.Div) and "path" in kinds:
        return library.path_from([left, right], at, frame)
    if isinstance(operator, ast.BitOr) and "mapping" in kinds:
        return container("mapping", {**entries_of(left, at, frame), **entries_of(right, at, frame)}, at, frame)
    if isinstance(operator, ast.BitOr) and set(kinds) <= {"external", "class", "none"} and isinstance(at, ast.BinOp):
        sides = {0: Entry(left, at.left, frame.module), 1: Entry(right, at.right, frame.module)}
        return Value("external", at, frame, name="typing.Union", entries=sides)
    is_format = isinstance(operator, ast.Mod) and left.kind == "text"
    return library.percent_formatted(left, at, frame) if is_format else unknown(at, frame)


def _subscript(node: ast.Subscript, frame: Frame) -> Value:
    whole = frame.value(node.value)
    last = whole.name.rpartition(".")[2]
    if whole.kind == "external" and (last in _GENERIC or (last[:1].isupper() and not last.isupper())):
        elements = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return Value("external", node, frame, name=whole.name, entries=dict(enumerate(items_in(elements, frame))))
    if whole.kind == "class":
        return whole
    return (
        unknown(node, frame)
        if isinstance(node.slice, ast.Slice)
        else library.item(whole, frame.value(node.slice), node, frame)
    )


def named(name: str, use: ast.AST, frame: Frame) -> Value:
    """The value of a variable where it is used."""
    symbols = LIKELY.meanings(frame.module, name, use)
    if len(symbols) == 1:
        return value_of(symbols[0], use, frame)
    symbols = [each for each in symbols if not (each.binding and is_off(each.binding, _frame_of(each, frame)))]
    return one_of((value_of(symbol, use, frame) for symbol in symbols), use, frame)


def _frame_of(symbol: Symbol, frame: Frame) -> Frame:
    module = frame.module if len(symbol.files) == 1 else module_of(symbol.files[-1])
    binding = symbol.binding or module.tree
    return frame.of(
        module.scope(module.parents[module.parents[binding]]) if type(binding) is ast.arg else module.scope_of(binding)
    )


def value_of(symbol: Symbol, use: ast.AST, frame: Frame) -> Value:
    if symbol.kind in ("external", "module"):
        return Value(symbol.kind, use, frame, name=symbol.name, key=symbol.module)
    if symbol.binding is None or isinstance(symbol.binding, ast.alias):
        return unknown(use, frame)
    home = _frame_of(symbol, frame)
    found = home.value(symbol.binding)
    is_global = home.scope.parent is None and (home is not frame or len(symbol.files) > 1)
    if is_global and is_blank(found) and _is_filled_elsewhere(home.module, dotted(symbol.binding)):
        found = left_open(found)
    return found if len(symbol.files) == 1 else _with_changes(found, symbol.binding, home, is_final=True)


def _is_filled_elsewhere(module: Module, name: str) -> bool:
    """Whether a module that imports this one sets one of its variables, or adds to it."""
    return any(
        is_set_in(other, name) or any(is_changed_at(other, each) for each in mentions_in(other, name))
        for other in modules_using(module, name)
        if other is not module
    )


def _assigned(target: ast.AST, frame: Frame) -> Value:
    """What a name or an attribute is given where it is bound."""
    match parent := frame.module.parents[target]:
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value) | ast.NamedExpr(value=value):
            return frame.value(value)
        case ast.AugAssign(ast.Name(name), operator, value):
            return _combined(named(name, target, frame), operator, frame.value(value), parent, frame)
        case ast.withitem(value) if (entered := frame.value(value)).kind == "instance" and entered.name:
            return entered
        case ast.For(iter=value) | ast.comprehension(iter=value):
            return any_item(frame.value(value), target, frame)
        case ast.Tuple(elements) | ast.List(elements) if not any(isinstance(one, ast.Starred) for one in elements):
            index = Value("number", target, frame, [*map(id, elements)].index(id(target)))
            return library.item(frame.value(parent), index, target, frame)
    return unknown(target, frame)


def _with_changes(value: Value, variable: ast.AST, frame: Frame, *, is_final: bool = False) -> Value:
    """A list or a mapping, with what is added to it through a variable."""
    is_container = value.kind in ("list", "set", "mapping")
    if not (is_container or value.options) or not (changes := changes_of(frame.module, variable)):
        return value
    if is_container:
        return changed(value, changes, None if is_final else variable, frame)
    if not changes_of(frame.module, variable, passing=False):
        return value
    return replace(
        value,
        options=derived(
            value, lambda each: _with_changes(each, variable, frame, is_final=is_final), variable, frame
        ).options,
    )


def _parameter(node: ast.arg, frame: Frame) -> Value:
    if node.arg in frame.arguments:
        return frame.arguments[node.arg]
    function, outer = frame.scope.tree, frame.outer
    if not (isinstance(function, Callable) and outer):
        return unknown(node, frame)
    if outer.scope.is_class and outer.outer and node in [*function.args.posonlyargs, *function.args.args][:1]:
        marks = {dotted(each) for each in getattr(function, "decorator_list", ())}
        if "staticmethod" not in marks:
            owner = Value("class", outer.scope.tree, outer.outer, name=getattr(outer.scope.tree, "name", ""))
            return owner if "classmethod" in marks else instance_of(owner, node, frame)
    rest = unknown(node, frame)

    def options() -> list[Value]:
        given = [run.value(node) for run in ([] if frame.caller else runs_of(frame))]
        return given or [
            rest,
            *(outer.value(one) for name, one in defaults_of(function.args).items() if name == node.arg),
        ]

    return Value("unknown", node, frame, options=options)


def _decorated(node: FunctionDef | ast.ClassDef, frame: Frame) -> Value:
    """A decorated function is what `decorator(function)` would be. A class stays the class."""
    found = Value("class" if isinstance(node, ast.ClassDef) else "function", node, frame, name=node.name)
    for decorator in () if found.kind == "class" else reversed(node.decorator_list):
        written = decorator.func if isinstance(decorator, ast.Call) else decorator
        if dotted(written).rpartition(".")[2] not in _TRANSPARENT:
            callee = frame.value(written)
            name = callee.name if callee.kind == "external" else ""
            found = frame.values[decorator] = Value(
                "instance" if name else "unknown", decorator, frame, name=name, owner=callee, key=found
            )
    return found


def _result(callee: Value, site: Site, call: ast.Call) -> Value:
    frame = site.frame
    if callee.kind == "class":
        return instance_of(callee, call, frame)
    if callee.kind == "function":
        return returned(callee, called(callee, call, frame), call, frame)
    if callee.kind == "external" and callee.name == "super":
        return super_in(call, frame)
    if callee.name == "functools.partial" and len(call.args) == 1 and frame.value(call.args[0]).kind == "external":
        first, keywords = (
            frame.value(call.args[0]),
            {key: one for key, one in arguments_of(call, frame).items() if key != 0},
        )
        return Value("external", call, frame, name=first.name, keywords={**(first.keywords or {}), **keywords})
    owner = callee.owner if isinstance(call.func, ast.Attribute) else None
    if owner and owner.kind == "instance" and owner.name == "open" and isinstance(owner.at, ast.Call) and owner.at.args:
        return Value("text", call, frame, owner=owner.frame.value(owner.at.args[0]))
    if owner and owner.kind != "instance" and owner.kind != "external":
        found = library.method_result(owner, callee.key, site._replace(arguments=arguments_of(call, frame)))
    else:
        is_known = callee.kind == "external" and callee.name.partition(".")[0] in library.MODULES
        found = (
            library.function_result(callee.name, site._replace(arguments=arguments_of(call, frame)))
            if is_known
            else None
        )
    name = callee.name if callee.kind == "external" else ""
    return found or Value("instance" if name else "unknown", call, frame, name=name, owner=callee)


def attribute(owner: Value, name: str, at: ast.AST, frame: Frame) -> Value:
    if owner.kind == "module":
        found = [each for each in _in_module(owner, name) if each.kind != "absent"]
        values = (value_of(each._replace(files=(frame.module.file, *each.files)), at, frame) for each in found)
        return one_of(values, at, frame) if found else Value("external", at, frame, name=f"{owner.name}.{name}")
    own = owner if owner.kind == "class" else owner.owner if owner.kind == "instance" else None
    if own and own.kind == "class" and (member := member_of(owner, own, name, at, frame)):
        return member
    if (
        name == "value"
        and isinstance(at, ast.Attribute)
        and isinstance(at.value, ast.Attribute)
        and owner.text is not None
    ):
        return owner  # An enum's member.
    if owner.kind == "path" and (part := library.path_attribute(owner, name, at, frame)):
        return part
    if name == "name" and owner.kind == "instance" and isinstance(owner.at, ast.Call) and not owner.key:
        given = (each.value for each in owner.at.keywords if each.arg == name)
        if written := next(given, None):
            return owner.frame.value(written)
    prefix = (
        external_base(owner) if owner.kind == "class" else owner.name if owner.kind in ("external", "instance") else ""
    )
    value = (
        Value("external", at, frame, name=f"{prefix}.{name}")
        if prefix
        else derived(owner, lambda each: attribute(each, name, at, frame), at, frame)
    )
    value.owner, value.key = owner, name
    return value


def _in_module(module: Value, name: str) -> list[Symbol]:
    return LIKELY.meanings(module_of(module.key), name) if module.key.is_file else [LIKELY.exported(module.key, name)]
