"""What the evaluator works with: a value, and the run of a function in which an expression has it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from deflint.api import Unknown
from deflint_rules.common.python.scopes import Module, Scope

Kind = Literal[
    "text", "number", "boolean", "none", "list", "tuple", "set", "mapping", "path",
    "function", "class", "module", "instance", "coroutine", "external", "unknown",
]  # fmt: skip

LISTS = ("list", "tuple", "set")
_MAX_SIZE = 100_000
_MAX_OPTIONS = 50
_MAX_DEPTH = 70

Evaluate = Callable[[ast.AST, "Frame"], "Value"]
_depth = ContextVar("depth", default=0)


class Frame:
    """One run of a scope. Without a caller it stands for any run, and the parameters are unknown."""

    def __init__(
        self, scope: Scope, evaluate: Evaluate, outer: Frame | None = None, caller: Value | None = None
    ) -> None:
        self.scope = scope
        self.evaluate = evaluate
        self.module = scope.module
        self.outer = outer
        """The run of the enclosing scope."""
        self.caller = caller
        """The call, for its place and its frame."""
        self.arguments: dict[str, Value] = {}
        self.values: dict[ast.AST, Value] = {}
        self.called: dict[Hashable, Frame | None] = {}
        self.first: Frame = caller.frame.first if caller and caller.frame.caller else self
        """The outermost run with a caller, which counts those below it."""
        self.count = 0

    def value(self, node: ast.AST) -> Value:
        """That of an expression, or what a target is given. Each time it is the same object."""
        if found := self.values.get(node):
            return found
        if (depth := _depth.get()) > _MAX_DEPTH:
            return unknown(node, self)
        self.values[node] = Value("unknown", node, self)  # An expression may depend on itself.
        _depth.set(depth + 1)
        try:
            found = self.values[node] = self.evaluate(node, self)
        finally:
            _depth.set(depth)
        return found

    def at(self, module: Module, node: ast.AST) -> Frame:
        """Any run of the scope in which a node of some module lies."""
        return run_in(module.scope_of(node), self.evaluate)

    def of(self, scope: Scope) -> Frame:
        """The run of another scope that belongs with this one."""
        frame: Frame | None = self
        while frame and frame.scope is not scope:
            frame = frame.outer
        return frame or run_in(scope, self.evaluate)

    def callers(self) -> Iterator[Value]:
        frame = self
        while frame.caller:
            yield frame.caller
            frame = frame.caller.frame


def run_in(scope: Scope, evaluate: Evaluate) -> Frame:
    """The frame that stands for any run of a scope."""
    kept = scope.module.kept
    if scope not in kept:
        kept[scope] = Frame(scope, evaluate, run_in(scope.parent, evaluate) if scope.parent else None)
    found: Frame = kept[scope]
    return found


class Entry(NamedTuple):
    """An item, a mapping's entry or an argument, with the place where it is written into its container."""

    value: Value
    at: ast.AST
    module: Module
    key_at: ast.AST | None = None
    is_certain: bool = True
    """False if it may be absent. In a list, it may also stand for several items."""


