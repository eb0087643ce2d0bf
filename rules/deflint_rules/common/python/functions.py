"""Run one of the project's functions on paper: bind its arguments, and see which branches it takes."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator, Sequence

from deflint.api import Unknown
from deflint_rules.common.python.library import truth
from deflint_rules.common.python.meanings import (
    Entry,
    Frame,
    Value,
    container,
    entries_of,
    items_of,
    one_of,
    perhaps,
    unknown,
)
from deflint_rules.common.python.scopes import Branch, FunctionDef, dotted, is_type_checking

_MAX_CALLS = 200
"""The runs of own functions that are followed below one call."""


def is_taken(branch: Branch, frame: Frame) -> bool | None:
    """Whether a side of an `if` or a loop's body runs. None if that is not known."""
    construct = branch.construct
    if isinstance(construct, ast.If | ast.IfExp | ast.While):
        holds = False if is_type_checking(construct.test) else truth(frame.value(construct.test))
        return None if holds is None else holds == branch.side
    loops = getattr(construct, "generators", [construct] if isinstance(construct, ast.For) and branch.side else [])
    is_plain = len(loops) == 1 and not getattr(loops[0], "ifs", None) and not isinstance(construct, ast.GeneratorExp)
    match loops[0].iter if is_plain else None:
        case ast.Call(ast.Name("range"), [count]):
            return truth(frame.value(count)) or None
    return (truth(frame.value(loops[0].iter)) or None) if is_plain else None


def is_off(node: ast.AST, frame: Frame) -> bool:
    """Whether a node lies in a branch that is certainly not taken."""
    branches = frame.module.branches(node)
    return bool(branches) and any(is_taken(branch, frame) is False for branch in branches)


def items_in(elements: Sequence[ast.expr], frame: Frame) -> Iterator[Entry]:
    for element in elements:
        if isinstance(element, ast.Starred):
            yield from items_of(frame.value(element.value), element, frame)
        else:
            yield Entry(frame.value(element), element, frame.module)


def entries_in(pairs: Sequence[tuple[ast.AST | None, ast.expr]], frame: Frame) -> dict[Hashable, Entry]:
    found: dict[Hashable, Entry] = {}
    for key_at, at in pairs:
        if key_at is None:
            spread = entries_of(frame.value(at), at, frame).items()
            found |= {key: one if one.is_certain else perhaps(one, found.get(key)) for key, one in spread}
        else:
            key = key_at.arg if isinstance(key_at, ast.keyword) else _key_from(frame.value(key_at))
            found[key] = Entry(frame.value(at), at, frame.module, key_at, not isinstance(key, Unknown))
    return found


def _key_from(value: Value) -> Hashable:
    """An external constant that is a key is unknown, with its dotted name as its text."""
    key: Hashable = value.data if value.is_known and value.entries is None else Unknown(value.name)
    return key


def arguments_of(call: ast.Call, frame: Frame) -> dict[Hashable, Entry]:
    """By position and by keyword. From an unknown `*` on, the positions are unknown too."""
    found: dict[Hashable, Entry] = {}
    for index, entry in enumerate(items_in(call.args, frame)):
        found[index if entry.is_certain and (not index or index - 1 in found) else Unknown()] = entry
    keywords = entries_in([(each if each.arg else None, each.value) for each in call.keywords], frame)
    return {**found, **(frame.value(call.func).keywords or {}), **keywords}


def defaults_of(given: ast.arguments) -> dict[str, ast.expr]:
    positional = zip(reversed([*given.posonlyargs, *given.args]), reversed(given.defaults), strict=False)
    return {
        each.arg: default
        for each, default in (*positional, *zip(given.kwonlyargs, given.kw_defaults, strict=True))
        if default
    }


def undecorated(value: Value) -> Value:
    while isinstance(value.key, Value):
        value = value.key
    return value


def called(function: Value, call: ast.Call, frame: Frame) -> Frame | None:
    """The run of an own function that a call starts. None if it is recursive, or one too many."""
    if (call, function.at) not in frame.called:
        frame.called[call, function.at] = None
        scope = function.frame.module.scope(function.at)
        run = Frame(scope, frame.evaluate, function.frame, unknown(call, frame))
        run.first.count += 1
        if run.first.count < _MAX_CALLS and all(each.frame.scope is not scope for each in run.callers()):
            _bind(run, function, arguments_of(call, frame))
            frame.called[call, function.at] = run
    return frame.called[call, function.at]


def _bind(run: Frame, function: Value, given: dict[Hashable, Entry]) -> None:
    spec: ast.arguments = getattr(function.at, "args")  # noqa: B009
    names = [each.arg for each in (*spec.posonlyargs, *spec.args)]
    if function.owner and names:
        run.arguments[names.pop(0)] = function.owner
    is_open = any(isinstance(key, Unknown) for key in given)
    for name, default in () if is_open else defaults_of(spec).items():
        run.arguments[name] = function.frame.value(default)
    keywords, rest = {*names, *(each.arg for each in spec.kwonlyargs)}, dict[Hashable, Entry]()
    for key, entry in given.items():
        if name := names[key] if isinstance(key, int) and key < len(names) else str(key) if key in keywords else "":
            run.arguments[name] = entry.value
        else:
            rest[key] = entry
    if spec.vararg:
        run.arguments[spec.vararg.arg] = container(
            "tuple", [one for key, one in rest.items() if not isinstance(key, str)], spec.vararg, run
        )
    if spec.kwarg:
        run.arguments[spec.kwarg.arg] = container(
            "mapping", {key: one for key, one in rest.items() if not isinstance(key, int)}, spec.kwarg, run
        )


def results(run: Frame) -> Iterator[tuple[Value, ast.AST]]:
    """What each `return` that a run may reach gives, and where that is written."""
    if isinstance(tree := run.scope.tree, ast.Lambda):
        yield run.value(tree.body), tree.body
    for each in run.module.inside(run.scope, ast.Return):
        taken = [is_taken(branch, run) for branch in run.module.branches(each)]
        if False not in taken:
            yield (run.value(each.value), each.value) if each.value else (Value("none", each, run, None), each)
        if all(taken):
            return


def _forgets_result(function: ast.AST) -> bool:
    """Whether a function without `return` ends by making something, which no stub does."""
    match function.body[-1] if isinstance(function, FunctionDef) else None:
        case ast.Assign() | ast.AnnAssign() | ast.Expr(ast.JoinedStr()):
            return True
        case ast.Expr(ast.Call(callee)):
            return dotted(callee).rpartition(".")[2][:1].isupper()
    return False


def returned(function: Value, run: Frame | None, at: ast.AST, frame: Frame) -> Value:
    module = function.frame.module
    if run is None or module.inside(run.scope, ast.Yield) or module.inside(run.scope, ast.YieldFrom):
        return unknown(at, frame)
    found = one_of((value for value, _ in results(run)), at, frame)
    if found.kind == "none":  # A stub, or a base class's method.
        found = unknown(at, frame)
    elif not module.inside(run.scope, ast.Return) and _forgets_result(function.at):
        found = Value("none", at, frame, None)
    return Value("coroutine", at, frame, owner=found) if isinstance(function.at, ast.AsyncFunctionDef) else found
