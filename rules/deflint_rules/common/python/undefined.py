"""What makes the arguments of a framework's call fail before the framework sees them."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from deflint.api import Problem, quote
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.calls import Call, call_at
from deflint_rules.common.python.defined import class_called, function_of
from deflint_rules.common.python.imports import likely_roots
from deflint_rules.common.python.resolve import LIKELY, Resolver
from deflint_rules.common.python.scopes import dotted


def argument_problems(call: Call) -> Iterator[Problem]:
    module = call.frame.module
    for each in ast.walk(call.at):
        problem = None
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load) and LIKELY.is_unbound(module, each):
            problem = _unbound(call, each)
        elif isinstance(each, ast.Attribute | ast.Call) and _runs_with(each, call):
            problem = _absent(call, each) if isinstance(each, ast.Attribute) else _unfit(call_at(each, call.frame))
        if problem:
            yield problem


def _runs_with(node: ast.AST, call: Call) -> bool:
    module = call.frame.module
    return module.branches(node) == module.branches(call.at) and module.scope_of(node) is call.frame.scope


def _unbound(call: Call, name: ast.Name) -> Problem:
    module = call.frame.module
    scope = module.scope_of(name)
    is_later = name.id in scope.bindings
    message = f"{quote(name.id)} is {'used before it is defined' if is_later else 'not defined'}"
    problem = Problem(module.place(name), message, "define it above" if is_later else "define or import it")
    return unknown_name(problem, () if is_later else (*scope.bindings, *module.top.bindings), name=name.id)


def _absent(call: Call, at: ast.Attribute) -> Problem | None:
    """For `module.name`, where the module is the project's and lacks the name."""
    owner, module = call.frame.value(at.value), call.frame.module
    source = owner.key if owner.kind == "module" and owner.key.is_file and owner.key.name != "__init__.py" else None
    if (
        not source
        or source.is_ignored
        or any(not isinstance(each.ctx, ast.Load) for each in module.attributes[at.attr])
    ):
        return None
    # An absolute import of one word may as well mean an installed module.
    if "." not in owner.name and source.parent is not call.file.parent:
        return None
    resolver = Resolver(likely_roots(source))
    symbol = resolver.exported(source, at.attr)
    if symbol.kind != "absent" or len(symbol.files) > 1 or "sys.path" in call.file.text:
        return None
    place = module.place(at)
    problem = Problem(
        place._replace(start=max(place.start, place.end - len(at.attr))),
        f"{quote(source.project_path)} has no {quote(at.attr)}",
        f"define it there, or correct {quote(dotted(at))}",
        because=symbol.consulted,
    )
    return unknown_name(problem, resolver.names(source), name=at.attr)


def _unfit(call: Call) -> Problem | None:
    """For a call of one of the project's functions or classes, with arguments that it cannot take."""
    own = class_called(call) if call.word != "__init__" else None
    function = own.methods.get("__init__") if own else function_of(call.callee)
    if not function or function.decorators or (own and (own.decorators or own.keywords)) or not call.node.is_complete:
        return None
    keys = [each.key for each in call.node.entries()]
    if function.accepts(sum(isinstance(key, int) for key in keys), [key for key in keys if isinstance(key, str)]):
        return None
    names = ", ".join(each.kind + each.name if "*" in each.kind else each.name for each in function.parameters)
    message, related = f"{quote(call.word)} cannot take these arguments", [(function.place, "it is defined here")]
    return Problem(call.place, message, f"it takes ({names})", related=related, because=[function.file])
