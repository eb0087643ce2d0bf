"""The calls in a module, each with its arguments as a node and with what becomes of its result."""

from __future__ import annotations

import ast
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from deflint.api import File, Node, Place, Unknown
from deflint_rules.common.python.classes import external_base
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.functions import is_off
from deflint_rules.common.python.meanings import LISTS, Entry, Frame, Value, key_of
from deflint_rules.common.python.mentions import has_parameters, run_of, runs_of
from deflint_rules.common.python.nodes import PythonNode, arguments_at, made_at, node_of, possible_nodes
from deflint_rules.common.python.running import Runs, runs, runs_with_its_function
from deflint_rules.common.python.scopes import Comprehension, Loop, Module, dotted, end_of, module_of, start_of, walk
from deflint_rules.common.python.uses import Found, How, Step, uses_of

_MAX_TURNS = 2000
_MAX_JUDGED = 50


class Call:
    """A call in one run of its function, or a decorator. There is one object for each, so `is` compares results."""

    def __init__(self, at: ast.expr, frame: Frame) -> None:
        self.at, self.frame = at, frame
        self._callee = at.func if isinstance(at, ast.Call) else at
        self.file = frame.module.file
        written = self._callee.value if isinstance(self._callee, ast.Subscript) else self._callee
        self.word: str = getattr(written, "attr", None) or getattr(written, "id", "")
        """The last word of what is called, as it is written."""

    def __repr__(self) -> str:
        return f"Call({self.name}, {self.file.name}:{self.at.lineno})"

    @cached_property
    def callee(self) -> PythonNode:
        value = self.frame.value(self._callee)
        # A decorator without parentheses also stands for the function that it wraps.
        is_applied = self._callee is self.at and value.at is self.at and isinstance(value.key, Value)
        return node_of(value.owner if is_applied and value.owner else value, self._callee, self.frame.module)

    @cached_property
    def name(self) -> str:
        """The dotted name of what is called, as it is imported. Empty unless that is external.

        For an own class, and for `super().__init__`, it is that of the external base. For a method it follows the
        name of the call that made the object: `langgraph.graph.StateGraph.add_node.add_edge`.
        """
        callee = self.callee.meaning
        if callee.kind == "class":
            return external_base(callee)
        return callee.name.removesuffix(".__init__") if callee.kind == "external" else ""

    @property
    def result(self) -> PythonNode:
        return node_of(self.frame.value(self.at), self.at, self.frame.module)

    @property
    def receiver(self) -> PythonNode | None:
        """For a method, the object."""
        callee, frame = self._callee, self.frame
        return (
            node_of(frame.value(callee.value), callee.value, frame.module)
            if isinstance(callee, ast.Attribute)
            else None
        )

    @cached_property
    def node(self) -> PythonNode:
        """The arguments, by keyword and by position. A finding on it goes to the name that is called."""
        return self.bind()

    def bind(self, *positional: str) -> PythonNode:
        """As `node`, with the positional arguments under the names of their parameters."""
        return arguments_at(self.at, self.frame, positional)

    @property
    def place(self) -> Place:
        return self.node.place

    @property
    def given_at(self) -> Place:
        """The expression that is called."""
        return self.frame.module.place(self._callee)

    @property
    def variable(self) -> str:
        """The variable or attribute that the result is assigned to, else the function that returns it, else empty."""
        module = self.frame.module
        match module.parents[self.at]:
            case ast.Assign([target, *_]) | ast.AnnAssign(target):
                return dotted(target).rpartition(".")[2]
            case ast.Return():
                return getattr(self.frame.scope.tree, "name", "")
        return ""

    @cached_property
    def site(self) -> Call:
        """The same written call, in any run of its function."""
        return call_at(self.at, frame_at(self.frame.module, self.at))

    @property
    def variants(self) -> list[Call]:
        """The same written call in each run that the project starts, where it has the caller's arguments."""
        frame = self.frame
        is_open = not frame.caller and has_parameters(frame.scope) and self._reads_variables()
        return [call_at(self.at, run) for run in runs_of(frame)] if is_open else []

    def during(self, caller: Call) -> Call:
        """The same written call in the run of its function that another call starts."""
        at, frame = caller.at, caller.frame
        run = isinstance(at, ast.Call) and run_of(frame.value(at.func), at, frame, self.frame.scope)
        return call_at(self.at, run) if run and run.scope is self.frame.scope else self.site

    @property
    def turns(self) -> list[Call]:
        """The same call for each item of the loops and comprehensions around it, as far as their items are known."""
        frames = [self.frame]
        for loop, side in self.frame.module.branches(self.at):
            heads = [loop] if isinstance(loop, ast.For) and side else getattr(loop, "generators", ())
            for head in () if any(getattr(each, "ifs", None) for each in heads) else heads:
                turns = [turn for frame in frames for turn in _turns(loop, head, frame)]
                frames = turns if len(turns) <= _MAX_TURNS else frames
        return [call_at(self.at, frame) for frame in frames]

    @property
    def sure_turns(self) -> list[Call]:
        """The first of `turns`, without any that a condition or a `break` may keep from running."""
        module = self.frame.module
        turns = [each for each in self.turns[:_MAX_JUDGED] if each is not self and each.runs_with_its_function]
        loops = {each.construct for each in module.branches(self.at)}
        jumps = module.all(ast.Break, ast.Return) if turns else ()
        return turns[:1] if any(loops.intersection(module.ancestors(jump)) for jump in jumps) else turns

    def _reads_variables(self) -> bool:
        names = (each.id for each in walk(self.at) if isinstance(each, ast.Name))
        return any(name in self.frame.scope.bindings and name != "self" for name in names)

    @property
    def callers(self) -> list[File]:
        """The files of the calls that lead to this run."""
        return [each.frame.module.file for each in self.frame.callers()]

    def runs(self, decorators: Collection[str] = ()) -> Runs:
        """A function under one of the `decorators`, by dotted name, counts as run. This may search the project."""
        return runs(self.at, self.frame, decorators)

    @property
    def is_off(self) -> bool:
        """Whether it lies in a branch that is certainly not taken."""
        return is_off(self.at, self.frame)

    @property
    def runs_with_its_function(self) -> bool:
        return runs_with_its_function(self.at, self.frame)

    @property
    def is_repeated(self) -> bool:
        """Whether it lies in a loop or a comprehension."""
        return any(isinstance(each.construct, Loop | Comprehension) for each in self.frame.module.branches(self.at))

    def is_sure_before(self, later: Call) -> bool:
        """Whether it has run, just once, whenever another call runs."""
        mine, theirs = (_path(each.at, each.frame) for each in (self, later))
        shared = next((index for index, pair in enumerate(zip(mine, theirs, strict=False)) if pair[0] != pair[1]), None)
        if shared is None or mine[shared][1] is not theirs[shared][1]:
            return False
        (one, frame), (other, _) = mine[shared], theirs[shared]
        module = frame.module
        is_first = start_of(one) < start_of(other) or other in module.ancestors(one)
        is_first = is_first and one not in module.ancestors(other)
        is_sure = module.always_precedes(module.branches(one), module.branches(other)) or (
            isinstance(self.frame, _Turn) and one is self.at and self.runs_with_its_function
        )
        return (
            is_first
            and is_sure
            and all(
                runs_with_its_function(*each) and not each[1].module.branches(each[0]) for each in mine[shared + 1 :]
            )
        )

    @cached_property
    def uses(self) -> Sequence[Use]:
        """What is done with the result outside tests, in any module. This may search the project."""
        return [Use.of(each) for each in uses_of(Step(self.at, self.frame))] if isinstance(self.at, ast.Call) else []

    def methods(self, chaining: Collection[str] = ()) -> list[Use]:
        """All its `uses`, and in their order those of the results of the methods that return the object itself."""
        found = list(self.uses)
        for use in found:  # The list grows as it is walked.
            if use.call and use.how == "method" and use.name in chaining:
                found += (each._replace(is_certain=each.is_certain and use.is_certain) for each in use.call.uses)
        return sorted(
            {use.found[:3] + use.found.step[1:2]: use for use in found}.values(), key=lambda use: use.found.order
        )

    def strings_behind(self, *keywords: str | None) -> set[str]:
        """The strings in some of its arguments, and in the variables that those read. None stands for `**`."""
        given = [(each.value, self.frame) for each in getattr(self.at, "keywords", ()) if each.arg in keywords]
        found = set()
        for expression, frame in given:  # The list grows as it is walked.
            for each in walk(expression):
                if isinstance(each, ast.Constant) and isinstance(each.value, str):
                    found.add(each.value)
                elif isinstance(each, ast.Name) and len(given) < 50:
                    value = frame.value(each)
                    if isinstance(value.at, ast.expr) and (value.at, value.frame) not in given:
                        given.append((value.at, value.frame))
        return found

    def nested(self, skip: Collection[Hashable] = ()) -> list[PythonNode]:
        """Its arguments, and those of the calls among them at any depth, but for what is under some keys."""
        calls: dict[Call, None] = {self: None}
        pending = [self.node]
        while pending and len(calls) < 100:
            node = pending.pop()
            children = [each for each in node.entries() if each.key not in skip] or node.items()
            for child in (option for each in children for option in possible_nodes(each)):
                if (call := call_of(child)) is None:
                    pending.append(child)
                elif call not in calls:
                    calls[call] = None
                    pending.append(call.node)
        return [call.node for call in calls]


