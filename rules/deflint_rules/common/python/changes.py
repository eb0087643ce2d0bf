"""What is done to a list or a mapping after it is written: `append`, `update`, `x[key] = value` and the like."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Sequence

from deflint.api import Unknown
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
from deflint_rules.common.python.scopes import Callable, Loop, Module, Scope, dotted, start_of

_ADDING = ("append", "add", "extend", "update")
_CHANGING = (*_ADDING, "insert", "setdefault", "pop", "remove", "clear", "discard", "sort", "reverse", "popitem")


def changes_of(module: Module, variable: ast.AST, *, passing: bool = True) -> Sequence[ast.expr]:
    """The mentions of a variable or an attribute at which its content may change, in order."""
    if isinstance(variable, ast.arg):
        name, scope = variable.arg, module.scope(module.parents[module.parents[variable]])
    else:
        name, scope = dotted(variable), module.scope_of(variable)
    owner = scope.owner(name) if "." not in name else None
    if (key := (changes_of, name, passing)) not in module.kept:
        by_owner: dict[Scope | None, list[ast.expr]] = {}
        mentions = module.reads.get(name, ()) if owner else module.attributes.get(name.rpartition(".")[2], ())
        for each in sorted(mentions, key=start_of):
            if dotted(each) == name and _may_change(module, each, passing):
                by_owner.setdefault(owner and module.scope_of(each).owner(name), []).append(each)
        module.kept[key] = by_owner
    changes: Sequence[ast.expr] = module.kept[key].get(owner, ())
    return changes


def _may_change(module: Module, mention: ast.AST, passing: bool) -> bool:
    return is_changed_at(module, mention) or (passing and (_is_passed(module, mention) or _is_shared(module, mention)))


def is_changed_at(module: Module, mention: ast.AST) -> bool:
    parent = module.parents[mention]
    if isinstance(parent, ast.Subscript):
        return parent.value is mention and not isinstance(parent.ctx, ast.Load)
    return isinstance(parent, ast.Attribute) and parent.attr in _CHANGING


def _is_passed(module: Module, mention: ast.AST) -> bool:
    parent = module.parents[mention]
    call = module.parents[parent] if isinstance(parent, ast.keyword) and parent.arg else parent
    # A class is taken to only read its arguments.
    return isinstance(call, ast.Call) and not dotted(call.func).rpartition(".")[2][:1].isupper()


def _is_shared(module: Module, mention: ast.AST) -> bool:
    """Whether a container or one of its items is changed in another guise: as `x[key]`, an alias or a loop's item."""
    match parent := module.parents[mention]:
        case ast.Subscript(whole, ctx=ast.Load()) if whole is mention:
            return is_changed_at(module, parent) or _is_shared(module, parent)
        case ast.Attribute(attr="values" | "items" | "get") if isinstance(call := module.parents[parent], ast.Call):
            return is_changed_at(module, call) or _is_shared(module, call)
        case ast.Assign([target], given) | ast.For(target, given) if given is mention:
            aliases = (each for each in getattr(target, "elts", [target]) if isinstance(each, ast.Name | ast.Attribute))
            return any(changes_of(module, alias, passing=False) for alias in aliases)
    return False


def _loosened(entries: dict[Hashable, Entry], mention: ast.AST, run: Frame) -> dict[Hashable, Entry]:
    """The entries, with those unknown that may have been changed through a mention of an item."""
    parent = run.module.parents[mention]
    only = run.value(parent.slice).text if isinstance(parent, ast.Subscript) else None
    return {
        key: entry._replace(value=perhaps(entry).value)
        if entry.value.entries is not None and only in (None, key)
        else entry
        for key, entry in entries.items()
    }


def changed(value: Value, mentions: Sequence[ast.expr], use: ast.AST | None, frame: Frame) -> Value:
    """The container as it is at a use, or else once its module has run. A change that may not apply is uncertain."""
    module, entries = frame.module, dict(value.entries or {})
    if use and _may_change(module, use, passing=False):
        return value  # The variable is only being changed here.
    here = module.branches(use) if use else ()
    loops = {branch for branch in here if isinstance(branch.construct, Loop)}
    is_spread = use and isinstance(holder := module.parents.get(use), ast.keyword) and not holder.arg
    for mention in (each for each in mentions if each is not use):
        run, there = frame.of(module.scope_of(mention)), module.branches(mention)
        if run is value.frame and start_of(mention) < start_of(value.at) and not loops:
            continue  # That was an earlier value of the variable.
        is_before = run is frame and (use is None or start_of(mention) < start_of(use))
        if is_spread and run is frame and not (is_before or loops):
            continue
        is_certain = is_before and module.always_precedes(there, here) and not loops.intersection(there)
        call = next((each for each in module.ancestors(mention) if isinstance(each, ast.Call | ast.stmt)), None)
        is_passed = not is_changed_at(module, mention)
        if is_passed and not _is_passed(module, mention):
            if not isinstance(module.parents[mention], ast.Assign):
                entries = _loosened(entries, mention, run)
                continue
        elif is_passed and not (isinstance(call, ast.Call) and _changes_parameter(call, run)):
            continue
        added = _added(mention, value, run)
        if added is None:
            entries = {key: perhaps(entry) for key, entry in entries.items()} if not is_passed else entries
            added = {Unknown(): Entry(unknown(mention, run), mention, module, is_certain=False)}
        for key, entry in added.items():
            key = key if value.kind == "mapping" else len(entries)
            entries[key] = entry if is_certain and entry.is_certain else perhaps(entry, entries.get(key))
    return value if entries == value.entries else container(value.kind, entries, value.at, value.frame)


def left_open(value: Value) -> Value:
    """A value that other code may replace, or add to."""
    rest = unknown(value.at, value.frame)
    if value.entries is None:
        return one_of([value, rest], value.at, value.frame)
    key = Unknown() if value.kind == "mapping" else len(value.entries)
    more = Entry(rest, value.at, value.frame.module, is_certain=False)
    return container(value.kind, {**value.entries, key: more}, value.at, value.frame)


def is_blank(value: Value) -> bool:
    """Whether a value is one that commonly stands in until the real one is set."""
    return value.kind != "external" and value.data in (None, "", [], {})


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
