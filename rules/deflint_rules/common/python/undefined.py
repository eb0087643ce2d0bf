"""What makes the arguments of a framework's call fail before the framework sees them."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator

from deflint.api import Problem, near_miss, quote
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.calls import Call, call_at
from deflint_rules.common.python.classes import is_set_in, lineage, member_of, members_of, rewrites_fields
from deflint_rules.common.python.defined import class_called, function_of
from deflint_rules.common.python.imports import likely_roots
from deflint_rules.common.python.meanings import Value
from deflint_rules.common.python.resolve import LIKELY, Resolver
from deflint_rules.common.python.scopes import dotted, walk
from deflint_rules.common.references import similar_path

_MINDS_FILES = re.compile(r"\.(?:exists|is_?file|write\w*)\(|FileNotFoundError|OSError")


def argument_problems(call: Call) -> Iterator[Problem]:
    module = call.frame.module
    for each in walk(call.at):
        problem = None
        if isinstance(each, ast.Name):
            # `_` stands for the field of an f-string that only a newer Python parses.
            is_unbound = isinstance(each.ctx, ast.Load) and each.id != "_" and LIKELY.is_unbound(module, each)
            problem = _unbound(call, each) if is_unbound else None
        elif isinstance(each, ast.Subscript) and _runs_with(each, call):
            problem = _no_key(call, each)
        elif isinstance(each, (ast.Attribute, ast.Call)) and _runs_with(each, call):
            problem = _absent(call, each) if isinstance(each, ast.Attribute) else _unfit(call_at(each, call.frame))
        if problem:
            yield problem


def file_problems(call: Call) -> Iterator[Problem]:
    """For each argument that is the text of a file which the project lacks, unless the code looks first or writes."""
    for entry in call.node.entries():
        path, module = entry.read_from, entry.meaning.frame.module
        if not (path and os.path.isabs(path)) or _MINDS_FILES.search(module.file.text):
            continue
        file = call.file.join(path)
        if file.is_absent and not (file.is_outside or file.is_ignored):
            meant = similar_path(call.file.join(call.file.project.root), file.project_path)
            help = f"did you mean {quote(meant)}?" if meant else "add it, or correct the path"
            message = f"the file {quote(file.project_path)} does not exist"
            yield Problem(entry.written, message, help, error_type="file_not_found", because=[module.file, file])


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
    if owner.kind in ("instance", "class"):
        return _no_member(call, at, owner)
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


def _no_member(call: Call, at: ast.Attribute, owner: Value) -> Problem | None:
    """For `x.name`, where the class of `x` is the project's and has a member that is spelt nearly so."""
    own = owner if owner.kind == "class" else owner.owner
    if not own or own.kind != "class" or member_of(owner, own, at.attr, at, call.frame):
        return None
    classes = lineage(own)
    # A decorator may add members, as `@CrewBase` does.
    if any(each.kind != "class" or getattr(each.at, "decorator_list", None) for each in classes) or rewrites_fields(
        own
    ):
        return None
    names = [name for each in classes for name in members_of(each)]
    modules = [call.frame.module, *(each.frame.module for each in classes)]
    guess = near_miss(at.attr, names)
    meant = guess and (guess.certain or not isinstance(owner.at, ast.arg))  # `self` may be of a subclass.
    if not meant or at.attr in names or "__getattr__" in names or any(is_set_in(one, at.attr) for one in modules):
        return None
    place = call.frame.module.place(at)
    place = place._replace(start=max(place.start, place.end - len(at.attr)))
    problem = Problem(place, f"{own.name} has no {quote(at.attr)}", because=[each.file for each in modules])
    return unknown_name(problem, names, name=at.attr)


def _no_key(call: Call, at: ast.Subscript) -> Problem | None:
    """For `x["key"]`, where `x` is a dict that is seen whole and has a key that is spelt nearly so."""
    whole, key = call.frame.value(at.value), getattr(at.slice, "value", None)
    entries = whole.entries if whole.kind == "mapping" else None
    if not (entries and isinstance(key, str)) or key in entries or not all(isinstance(one, str) for one in entries):
        return None
    if not (meant := near_miss(key, entries)):
        return None
    message, help = f"the dict has no key {quote(key)}", f"did you mean {quote(meant.word)}?"
    return Problem(call.frame.module.place(at.slice), message, help, because=[call.file, whole.frame.module.file])


def _unfit(call: Call) -> Problem | None:
    """For a call of one of the project's functions or classes, with arguments that it cannot take."""
    own = class_called(call) if call.word != "__init__" else None
    function = own.methods.get("__init__") if own else function_of(call.callee)
    if not function or function.decorators or (own and (own.decorators or own.keywords)) or not call.node.is_complete:
        return None
    keys = [each.key for each in call.node.entries()]
    count = sum(isinstance(key, int) for key in keys)
    if function.accepts(count, [key for key in keys if isinstance(key, str)]):
        return None
    names = ", ".join(each.kind + each.name if "*" in each.kind else each.name for each in function.parameters)
    unfilled = (each for each in function.parameters[count:] if not (each.has_default or "*" in each.kind))
    lacking = next((each.name for each in unfilled if each.name not in keys), None)
    fault = f"is given no {quote(lacking)}" if lacking else "cannot take these arguments"
    message, related = f"{quote(call.word)} {fault}", [(function.place, "it is defined here")]
    return Problem(call.place, message, f"it takes ({names})", related=related, because=[function.file])
