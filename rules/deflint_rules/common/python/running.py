"""Whether a piece of code runs: by the branches around it, and by who calls its function."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from enum import IntEnum

from deflint.api import File
from deflint_rules.common.python.evaluate import any_run, frame_at
from deflint_rules.common.python.functions import is_taken
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.meanings import Frame
from deflint_rules.common.python.mentions import mentions_of
from deflint_rules.common.python.scopes import (
    Branch,
    FunctionDef,
    Loop,
    Module,
    Scope,
    Try,
    dotted,
    end_of,
    is_main_guard,
    start_of,
)

_MAX_LEVELS = 8
_EXPECTING_FAILURE = re.compile(r"raises|assertRaises\w*|suppress")
_NAMING_ENTRY_POINTS = ("pyproject.toml", "setup.py", "setup.cfg", "langgraph.json")


class Runs(IntEnum):
    NEVER = 0
    """In a branch that is off, or in a test."""
    UNUSED = 1
    """In a function that nothing in the project mentions."""
    MAYBE = 2
    ALWAYS = 3


def runs(node: ast.AST, frame: Frame, decorators: Collection[str] = (), levels: int = _MAX_LEVELS) -> Runs:
    """Whether a node is evaluated, and its failure felt. A function under one of `decorators` is run by a framework."""
    here = _within(node, frame)
    if here is Runs.NEVER or frame.scope.parent is None:
        return here
    if frame.caller:
        return min(here, runs(frame.caller.at, frame.caller.frame, decorators, levels))
    return min(here, _scope_runs(frame.scope, tuple(decorators), levels))


def _scope_runs(scope: Scope, decorators: tuple[str, ...], levels: int) -> Runs:
    module, tree = scope.module, scope.tree
    if (key := (_scope_runs, scope, decorators, levels)) not in module.kept:
        module.kept[key] = (
            _function_runs(scope, tree, decorators, levels)
            if isinstance(tree, FunctionDef)
            else (
                min(
                    Runs.ALWAYS if scope.is_class else Runs.MAYBE,
                    runs(tree, frame_at(module, tree), decorators, levels),
                )
            )
        )
    found: Runs = module.kept[key]
    return found


def _function_runs(scope: Scope, function: FunctionDef, decorators: tuple[str, ...], levels: int) -> Runs:
    frame = frame_at(scope.module, function)
    defined, value = _within(function, frame), frame.value(function)
    marks = [frame.value(each).name for each in function.decorator_list]
    if (
        defined is Runs.NEVER
        or any(mark in decorators for mark in marks)
        or _is_entry_point(scope.module.file, function.name)
    ):
        return defined
    if not levels:
        return Runs.MAYBE
    is_direct = value.kind == "function" or value.name == "click.command"
    found = [
        min(runs(node, at, decorators, levels - 1), Runs.ALWAYS if call and is_direct else Runs.MAYBE)
        if not is_test(at.module.file)
        else Runs.MAYBE
        for node, at, call in mentions_of(any_run(scope))
    ]
    is_hook = frame.scope.is_class and (getattr(frame.scope.tree, "bases", None) or function.name.startswith("__"))
    return max([*found, Runs.MAYBE if value.kind != "function" or is_hook else Runs.NEVER if found else Runs.UNUSED])


def _is_entry_point(file: File, name: str) -> bool:
    """Whether a manifest above the file names the function, as `module:name` or `file.py:name`."""
    stem = file.parent.name if file.name == "__init__.py" else file.name.removesuffix(".py")
    pattern = rf"\b{re.escape(stem)}(/__init__)?(\.py)?:{re.escape(name)}\b"
    manifests = (folder.join(each) for folder in file.ancestors() for each in _NAMING_ENTRY_POINTS)
    return any(manifest.is_file and re.search(pattern, manifest.text) for manifest in manifests)


def runs_with_its_function(node: ast.AST, frame: Frame) -> bool:
    return _within(node, frame) is Runs.ALWAYS


def _within(node: ast.AST, frame: Frame) -> Runs:
    """Whether a node is evaluated when its scope is."""
    module = frame.module
    if is_test(module.file):
        return Runs.NEVER
    found = min((_branch_runs(branch, frame) for branch in module.branches(node)), default=Runs.ALWAYS)
    for each in module.nodes[ast.With] and module.ancestors(node):
        for item in each.items if isinstance(each, ast.With) else ():
            if _EXPECTING_FAILURE.fullmatch(dotted(getattr(item.context_expr, "func", each)).rpartition(".")[2]):
                return Runs.NEVER
    here = module.branches(node)
    jumps = _jumps_in(module).get(frame.scope, ())
    return min([found, *(_after(jump, here, frame) for jump in jumps if end_of(jump) <= start_of(node))])


def _jumps_in(module: Module) -> dict[Scope, list[ast.stmt]]:
    if _jumps_in not in module.kept:
        module.kept[_jumps_in] = {}
        exits = filter(_is_exit, module.nodes[ast.Expr])
        for jump in (*module.all(ast.Return, ast.Raise, ast.Break, ast.Continue), *exits):
            module.kept[_jumps_in].setdefault(module.scope_of(jump), []).append(jump)
    found: dict[Scope, list[ast.stmt]] = module.kept[_jumps_in]
    return found


def _after(jump: ast.stmt, here: tuple[Branch, ...], frame: Frame) -> Runs:
    """Whether code in some branches is reached, given a jump before it. To raise on a condition is only to guard."""
    there = frame.module.branches(jump)
    own = [is_taken(branch, frame) for branch in there if branch not in here]
    if isinstance(jump, ast.Break | ast.Continue):
        loop = next((each for each in reversed(there) if isinstance(each.construct, Loop)), None)
        # A `while` loop, such as that of a chat, is there to get past its guards.
        if not loop or loop not in here or (isinstance(loop.construct, ast.While) and not all(own)):
            return Runs.ALWAYS
    is_raise = isinstance(jump, ast.Raise | ast.Expr)
    if all(own) and not (is_raise and any(isinstance(branch.construct, Try) for branch in there)):
        return Runs.NEVER
    return Runs.ALWAYS if False in own or is_raise or _gives_up(jump, frame.module) else Runs.MAYBE


def _gives_up(jump: ast.stmt, module: Module) -> bool:
    """Whether a `return` ends a complaint about a missing key, as in `if not key: print(...); return`."""
    match module.parents[jump]:
        case ast.If(
            ast.UnaryOp(ast.Not()), [ast.Expr(ast.Call()), *_, ast.Return(None | ast.Constant()) as last] as body
        ):
            return last is jump and "key" in "".join(map(ast.unparse, body)).lower()
    return False


def _is_exit(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and dotted(call.func) in ("sys.exit", "exit")


def _branch_runs(branch: Branch, frame: Frame) -> Runs:
    construct = branch.construct
    if isinstance(construct, Try):
        return Runs.ALWAYS if branch.side is True and all(map(_passes_failure_on, construct.handlers)) else Runs.MAYBE
    if isinstance(construct, ast.If) and is_main_guard(construct.test):
        return Runs.ALWAYS
    return {True: Runs.ALWAYS, False: Runs.NEVER, None: Runs.MAYBE}[is_taken(branch, frame)]


def _passes_failure_on(handler: ast.ExceptHandler) -> bool:
    last = handler.body[-1]
    return isinstance(last, ast.Raise) or _is_exit(last) or dotted(handler.type or handler) == "KeyboardInterrupt"
