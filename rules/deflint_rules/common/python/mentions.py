"""Where a function or a variable is used in the project, and the runs that those calls start."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from deflint_rules.common.python.functions import called, is_off, undecorated
from deflint_rules.common.python.imports import importers_of, is_test
from deflint_rules.common.python.meanings import Frame, Value, run_in
from deflint_rules.common.python.scopes import FunctionDef, Module, Scope, module_of

_MAX_RUNS = 50


class Mention(NamedTuple):
    node: ast.expr
    frame: Frame
    call: ast.Call | None
    """If it is certainly the function that is called there."""


def modules_using(module: Module, name: str) -> Iterator[Module]:
    """A module, and those with a word in their text that import it, its package or a module that passes the word on."""
    files = [module.file]
    for file in files:  # The list grows as it is walked.
        user = module if file is module.file else module_of(file) if name in file.text else None
        yield from filter(None, [user])
        is_passed_on = user and name in user.top.bindings and name not in user.reads
        if user is module or is_passed_on or file.name == "__init__.py":
            files += (each for each in importers_of(file) if each.real not in files and each not in files)


def mentions_in(module: Module, name: str) -> Iterator[ast.expr]:
    """Each name or attribute that may be this one, under an alias too."""
    aliases = (alias.asname for alias in module.nodes[ast.alias] if alias.name == name and alias.asname)
    for word in {name: None, **dict.fromkeys(aliases)}:
        yield from module.reads.get(word, ())
    yield from (each for each in module.attributes.get(name, ()) if isinstance(each.ctx, ast.Load))


def mentions_of(run: Frame) -> list[Mention]:
    """Where a function is used, outside itself. For `__init__`, where its class is."""
    scope = run.scope
    kept, function = scope.module.kept, scope.tree
    if (mentions_of, scope) not in kept:
        kept[mentions_of, scope] = found = list[Mention]()
        if getattr(function, "name", "") == "__init__" and scope.parent and scope.parent.is_class:
            function = scope.parent.tree
        name = getattr(function, "name", "")
        is_local = scope.parent and scope.parent.parent and not scope.parent.is_class
        for module in [scope.module] if is_local or not name else modules_using(scope.module, name):
            for node in mentions_in(module, name):
                found += _mention(
                    node, run.at(module, node), function, is_method=bool(scope.parent and scope.parent.is_class)
                )
    mentions: list[Mention] = kept[mentions_of, scope]
    return mentions


def _mention(node: ast.expr, frame: Frame, function: ast.AST, is_method: bool) -> list[Mention]:
    parent = frame.module.parents[node]
    value = frame.value(node)
    if function in (frame.scope.tree, parent):
        return []
    if undecorated(value).at is function:
        return [Mention(node, frame, parent if isinstance(parent, ast.Call) and parent.func is node else None)]
    # A bare name is never a method.
    is_named_so = isinstance(node, ast.Name) != is_method or isinstance(function, ast.ClassDef)
    is_possible = value.kind in ("unknown", "external") and is_named_so
    return [Mention(node, frame, None)] if is_possible else []


def runs_of(run: Frame, levels: int = 2) -> list[Frame]:
    """The runs of a function that the project's calls start, outside tests."""
    found: list[Frame] = []
    for node, frame, call in mentions_of(run):
        if call and len(found) < _MAX_RUNS and not is_test(frame.module.file) and not is_off(call, frame):
            is_forwarding = levels and has_parameters(frame.scope)
            for outer in (is_forwarding and runs_of(frame, levels - 1)) or [frame]:
                found += filter(None, [run_of(outer.value(node), call, outer, run.scope)])
    return found[:_MAX_RUNS]


def run_of(callee: Value, call: ast.Call, frame: Frame, scope: Scope) -> Frame | None:
    if callee.kind == "class" and scope.parent:
        callee = Value("function", scope.tree, run_in(scope.parent, frame.evaluate), owner=frame.value(call))
    return called(callee, call, frame) if callee.kind == "function" else None


def has_parameters(scope: Scope) -> bool:
    """Whether it is a function with a parameter other than `self`."""
    given = scope.tree.args if isinstance(scope.tree, FunctionDef) else None
    every = (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg) if given else ()
    return any(each and each.arg not in ("self", "cls") for each in every)
