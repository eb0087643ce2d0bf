"""What is done to a list or a mapping after it is written: `append`, `update`, `x[key] = value` and the like."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Sequence

from deflint.api import Unknown
from deflint_rules.common.python.meanings import Entry, Frame, Value, container, entries_of, items_of, perhaps, unknown
from deflint_rules.common.python.scopes import Callable, Loop, Module, dotted, start_of

_ADDING = ("append", "add", "extend", "update")
_CHANGING = (*_ADDING, "insert", "setdefault", "pop", "remove", "clear", "discard", "sort", "reverse", "popitem")


def changes_of(module: Module, variable: ast.AST, *, passing: bool = True) -> Sequence[ast.expr]:
    """The mentions of a variable or an attribute at which its content may change, in order."""
    if isinstance(variable, ast.arg):
        name, scope = variable.arg, module.scope(module.parents[module.parents[variable]])
    else:
        name, scope = dotted(variable), module.scope_of(variable)
    owner = scope.owner(name) if "." not in name else None
    if (key := (changes_of, name, owner, passing)) not in module.kept:
        mentions = module.reads.get(name, ()) if owner else module.attributes.get(name.rpartition(".")[2], ())
        found = (each for each in mentions if _may_change(module, each, passing) and dotted(each) == name)
        module.kept[key] = sorted(
            (each for each in found if not owner or module.scope_of(each).owner(name) is owner), key=start_of
        )
    changes: Sequence[ast.expr] = module.kept[key]
    return changes


def _may_change(module: Module, mention: ast.AST, passing: bool) -> bool:
    parent = module.parents[mention]
    if isinstance(parent, ast.Attribute):
        return parent.attr in _CHANGING
    if isinstance(parent, ast.Subscript):
        return parent.value is mention and not isinstance(parent.ctx, ast.Load)
    call = module.parents[parent] if isinstance(parent, ast.keyword) and parent.arg else parent
    # A class is taken to only read its arguments.
    return passing and isinstance(call, ast.Call) and not dotted(call.func).rpartition(".")[2][:1].isupper()


def changed(value: Value, mentions: Sequence[ast.expr], use: ast.AST | None, frame: Frame) -> Value:
    """The container as it is at a use, or else once its module has run. A change that may not apply is uncertain."""
    module, entries = frame.module, dict(value.entries or {})
    if use and _may_change(module, use, passing=False):
        return value  # The variable is only being changed here.
    here = module.branches(use) if use else ()
    loops = {branch for branch in here if isinstance(branch.construct, Loop)}
    for mention in (each for each in mentions if each is not use):
        run, there = frame.of(module.scope_of(mention)), module.branches(mention)
        if run is value.frame and start_of(mention) < start_of(value.at) and not loops:
            continue  # That was an earlier value of the variable.
        is_before = run is frame and (use is None or start_of(mention) < start_of(use))
        is_certain = is_before and module.always_precedes(there, here) and not loops.intersection(there)
        call = next((each for each in module.ancestors(mention) if isinstance(each, ast.Call | ast.stmt)), None)
        is_passed = not isinstance(module.parents[mention], ast.Attribute | ast.Subscript)
        if is_passed and not (isinstance(call, ast.Call) and _changes_parameter(call, run)):
            continue
        added = _added(mention, value, run)
        if added is None:
            entries = {key: perhaps(entry) for key, entry in entries.items()} if not is_passed else entries
            added = {Unknown(): Entry(unknown(mention, run), mention, module, is_certain=False)}
        for key, entry in added.items():
            key = key if value.kind == "mapping" else len(entries)
            entries[key] = entry if is_certain and entry.is_certain else perhaps(entry, entries.get(key))
    return value if entries == value.entries else container(value.kind, entries, value.at, value.frame)


def _added(mention: ast.expr, value: Value, run: Frame) -> dict[Hashable, Entry] | None:
    """None for a change that may also remove or reorder."""
    module = run.module
    parent = module.parents[mention]
    match module.parents[parent], parent:
        case ast.Assign(value=given), ast.Subscript(slice=key_at) if value.kind == "mapping":
            key = run.value(key_at).text
            return {key or Unknown(): Entry(run.value(given), given, module, key_at, key is not None)}
        case ast.Call(args=[given]), ast.Attribute(attr="append" | "add"):
            return {0: Entry(run.value(given), given, module)}
        case ast.Call(args=[given]), ast.Attribute(attr="extend"):
            return dict(enumerate(items_of(run.value(given), given, run)))
        case ast.Call(args=[key_at, given]), ast.Attribute(attr="setdefault"):
            return {run.value(key_at).text or Unknown(): Entry(run.value(given), given, module, key_at, False)}
        case ast.Call(args=arguments, keywords=keywords), ast.Attribute(attr="update") if value.kind == "mapping":
            spread = (*arguments, *(each.value for each in keywords if not each.arg))
            found = {key: one for each in spread for key, one in entries_of(run.value(each), each, run).items()}
            return found | {one.arg: Entry(run.value(one.value), one.value, module, one) for one in keywords if one.arg}
    return None


def _changes_parameter(call: ast.Call, frame: Frame) -> bool:
    """Whether one of the project's functions may change a container that it is given."""
    function = frame.value(call.func)
    if function.kind != "function" or not isinstance(function.at, Callable):
        return False
    parameters = [*function.at.args.posonlyargs, *function.at.args.args, *function.at.args.kwonlyargs]
    return any(changes_of(function.frame.module, each, passing=False) for each in parameters)