@dataclass(eq=False, slots=True, repr=False)
class Value:
    kind: Kind
    at: ast.AST
    """The literal, the definition or the call that makes it."""
    frame: Frame
    data: Any = field(default_factory=Unknown)
    """As a reader of YAML would give it. What is not plain data is `Unknown`."""
    name: str = ""
    """The dotted name of an external one, or of the external class of an instance. The text of a path."""
    entries: Mapping[Any, Entry] | None = None
    """Those of a container, or the parameters of a type."""
    literals: Sequence[Value] = ()
    """The strings that a text is made from."""
    options: Callable[[], Iterable[Value]] | None = None
    """What an unknown value may be."""
    owner: Value | None = None
    """That of which it is an attribute or an item. For an instance, what was called. For a coroutine, its result."""
    key: Any = None
    """That attribute's name, or that item's key. For a module, its file."""
    size: int = 1
    keywords: Mapping[Hashable, Entry] | None = None
    """Those that `functools.partial` has given to an external class or function."""

    @property
    def text(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def is_known(self) -> bool:
        return not isinstance(self.data, Unknown)


def unknown(at: ast.AST, frame: Frame) -> Value:
    return Value("unknown", at, frame)


def one_of(values: Iterable[Value], at: ast.AST, frame: Frame) -> Value:
    """The value, if there is only one."""
    found = list(values)
    found = list({_identity(value): value for value in found}.values()) if len(found) > 1 else found
    if len(found) == 1:
        return found[0]
    variables = "".join(value.data.text for value in found if value.kind == "unknown" and value.data.text[:2] == "${")
    return Value("unknown", at, frame, Unknown(variables[:1000]), options=(lambda: found) if found else None)


def _identity(value: Value) -> object:
    return value.name if value.kind == "external" and not (value.entries or value.keywords) else value


def possible(value: Value) -> list[Value]:
    """All that a value may be. An unknown one among them stands for anything else."""
    found, pending, seen = list[Value](), [value], set[Value]()
    while pending and len(seen) < _MAX_OPTIONS * 4 and len(found) < _MAX_OPTIONS:
        if (each := pending.pop()) not in seen:
            seen.add(each)
            if options := each.options and list(each.options()):
                pending += reversed(options)
            else:
                found.append(each)
    return [*found, unknown(value.at, value.frame)] if pending or not found else found


def derived(value: Value, make: Callable[[Value], Value], at: ast.AST, frame: Frame) -> Value:
    """An unknown value that may be what `make` gives for each option of another."""
    made: list[Value] = []

    def options() -> list[Value]:
        if not made:
            made.append(unknown(at, frame))  # An option may depend on itself.
            made[:] = map(make, possible(value))
        return made

    return Value("unknown", at, frame, options=options if value.options else None)


def container(kind: Kind, entries: dict[Any, Entry] | Iterable[Entry], at: ast.AST, frame: Frame) -> Value:
    keyed: dict[Any, Entry] = entries if isinstance(entries, dict) else dict(enumerate(entries))
    size = 1 + sum([entry.value.size for entry in keyed.values()])
    if size > _MAX_SIZE:  # A constant can be repeated at no cost.
        return unknown(at, frame)
    data = {key: entry.value.data for key, entry in keyed.items()}
    return Value(kind, at, frame, data if kind == "mapping" else [*data.values()], entries=keyed, size=size)


def items_of(value: Value, at: ast.AST, frame: Frame) -> list[Entry]:
    """What `*value` adds to a list."""
    if value.kind in LISTS and value.entries is not None:
        return list(value.entries.values())
    return [Entry(any_item(value, at, frame), at, frame.module, is_certain=False)]


def entries_of(value: Value, at: ast.AST, frame: Frame) -> Mapping[Hashable, Entry]:
    """What `**value` adds to a mapping. Of several mappings, each entry is only possible."""
    if value.kind == "mapping" and value.entries is not None:
        return value.entries
    options = possible(value) if value.options and not isinstance(value.at, ast.arg) else []
    found: dict[Hashable, Entry] = {Unknown(): Entry(unknown(at, frame), at, frame.module, is_certain=False)}
    for key, entry in (pair for each in options if each.kind == "mapping" for pair in (each.entries or {}).items()):
        found[key] = perhaps(entry, found.get(key))
    return found


def perhaps(entry: Entry, earlier: Entry | None = None) -> Entry:
    """An entry that may or may not be made, over any earlier one."""
    values = [entry.value, *([earlier.value] if earlier else [])]
    value = Value("unknown", entry.at, entry.value.frame, options=lambda: values)
    return entry._replace(value=value, is_certain=bool(earlier and earlier.is_certain))


def any_item(value: Value, at: ast.AST, frame: Frame) -> Value:
    """What a loop over the value gives."""

    def options() -> Iterator[Value]:
        for each in possible(value):
            if each.kind == "mapping" and each.entries is not None:
                yield from (key_of(key, entry) for key, entry in each.entries.items())
            elif each.kind in LISTS and each.entries is not None:
                yield from (entry.value for entry in each.entries.values())
            else:
                yield rest

    rest = unknown(at, frame)
    return Value("unknown", at, frame, options=options)


def key_of(key: Hashable, entry: Entry) -> Value:
    at = entry.key_at or entry.at
    return Value(
        "text" if isinstance(key, str) else "unknown",
        at,
        entry.value.frame.at(entry.module, at),
        key if isinstance(key, str) else Unknown(),
    )
