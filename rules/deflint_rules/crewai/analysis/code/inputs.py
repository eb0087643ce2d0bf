"""The inputs that a project's code starts each crew with."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from deflint.api import File, Place
from deflint_rules.crewai.analysis.code.classes import CrewClass
from deflint_rules.crewai.analysis.code.modules import Function, Module, Scope, last_name, literal, module_of

_BATCH_KICKOFFS = ("kickoff_for_each", "kickoff_for_each_async", "akickoff_for_each")
KICKOFFS = ("kickoff", "kickoff_async", "akickoff", *_BATCH_KICKOFFS)


class Kickoff(NamedTuple):
    crew: ast.ClassDef
    crew_file: File
    place: Place
    inputs: frozenset[str] | None
    """None if they cannot all be seen."""


def kickoffs_in(file: File) -> list[Kickoff]:
    module = module_of(file) if "kickoff" in file.text else None
    return list(_kickoffs(module)) if module else []


def _kickoffs(module: Module) -> Iterator[Kickoff]:
    scope_of = cache(Scope)
    for call in module.scope.nodes:
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            continue
        if call.func.attr in KICKOFFS:
            chain = scopes_around(module, call, scope_of)
            if found := _crew_of(module, chain, call.func.value):
                given = [*call.args, *(word.value for word in call.keywords if word.arg in ("inputs", None))]
                inputs = _keys(chain, given[0], call.func.attr in _BATCH_KICKOFFS) if given else frozenset()
                yield Kickoff(found[1], found[0].file, module.place(given[0] if given else call), inputs)


def scopes_around(module: Module, node: ast.AST, scope_of: Callable[[ast.AST], Scope]) -> list[Scope]:
    """That of the outermost function, if there is one, then the module's."""
    found = []
    while node is not module.tree:
        if isinstance(node := module.scope.parents[node], Function):
            found.append(node)
    return [*map(scope_of, found[-1:]), module.scope]


def owner(chain: list[Scope], node: ast.expr) -> Scope:
    """The scope to which a variable belongs."""
    return next((scope for scope in chain if getattr(node, "id", None) in scope.written), chain[0])


def _crew_of(module: Module, chain: list[Scope], node: ast.expr) -> tuple[Module, ast.ClassDef] | None:
    """The class in `Class().crew()`, where either step may be behind a variable."""
    crew = owner(chain, node).value(node)
    if not isinstance(crew, ast.Call) or not isinstance(crew.func, ast.Attribute):
        return None
    instance = owner(chain, crew.func.value).value(crew.func.value)
    return module.find_class(instance.func) if isinstance(instance, ast.Call) else None


def _keys(chain: list[Scope], node: ast.expr, is_batch: bool) -> frozenset[str] | None:
    scope = owner(chain, node)
    value = scope.value(node)
    if value is not node and not all(_leaves_alone(scope, parent) for _, parent in scope.sinks(value)):
        return None
    keys: list[str | None] = []
    for item in value.elts if is_batch and isinstance(value, ast.List) else [value]:
        if isinstance(item, ast.Dict):
            keys += map(literal, item.keys)
        elif isinstance(item, ast.Call) and last_name(item.func) == "dict" and not item.args:
            keys += (word.arg for word in item.keywords)
        else:
            return None
    return None if None in keys else frozenset(filter(None, keys))


def _leaves_alone(scope: Scope, user: ast.AST) -> bool:
    call = scope.parents[user] if isinstance(user, ast.keyword) else user
    if isinstance(call, ast.Call):
        return last_name(call.func) in (*KICKOFFS, "train", "test", "print")
    return isinstance(user, ast.FormattedValue) or (isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Load))


def added_by_hooks(crew: CrewClass) -> set[str] | None:
    """The inputs that `@before_kickoff` methods may add. None if they cannot all be seen."""
    added: set[str | None] = set()
    for hook in crew.marked("before_kickoff"):
        if not hook.scope or not isinstance(hook.node, Function) or len(hook.node.args.args) < 2:
            return None
        name, scope = hook.node.args.args[1].arg, hook.scope
        for node in scope.nodes:
            if isinstance(node, ast.Return) and getattr(node.value, "id", None) != name:
                return None
            if isinstance(node, ast.Name) and node.id == name:
                user = scope.parents[node]
                if isinstance(user, ast.Subscript):
                    added.add(literal(user.slice))
                elif not (isinstance(user, ast.Return) or last_name(user) == "get" or _leaves_alone(scope, user)):
                    return None
    return None if None in added else set(filter(None, added))