class Selector(NamedTuple):
    """One `.name` or `[key]`."""

    text: str | None
    """None for a key that is not a known text."""
    is_item: bool
    place: Place
    """That of the key, or of the expression up to the name."""


class Use(NamedTuple):
    """One thing that is done with a value."""

    how: How
    """`passed` is to an external function or class. A value `escapes` to code that cannot be followed."""
    name: Hashable
    """The method, attribute or item: `add_node`, `tools.append`, `[key]`. If passed, the keyword or position."""
    call: Call | None
    """The call of the method, its use as a decorator, or the call that it is passed to."""
    is_inside: bool
    """Whether it is a list or a mapping with the value in it that is used."""
    is_certain: bool
    """False if the variable may hold something else there."""
    found: Found

    @classmethod
    def of(cls, found: Found) -> Use:
        node, step = found.node, found.step
        is_call = found.how in ("method", "passed") and found.name != "__enter__" and isinstance(node, ast.expr)
        call = call_at(node, step.frame) if is_call and isinstance(node, ast.expr) else None
        return cls(found.how, found.name, call, step.is_inside, step.is_certain, found)

    @property
    def node(self) -> PythonNode:
        """Where it is. For `set`, the value that is assigned, with the attribute or item as its key."""
        at, frame = self.found.node, self.found.step.frame
        if self.how != "set":
            return node_of(Value("unknown", at, frame, Unknown()), at, frame.module, self.name)
        given = getattr(frame.module.parents[at], "value", None) or at
        return PythonNode(Entry(frame.value(at), given, frame.module, at), self.name)

    @property
    def is_in_place(self) -> bool:
        """Whether it is a `+=` of a list, which changes the object that is there."""
        frame = self.found.step.frame
        statement = frame.module.parents[self.found.node]
        return isinstance(statement, ast.AugAssign) and frame.value(statement.value).kind == "list"

    @property
    def selectors(self) -> list[Selector]:
        """The attributes and items that its `name` is made of."""
        (at, frame), found = self.found.step[:2], list[Selector]()
        module = frame.module
        while isinstance(parent := module.parents[at], ast.Attribute | ast.Subscript) and parent.value is at:
            if isinstance(at := parent, ast.Attribute):
                found.append(Selector(at.attr, False, module.place(at)))
            else:
                found.append(Selector(frame.value(at.slice).text, True, module.place(at.slice)))
        return found if self.how in ("get", "set", "method") else []

    def is_beside(self, variable: str) -> bool:
        """Whether it lies in the function that binds a variable, and not in a helper or a closure."""
        frame = self.found.step.frame
        return frame.caller is None and variable in frame.scope.bindings

    @property
    def further(self) -> list[Use]:
        """What is done with the attribute or item that it gets, or with the result of its method."""
        is_value = self.how in ("get", "method")
        return [Use.of(each) for each in uses_of(Step(self.found.node, self.found.step.frame))] if is_value else []

    @property
    def runs_with_its_function(self) -> bool:
        return runs_with_its_function(self.found.node, self.found.step.frame)

    def runs(self, decorators: Collection[str] = ()) -> Runs:
        return runs(self.found.node, self.found.step.frame, decorators)


