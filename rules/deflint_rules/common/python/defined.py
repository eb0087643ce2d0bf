"""The project's functions and classes, as a framework sees them when it is given one."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from deflint.api import File, Node, Place
from deflint_rules.common.python.calls import Call, Use, call_at
from deflint_rules.common.python.classes import external_base, fields_of, lineage
from deflint_rules.common.python.evaluate import any_run, attribute, frame_at, named
from deflint_rules.common.python.functions import defaults_of, results, undecorated
from deflint_rules.common.python.meanings import Frame, Value, unknown
from deflint_rules.common.python.mentions import mentions_of
from deflint_rules.common.python.nodes import PythonNode, node_of, wrapped_by
from deflint_rules.common.python.running import Runs, runs
from deflint_rules.common.python.scopes import Callable, FunctionDef, Loop, Module, Try, dotted, module_of, start_of
from deflint_rules.common.python.uses import Step, reads_of, uses_of


class Parameter(NamedTuple):
    name: str
    kind: Literal["positional", "either", "keyword", "*", "**"]
    has_default: bool
    annotation: PythonNode | None
    at: ast.arg
    module: Module

    @property
    def place(self) -> Place:
        place = self.module.place(self.at)
        return place._replace(end=place.start + len(self.name))


def _annotation(at: ast.expr | None, frame: Frame) -> PythonNode | None:
    if at is None:
        return None
    value = frame.value(at)
    if value.text is not None:  # A name in quotes.
        module = frame.module
        is_bound = value.text in module.top.bindings
        value = named(value.text, module.end, any_run(module.top)) if is_bound else unknown(at, frame)
    return node_of(value, at, frame.module, "annotation")


class _Defined:
    def __init__(self, value: Value) -> None:
        self._value, self._frame, self._module = value, value.frame, value.frame.module
        self._scope = self._module.scope(value.at)
        self.name = value.name
        self.file = self._module.file

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Defined) and other._value.at is self._value.at

    def __hash__(self) -> int:
        return hash(self._value.at)

    @property
    def place(self) -> Place:
        """Its name in its definition."""
        place = self._module.place(self._value.at)
        start = place.start + place.text.find(f" {self.name}") + 1
        return place._replace(start=start, end=start + len(self.name)) if f" {self.name}" in place.text else place

    @property
    def heading(self) -> Place:
        """The line that starts with `def` or `class`."""
        return self._module.place(self._value.at)

    @property
    def docstring(self) -> PythonNode | None:
        match getattr(self._value.at, "body", None):
            case [ast.Expr(ast.Constant(str()) as text), *_]:
                return node_of(any_run(self._scope).value(text), text, self._module, "docstring")
        return None

    @property
    def decorators(self) -> list[Call]:
        return [call_at(each, self._frame) for each in getattr(self._value.at, "decorator_list", ())]

    def runs(self, decorators: Collection[str] = ()) -> Runs:
        """Whether the definition itself is carried out."""
        return runs(self._value.at, self._frame, decorators)


class Function(_Defined):
    """A function, a lambda, or a method with or without its object."""

    @property
    def _tree(self) -> Callable:
        assert isinstance(self._value.at, Callable)
        return self._value.at

    @property
    def _run(self) -> Frame:
        """Any run of it, with what it closes over."""
        if self._frame is any_run(self._frame.scope):
            return any_run(self._scope)
        found: Frame = self._module.kept.setdefault(
            (self._scope, self._frame), Frame(self._scope, self._frame.evaluate, self._frame)
        )
        return found

    @property
    def is_async(self) -> bool:
        return isinstance(self._tree, ast.AsyncFunctionDef)

    @property
    def is_generator(self) -> bool:
        return any(self._module.inside(self._scope, kind) for kind in (ast.Yield, ast.YieldFrom))

    @property
    def is_bound(self) -> bool:
        return self._value.owner is not None

    @property
    def is_mentioned(self) -> bool:
        """Whether other code in the project may use it."""
        return bool(mentions_of(self._run))

    @property
    def owner(self) -> Class | None:
        """The class in whose body it is defined."""
        scope = self._frame.scope
        return Class(frame_at(self._module, scope.tree).value(scope.tree)) if scope.is_class else None

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Less the `self` of a bound method."""
        given = self._tree.args
        kinds: list[tuple[ast.arg | None, Literal["positional", "either", "keyword", "*", "**"]]] = [
            *((each, "positional") for each in given.posonlyargs),
            *((each, "either") for each in given.args),
            (given.vararg, "*"),
            *((each, "keyword") for each in given.kwonlyargs),
            (given.kwarg, "**"),
        ]
        defaults = defaults_of(given)
        found = [
            Parameter(
                each.arg, kind, each.arg in defaults, _annotation(each.annotation, self._frame), each, self._module
            )
            for each, kind in kinds
            if each
        ]
        return found[1:] if self.is_bound and found and found[0].kind in ("positional", "either") else found

    def accepts(self, count: int = 0, keywords: Collection[str] = ()) -> bool:
        """Whether it can be called with so many positional arguments and these keywords."""
        given = self._tree.args
        return accepts(given, count + self.is_bound, keywords)

    @property
    def return_annotation(self) -> PythonNode | None:
        return _annotation(getattr(self._tree, "returns", None), self._frame)

    @cached_property
    def returns(self) -> list[PythonNode]:
        """What each `return` gives, with its parameters unknown. See also `may_fall_through`."""
        return [node_of(value, at, self._module, "return") for value, at in results(self._run)]

    def returns_for(self, argument: PythonNode) -> list[PythonNode]:
        """As `returns`, given its first argument."""
        run = Frame(self._scope, self._frame.evaluate, self._frame)
        run.arguments |= {each.name: argument.meaning for each in self.parameters[:1]}
        return [node_of(value, at, self._module, "return") for value, at in results(run)]

    @property
    def may_fall_through(self) -> bool:
        """Whether its end may be reached, where it returns None."""
        return not isinstance(self._tree, ast.Lambda) and not _ends(self._tree.body)

    @property
    def calls(self) -> list[Call]:
        """Those in its own body."""
        return [call_at(each, self._run) for each in self._module.inside(self._scope, ast.Call)]

    def uses_of(self, parameter: str) -> list[Use]:
        """What it does with a parameter, also in the helpers that it passes it to. To return it is to let it escape."""
        if (key := (Use, self._value, parameter)) not in self._module.kept:
            binding = next(iter(self._scope.bindings.get(parameter, ())), None)
            run = Frame(self._scope, self._frame.evaluate, self._frame)
            starts = reads_of(binding, parameter, Step(binding, run)) if binding else ()
            self._module.kept[key] = [Use.of(each) for each in uses_of(*starts, boundary=run)]
        return list(self._module.kept[key])


