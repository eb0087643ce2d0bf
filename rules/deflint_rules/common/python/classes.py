"""The project's classes and their instances: ancestors, fields, methods and attributes of `self`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from deflint_rules.common.python.changes import is_blank, left_open
from deflint_rules.common.python.functions import arguments_of, called, returned
from deflint_rules.common.python.meanings import Frame, Value, one_of, run_in, unknown
from deflint_rules.common.python.scopes import FunctionDef, Module, dotted

_REWRITING = ("setattr", "__setattr__", "__dict__", "validator", "field_validator", "model_validator", "root_validator")


def lineage(owner: Value) -> list[Value]:
    """A class and its ancestors, own and external, in about the order in which attributes are looked up."""
    found = [owner]
    for each in found:  # The list grows as it is walked.
        bases = [each.frame.value(base) for base in getattr(each.at, "bases", ())] if each.kind == "class" else []
        index = found.index(each) + 1
        found[index:index] = [base for base in bases if all(base.at is not other.at for other in found)]
    return found


def external_base(owner: Value) -> str:
    """The first external class that an own one derives from. Empty if there is none, or it is not known."""
    names = (each.name for each in lineage(owner) if each.kind == "external")
    return next((name for name in names if not name.startswith(("typing", "abc.", "object"))), "")


def instance_of(owner: Value, at: ast.AST, frame: Frame) -> Value:
    return Value("instance", at, frame, name=external_base(owner), owner=owner)


def super_in(call: ast.Call, frame: Frame) -> Value:
    """`super()`, as an instance whose `key` says so."""
    outer = frame.outer
    if not (outer and outer.scope.is_class and outer.outer):
        return unknown(call, frame)
    found = instance_of(
        Value("class", outer.scope.tree, outer.outer, name=getattr(outer.scope.tree, "name", "")), call, frame
    )
    found.key = "super"
    return found


def member_of(owner: Value, own: Value, name: str, at: ast.AST, frame: Frame) -> Value | None:
    """An attribute of an own class or of its instance, where the project's code gives it one."""
    classes = [each for each in lineage(own)[owner.key == "super" :] if each.kind == "class"]
    stored = [value for each in classes for value in _stored(owner, each, name)] if owner.kind == "instance" else []
    if stored:
        # Other code is to set an empty one, or to fill it.
        return one_of(map(left_open, stored) if all(map(is_blank, stored)) else stored, at, frame)
    for each in classes:
        body = each.frame.of(each.frame.module.scope(each.at))
        for binding in body.scope.reaching(name, None)[:1]:
            if isinstance(binding, FunctionDef):
                return _method(body.value(binding), owner, own, at, frame)
            value = body.value(binding)
            return _field(value, owner, own, name, at, frame)
    is_field = any(name in fields_of(each) for each in classes)
    return _field(None, owner, own, name, at, frame) if is_field else None


def members_of(own: Value) -> list[str]:
    """The names that one class binds in its body, or on `self`."""
    module = own.frame.module
    stored = (each for each in module.nodes[ast.Attribute] if isinstance(each.ctx, ast.Store))
    on_self = (each.attr for each in stored if own.at in module.ancestors(each))
    return [*module.scope(own.at).bindings, *fields_of(own), *on_self]


def fields_of(owner: Value) -> dict[str, ast.AnnAssign]:
    body = getattr(owner.at, "body", ())
    return {
        each.target.id: each for each in body if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
    }


def _method(function: Value, owner: Value, own: Value, at: ast.AST, frame: Frame) -> Value:
    marks = {dotted(each).rpartition(".")[2] for each in getattr(function.at, "decorator_list", ())}
    if function.kind != "function" or "staticmethod" in marks or (owner.kind == "class" and "classmethod" not in marks):
        return function
    bound = Value(
        "function", function.at, function.frame, name=function.name, owner=own if "classmethod" in marks else owner
    )
    if marks.isdisjoint(("property", "cached_property")):
        return bound
    return returned(bound, run_in(function.frame.module.scope(function.at), frame.evaluate), at, frame)


def _field(default: Value | None, owner: Value, own: Value, name: str, at: ast.AST, frame: Frame) -> Value:
    """A class's attribute, or a field of a dataclass or a model, which its instance may have been given."""
    if (
        default
        and default.kind == "instance"
        and isinstance(default.at, ast.Call)
        and default.name.lower().endswith(".field")
    ):
        given = arguments_of(default.at, default.frame)
        default = next((given[key].value for key in ("default", 0) if key in given), None)
    is_field = owner.kind == "instance" and any(
        name in fields_of(each) for each in lineage(own) if each.kind == "class"
    )
    is_sure = not is_set_in(frame.module, name) and not (default and is_set_in(default.frame.module, name))
    is_sure = is_sure and not (owner.kind == "instance" and rewrites_fields(own))
    if is_field and isinstance(owner.at, ast.Call) and owner.key != "super":
        given = arguments_of(owner.at, owner.frame)
        default = given[name].value if name in given else default
        is_sure = (
            is_sure and (name in given or all(isinstance(key, str) for key in given)) and "Settings" not in owner.name
        )
    elif is_field or (default and isinstance(owner.at, ast.arg) and is_blank(default)):
        is_sure = False  # An empty one stands in for that of a subclass.
    return default if default and is_sure else one_of([unknown(at, frame), *([default] if default else [])], at, frame)


def rewrites_fields(own: Value) -> bool:
    """Whether a class sets attributes by computed names, or has validators that may return other values."""
    for each in (each for each in lineage(own) if each.kind == "class"):
        module = each.frame.module
        marks = (
            node for word in _REWRITING for node in (*module.reads.get(word, ()), *module.attributes.get(word, ()))
        )
        if any(each.at in module.ancestors(node) for node in marks):
            return True
    return False


def is_set_in(module: Module, name: str) -> bool:
    return any(not isinstance(each.ctx, ast.Load) for each in module.attributes.get(name, ()))


def _stored(instance: Value, own: Value, name: str) -> Iterator[Value]:
    """What the methods of one class assign to `self.name`."""
    module = own.frame.module
    for target in module.attributes.get(name, ()):
        if (
            isinstance(target.ctx, ast.Store)
            and dotted(target) == f"self.{name}"
            and own.at in module.ancestors(target)
        ):
            run: Frame | None = None
            method = (scope := module.scope_of(target)).tree
            if (
                getattr(method, "name", "") == "__init__"
                and isinstance(instance.at, ast.Call)
                and instance.owner is own
            ):
                run = called(
                    Value("function", method, own.frame.at(module, method), owner=instance), instance.at, instance.frame
                )
            yield (run or instance.frame.of(scope)).value(target)