def _path(at: ast.AST, frame: Frame) -> list[tuple[ast.AST, Frame]]:
    steps = [*reversed([(each.at, each.frame) for each in frame.callers()]), (at, frame)]
    return [(node, run.whole if isinstance(run, _Turn) else run) for node, run in steps]


class _Turn(Frame):
    """The run of a scope during one turn of a loop."""

    def __init__(self, around: Frame, loop: ast.AST, target: ast.expr, item: Value) -> None:
        super().__init__(around.scope, around.evaluate, around.outer, around.caller)
        self._around, self._loop = around, loop
        self.whole: Frame = around.whole if isinstance(around, _Turn) else around
        self.values[target] = item

    def value(self, node: ast.AST) -> Value:
        is_inside = start_of(self._loop) <= start_of(node) < end_of(self._loop)
        return super().value(node) if is_inside else self._around.value(node)


def _turns(loop: ast.AST, head: ast.For | ast.comprehension, frame: Frame) -> list[Frame]:
    kept = frame.module.kept
    if (head, frame) not in kept:
        whole = frame.value(head.iter)
        entries = whole.entries if whole.kind in (*LISTS, "mapping") and whole.entries else {}
        items = (key_of(key, each) if whole.kind == "mapping" else each.value for key, each in entries.items())
        is_known = entries and all(each.is_certain for each in entries.values())
        kept[head, frame] = [_Turn(frame, loop, head.target, item) for item in items] if is_known else [frame]
    found: list[Frame] = kept[head, frame]
    return found


def call_at(at: ast.expr, frame: Frame) -> Call:
    kept = frame.module.kept
    found: Call = kept.get((at, frame)) or kept.setdefault((at, frame), Call(at, frame))
    return found


def call_of(node: Node) -> Call | None:
    """The call or the decorator that makes a value. A call of an own function is replaced by what that returns."""
    at = made_at(node.meaning) if isinstance(node, PythonNode) else None
    return call_at(at, node.meaning.frame) if at and isinstance(node, PythonNode) else None


def calls_in(file: File) -> list[Call]:
    """Every call and every decorator of a function that is written in a file, in order."""
    return module_of(file).file.derive(_calls_in)


def _calls_in(file: File) -> list[Call]:
    module = module_of(file)
    return [call_at(at, frame_at(module, at)) for at in sorted(_written_calls(module), key=start_of)]


def _written_calls(module: Module) -> Iterator[ast.expr]:
    yield from module.nodes[ast.Call]
    for function in module.all(ast.FunctionDef, ast.AsyncFunctionDef):
        yield from (each for each in function.decorator_list if not isinstance(each, ast.Call))
