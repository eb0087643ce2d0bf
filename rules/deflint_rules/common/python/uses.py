"""Where a value goes once it is made: through variables, attributes of `self`, helpers and imports."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from deflint_rules.common.python.classes import lineage
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.meanings import Frame, Value
from deflint_rules.common.python.mentions import mentions_in, mentions_of, modules_using, run_of
from deflint_rules.common.python.scopes import FunctionDef, Module, dotted, end_of

How = Literal["method", "set", "get", "passed", "escapes"]

_MAX_STEPS = 50_000
_ONLY_LOOKING = (ast.Expr, ast.Compare, ast.If, ast.While, ast.Assert, ast.UnaryOp, ast.FormattedValue, ast.withitem)
_WRAPPERS = (
    ast.List,
    ast.Tuple,
    ast.Set,
    ast.Dict,
    ast.Starred,
    ast.ListComp,
    ast.DictComp,
    ast.GeneratorExp,
    ast.BinOp,
)


class Step(NamedTuple):
    """An expression that has the value, or holds it."""

    node: ast.AST
    frame: Frame
    is_inside: bool = False
    """Whether the expression is a container with the value in it."""
    is_certain: bool = True
    """False if the expression may be something else instead."""


class Found(NamedTuple):
    how: How
    name: Hashable
    node: ast.AST
    """The call, the decorator, or the attribute or item."""
    step: Step

    @property
    def order(self) -> list[tuple[bool, tuple[int, int]]]:
        places = [(self.node, self.step.frame), *((each.at, each.frame) for each in self.step.frame.callers())]
        return [(frame.scope.parent is not None, end_of(node)) for node, frame in reversed(places)]


def uses_of(*starts: Step, boundary: Frame | None = None) -> list[Found]:
    """In the order in which they run, as far as the text tells. What the `boundary` returns is not followed."""
    found: list[Found] = []
    steps, seen = list(starts), {start[:2] for start in starts}
    for step in steps:  # The list grows as it is walked.
        is_out = step.frame is boundary and isinstance(step.frame.module.parents[step.node], ast.Return | ast.Lambda)
        for each in [Found("escapes", "return", step.node, step)] if is_out or len(steps) > _MAX_STEPS else _next(step):
            if isinstance(each, Found):
                found.append(each)
            elif each[:2] not in seen and not is_test(each.frame.module.file):
                seen.add(each[:2])
                steps.append(each)
    return sorted(found, key=lambda each: each.order)


def _next(step: Step) -> Iterator[Step | Found]:
    node, frame = step[:2]
    match parent := frame.module.parents[node]:
        case ast.Assign(targets):
            yield from (each for target in targets for each in _stored(target, step))
        case (
            ast.AnnAssign(target)
            | ast.NamedExpr(target)
            | ast.AugAssign(target)
            | ast.withitem(optional_vars=ast.expr() as target)
        ):
            yield from _stored(target, step)
            if isinstance(parent, ast.NamedExpr | ast.withitem):
                yield (
                    step._replace(node=parent)
                    if isinstance(parent, ast.NamedExpr)
                    else Found("method", "__enter__", node, step)
                )
        case ast.withitem():
            yield Found("method", "__enter__", node, step)
        case ast.Attribute() | ast.Subscript() if parent.value is node:
            yield from _reached_into(parent, step)
        case ast.Call() | ast.keyword() if getattr(parent, "func", None) is not node:
            yield from _passed(parent, step)
        case ast.Return() | ast.Lambda():
            yield from _returned(step)
        case ast.Await() | ast.IfExp() | ast.BoolOp():
            yield step._replace(node=parent, is_certain=step.is_certain and isinstance(parent, ast.Await))
        case _ if isinstance(parent, _WRAPPERS):
            yield step._replace(node=parent, is_inside=True)
        case _ if not isinstance(parent, _ONLY_LOOKING):
            yield Found("escapes", "", node, step)


def _stored(target: ast.AST, step: Step) -> Iterator[Step | Found]:
    if isinstance(target, ast.Name):
        yield from reads_of(target, target.id, step)
    elif isinstance(target, ast.Attribute) and dotted(target) == f"self.{target.attr}":
        for module in modules_using(step.frame.module, target.attr):
            for read in module.attributes.get(target.attr, ()):
                if isinstance(read.ctx, ast.Load):
                    yield from _if_from(target, read, module, step)
    else:
        yield Found("escapes", "", target, step)


def _if_from(target: ast.Attribute, read: ast.Attribute, module: Module, step: Step) -> Iterator[Step]:
    """A read of an attribute, if its owner may be of the class that stores the value there."""
    frame = step.frame.of(module.scope_of(read))
    owner, home = frame.value(read.value), step.frame.module
    classes = [each.at for each in lineage(owner.owner)] if owner.kind == "instance" and owner.owner else []
    is_sure = any(each in classes for each in home.ancestors(target))
    if is_sure or owner.kind == "unknown":
        is_sole = frame.value(read).kind != "unknown"
        yield Step(read, frame, step.is_inside, step.is_certain and is_sure and is_sole)


def reads_of(binding: ast.AST, name: str, step: Step) -> Iterator[Step]:
    """The reads of a variable that one of its bindings may reach."""
    module = step.frame.module
    for read, is_only in module.reads_by_binding(name).get(binding, ()):
        yield Step(read, step.frame.of(module.scope_of(read)), step.is_inside, step.is_certain and is_only)
    if step.frame.scope.is_class:
        for member in module.attributes.get(name, ()):
            yield Step(member, frame_at(module, member), step.is_inside, is_certain=False)
    elif step.frame.scope.parent is None and binding in module.top.reaching(name, None):
        value = step.frame.value(step.node)
        for other in (each for each in modules_using(module, name) if each is not module):
            for mention in mentions_in(other, name):
                if (frame := frame_at(other, mention)).value(mention).at is value.at:
                    yield step._replace(node=mention, frame=frame)


def _reached_into(first: ast.Attribute | ast.Subscript, step: Step) -> Iterator[Step | Found]:
    module, node, words = step.frame.module, first, list[str]()
    if step.is_inside:
        is_taken_out = isinstance(first, ast.Subscript) or first.attr not in ("append", "extend", "insert", "update")
        yield from [Found("escapes", "", first, step)] if is_taken_out and isinstance(first.ctx, ast.Load) else ()
        return
    while True:
        key = node.attr if isinstance(node, ast.Attribute) else step.frame.value(node.slice).text
        words.append(f".{key}" if isinstance(node, ast.Attribute) else f"[{key or ''}]")
        parent = module.parents[node]
        if not (isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node):
            break
        node = parent
    name = "".join(words).removeprefix(".")
    if isinstance(parent, ast.Call) and parent.func is node:
        yield Found("method", name, parent, step)
    elif isinstance(parent, FunctionDef):
        yield Found("method", name, node, step)
    else:
        yield Found("get" if isinstance(node.ctx, ast.Load) else "set", name, node, step)


def _passed(parent: ast.Call | ast.keyword, step: Step) -> Iterator[Step | Found]:
    node, frame = step[:2]
    call = parent if isinstance(parent, ast.Call) else frame.module.parents[parent]
    if not isinstance(call, ast.Call):
        return
    key = parent.arg if isinstance(parent, ast.keyword) else [*map(id, call.args)].index(id(node))
    callee = frame.value(call.func)
    if frame.value(call).at is frame.value(node).at or callee.name in ("list", "tuple", "dict"):
        yield step._replace(node=call)
    if callee.kind in ("external", "class") and not _own_constructor(callee):
        yield Found("passed", key, call, step)
    elif (
        callee.kind == "unknown"
        and callee.owner
        and callee.owner.entries is not None
        and isinstance(call.func, ast.Attribute)
    ):
        yield from _stored_in(call.func.value, step)
    else:
        yield from _into_function(callee, call, key, step)


def _stored_in(holder: ast.expr, step: Step) -> Iterator[Step | Found]:
    """After `holder.append(value)`, wherever the holder goes."""
    bindings = step.frame.module.bindings_of(holder.id, holder) if isinstance(holder, ast.Name) else []
    for binding in bindings:
        yield from reads_of(binding, dotted(holder), step._replace(is_inside=True))
    if not bindings:
        yield from _stored(holder, step._replace(is_inside=True))


def _own_constructor(callee: Value) -> FunctionDef | None:
    members = (member for each in lineage(callee) if each.kind == "class" for member in getattr(each.at, "body", ()))
    return next((each for each in members if isinstance(each, FunctionDef) and each.name == "__init__"), None)


def _into_function(callee: Value, call: ast.Call, key: Hashable, step: Step) -> Iterator[Step | Found]:
    function = _own_constructor(callee) if callee.kind == "class" else callee.at if callee.kind == "function" else None
    home = callee.frame.module
    run = run_of(callee, call, step.frame, home.scope(function)) if function in home.parents and function else None
    given: ast.arguments | None = getattr(function, "args", None)
    if run and given and not _may_be_overridden(callee, call, step.frame):
        positional = [*given.posonlyargs, *given.args][bool(callee.owner or callee.kind == "class") :]
        named = (each for each in (*positional, *given.kwonlyargs) if each.arg == key)
        is_plain = isinstance(key, int) and not any(isinstance(each, ast.Starred) for each in call.args)
        if parameter := next(iter(positional[key:]) if is_plain and isinstance(key, int) else named, None):
            yield from reads_of(parameter, parameter.arg, step._replace(frame=run))
            return
    yield Found("escapes", key, call, step)


def _may_be_overridden(method: Value, call: ast.Call, frame: Frame) -> bool:
    """Whether `self.name(...)` may run a subclass's method in place of this one."""
    if dotted(call.func) != f"self.{method.name}":
        return False
    definitions = (each for module in modules_using(frame.module, method.name) for each in module.all(ast.FunctionDef))
    return any(each.name == method.name and each is not method.at for each in definitions)


def _returned(step: Step) -> Iterator[Step | Found]:
    frame = step.frame
    step = step._replace(is_certain=step.is_certain and len(frame.module.inside(frame.scope, ast.Return)) <= 1)
    if frame.caller:
        yield step._replace(node=frame.caller.at, frame=frame.caller.frame)
        return
    mentions = mentions_of(frame)
    for node, at, call in mentions:
        is_property = not call and at.value(node).at is frame.value(step.node).at
        yield (
            step._replace(node=call or node, frame=at)
            if call or is_property
            else Found("escapes", "", node, step._replace(frame=at))
        )
    if not mentions:
        yield Found("escapes", "return", step.node, step)