def accepts(given: ast.arguments, count: int = 0, keywords: Collection[str] = ()) -> bool:
    """Whether a function with these parameters can be called with so many positional arguments and these keywords."""
    positional = [each.arg for each in (*given.posonlyargs, *given.args)]
    by_name = {each.arg for each in (*given.args, *given.kwonlyargs)}
    filled = {*positional[:count], *by_name.intersection(keywords), *defaults_of(given)}
    has_room = (count <= len(positional) or given.vararg) and (by_name.issuperset(keywords) or given.kwarg)
    is_twice = by_name.intersection(keywords, positional[:count])
    return bool(has_room) and not is_twice and filled.issuperset([*positional, *by_name])


def _ends(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _ends(last.body) and _ends(last.orelse)
    if isinstance(last, Try):
        return _ends(last.finalbody) or (
            _ends(last.orelse or last.body) and all(_ends(each.body) for each in last.handlers)
        )
    if isinstance(last, ast.With | ast.AsyncWith):
        return _ends(last.body)
    if isinstance(last, ast.Match):
        return all(_ends(each.body) for each in last.cases)
    return isinstance(last, ast.Return | ast.Raise) or (
        isinstance(last, ast.While) and getattr(last.test, "value", 0) is True
    )


class Field(NamedTuple):
    annotation: PythonNode | None
    default: PythonNode | None
    place: Place


class Class(_Defined):
    """One of the project's classes."""

    @property
    def base(self) -> str:
        """The dotted name of the first external class that it derives from, but for `ABC` and `Generic`."""
        return external_base(self._value)

    @property
    def external_bases(self) -> list[str]:
        return [each.name for each in lineage(self._value) if each.kind == "external"]

    @property
    def lineage(self) -> list[Class]:
        """It and the project's classes that it derives from."""
        return [Class(each) for each in lineage(self._value) if each.kind == "class"]

    @property
    def is_open(self) -> bool:
        """Whether one of its bases is not known."""
        return any(each.kind not in ("class", "external") for each in lineage(self._value))

    @property
    def keywords(self) -> dict[str, PythonNode]:
        """Those after its bases, such as `total=False`."""
        given = (each for each in getattr(self._value.at, "keywords", ()) if each.arg)
        return {each.arg: node_of(self._frame.value(each.value), each.value, self._module, each.arg) for each in given}

    @property
    def fields(self) -> dict[str, Field]:
        """The annotated and the assigned names of its body, with those of its own bases."""
        return {name: field for each in reversed(self.lineage) for name, field in each.own_fields()}

    def own_fields(self) -> Iterator[tuple[str, Field]]:
        """The annotated and the assigned names of its own body."""
        body, module, annotated = self._frame.of(self._scope), self._module, fields_of(self._value)
        bound = {name: each[-1] for name, each in self._scope.bindings.items() if isinstance(each[-1], ast.Name)}
        for name in {**annotated, **bound}:
            at = bound.get(name) or annotated[name].target
            given = getattr(module.parents[at], "value", None)
            default = node_of(body.value(at), given, module, name) if given else None
            yield (
                name,
                Field(
                    _annotation(annotated[name].annotation if name in annotated else None, body),
                    default,
                    module.place(at),
                ),
            )

    @property
    def methods(self) -> dict[str, Function]:
        """Those in its own body, in order, without their decorators and with `self` bound."""
        body, found = self._frame.of(self._scope), dict[str, Function]()
        for each in getattr(self._value.at, "body", ()):
            if isinstance(each, FunctionDef):
                is_static = "staticmethod" in map(dotted, each.decorator_list)
                found[each.name] = Function(
                    Value("function", each, body, name=each.name, owner=None if is_static else self._value)
                )
        return found

    @property
    def classes(self) -> dict[str, Class]:
        """Those in its own body."""
        body, statements = self._frame.of(self._scope), getattr(self._value.at, "body", ())
        return {each.name: Class(body.value(each)) for each in statements if isinstance(each, ast.ClassDef)}

    @property
    def is_plain(self) -> bool:
        """Whether its body has no branch or loop, so that its fields, methods and classes are all that it has."""
        compound = ast.If | ast.With | ast.Match | ast.Delete | Loop | Try
        return not any(isinstance(each, compound) for each in getattr(self._value.at, "body", ()))

    @property
    def uses_of_self(self) -> list[Use]:
        """What its own methods do with `self`."""
        module = self._module
        reads = (each for each in module.reads.get("self", ()) if self._value.at in module.ancestors(each))
        return [Use.of(each) for each in uses_of(*(Step(each, frame_at(module, each)) for each in reads))]

    def defines(self, name: str) -> bool:
        """Whether it or an own base has a member of this name."""
        return any(name in each._scope.bindings or name in fields_of(each._value) for each in self.lineage)

    def member(self, name: str) -> PythonNode:
        """`self.name` in any instance."""
        instance = Value("instance", self._value.at, self._frame, name=self.base, owner=self._value)
        return node_of(attribute(instance, name, self._value.at, self._frame), self._value.at, self._module, name)


def function_of(node: Node) -> Function | None:
    """The project's function that a value is. A decorated one is not: see `decorated_by`."""
    if not (isinstance(node, PythonNode) and node.kind == "function"):
        return None
    kept = node.meaning.frame.module.kept
    found: Function = kept.get(node.meaning) or kept.setdefault(node.meaning, Function(node.meaning))
    return found


def class_of(node: Node) -> Class | None:
    """The project's class that a value is, or is an instance of."""
    value = node.meaning if isinstance(node, PythonNode) else None
    owner = value.owner if value and value.kind == "instance" else value
    return Class(owner) if owner and owner.kind == "class" else None


def class_called(call: Call) -> Class | None:
    """The project's class that a call makes an instance of, or whose `__init__` it hands on from."""
    receiver = call.word == "__init__" and call.receiver
    return class_of(receiver) if receiver else class_of(call.callee) if call.callee.kind == "class" else None


def decorated_by(call: Call) -> Function | None:
    """For a decorator, the function below it and any others."""
    wrapped = wrapped_by(call.at, call.frame)
    return Function(undecorated(wrapped)) if wrapped else None


def function_around(code: Call | Use) -> Function | None:
    frame = code.frame if isinstance(code, Call) else code.found.step.frame
    module, tree = frame.module, frame.scope.tree
    return Function(undecorated(frame_at(module, tree).value(tree))) if isinstance(tree, Callable) else None


def classes_in(file: File) -> list[Class]:
    module = module_of(file)
    return [Class(frame_at(module, each).value(each)) for each in sorted(module.nodes[ast.ClassDef], key=start_of)]
