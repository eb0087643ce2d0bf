"""Python values as nodes with exact places, so that schemas, parts, masking and fixes serve them as they do YAML."""

from __future__ import annotations

import ast
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence

from deflint.api import MISSING, PYTHON, Document, File, Node, Place, Span, Spot, Unknown, describe, quote
from deflint_rules.common.python.evaluate import any_run, value_of
from deflint_rules.common.python.functions import arguments_of
from deflint_rules.common.python.library import is_whole, known_text
from deflint_rules.common.python.meanings import LISTS, Entry, Frame, Value, container, one_of, possible, unknown
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.common.python.scopes import FunctionDef, Module, dotted, module_of
from deflint_rules.common.python.strings import trace

_ONE_STRING = re.compile(r"""(?s)([rRuU]?)('''|\"\"\"|'|")(?:\\.|(?!\2).)*+\2""")
_DATA = ("text", "number", "boolean", "none", "list", "tuple", "set", "mapping")
_NO_LITERAL = (ast.arg, ast.stmt)


class _Piece(Document):
    """Some values of a file. To masking, the rest of its text is unparsed."""


class PythonNode(Node):
    """Plain data lies where it is written, which may be another module. Anything else lies where it is used.

    Only plain data is known as a `value`. `kind` and the properties after it tell the rest. Indexing the result of a
    call gives its arguments, so that a mapping and a settings object read alike.
    """

    __slots__ = ("_absent", "_asked", "_home", "_is_root", "_lies", "container", "entry", "key", "kind", "meaning")

    key: Hashable

    def __init__(
        self, entry: Entry, key: Hashable = None, container: PythonNode | None = None, *, is_root: bool = False
    ) -> None:
        self.entry, self.meaning, self.container, self._home = entry, entry.value, container, container
        self.kind, self.value, self.key, self._is_root = entry.value.kind, entry.value.data, key, is_root
        self._foreign = None
        self._asked: dict[Hashable, PythonNode] = {}
        self._absent: Entry | None = None
        self._lies: tuple[Document, tuple[Hashable, ...]] | None = None

    def _located(self) -> tuple[Document, tuple[Hashable, ...]]:
        """Few nodes are ever asked where they lie."""
        entry, key, around, file = self.entry, self.key, self._home, _home(self.entry)[0].file
        if around and around.file is file:
            self._lies = around.document, (*around.path, key)
        elif self._is_root:
            self._lies = _Piece(file, PYTHON, lambda: _spot(entry)), ()
            self._lies[0].data = entry.value.data
        else:
            self._lies = _Piece(file, PYTHON, lambda: _holding(key, _spot(entry))), (key,)
            self._lies[0].data = {key: entry.value.data}
        return self._lies

    @property
    def document(self) -> Document:  # type: ignore[override]
        return (self._lies or self._located())[0]

    @property
    def path(self) -> tuple[Hashable, ...]:  # type: ignore[override]
        return (self._lies or self._located())[1]

    def __getitem__(self, key: Hashable) -> PythonNode:
        if found := self._asked.get(key):
            return found
        entries = self.meaning.entries if self.kind != "external" else None
        if entries is None and made_at(self.meaning):
            found = self.arguments[key]
        elif entries and key in entries:
            found = PythonNode(entries[key], key, self)
        else:
            at, frame = self.meaning.at, self.meaning.frame
            self._absent = self._absent or Entry(unknown(at, frame), self.entry.at, _home(self.entry)[0])
            found = PythonNode(self._absent, key, self)
            found.value = self.value if isinstance(self.value, Unknown) else MISSING
        self._asked[key] = found
        return found

    def get(self, *keys: Hashable) -> PythonNode:
        return self[keys[0]].get(*keys[1:]) if keys else self

    def entries(self) -> list[PythonNode]:  # type: ignore[override]
        return [self[key] for key in self.value] if isinstance(self.value, dict) else []

    def items(self) -> list[PythonNode]:  # type: ignore[override]
        return [self[index] for index in range(len(self.value))] if isinstance(self.value, list) else []

    def overlay(self, children: Mapping[Hashable, Node]) -> Node:
        return Node(self.document, self.path, self.value).overlay(
            {**{each.key: each for each in self.entries()}, **children}
        )

    @property
    def parent(self) -> Node:
        return self.container or super().parent

    @property
    def label(self) -> str:
        return f"an item of {self.container.label}" if self.container and self.container.is_list else super().label

    @property
    def is_complete(self) -> bool:
        entries = self.meaning.entries or {}
        return isinstance(self.value, (dict, list)) and all(each.is_certain for each in entries.values())

    @property
    def is_certain(self) -> bool:
        """False for an entry or an item that may be absent, or may stand for several."""
        return self.entry.is_certain

    @property
    def may_be_shared(self) -> bool:
        """Whether other code may read it too, as it may a constant and not an argument that is written in its call."""
        module, at = _home(self.entry)
        holder = module.parents.get(at)
        is_named = isinstance(holder, ast.keyword) and holder.arg != "default"
        return not (is_named or (isinstance(holder, ast.Call) and holder.args[:1] == [at]))

    @property
    def written(self) -> PythonNode:
        """The same entry where it is given, in place of where its constant is defined."""
        entry = self.entry
        if _home(entry) == (entry.module, entry.at):
            return self
        value = Value(self.kind, entry.at, any_run(entry.module.top), self.value, self.meaning.name)
        found = PythonNode(entry._replace(value=value), self.key)
        found.container = self.container
        return found

    @property
    def given_at(self) -> Place:
        """The expression that gives it, up to the end of its first line."""
        return self.entry.module.place(self.entry.at)

    @property
    def key_place(self) -> Place:
        is_apart = self.entry.key_at and self.file is not self.entry.module.file
        return self.written.key_place if is_apart else super().key_place

    def within(self, start: int, end: int) -> Place:
        found, whole = super().within(start, end), self.place
        if (found.start, found.end) != (whole.start, whole.end) or not (traced := trace(self.meaning, start, end)):
            return found
        literal, module = traced.literal, traced.literal.frame.module
        home = self if module.file is self.file else node_of(literal, literal.at, module, self.key)
        spot = home.spot
        return home._place(spot, traced.start, traced.end) if spot else found

    def _spelt_within(self, start: int, end: int, text: str) -> str:
        traced = trace(self.meaning, start, end)
        return text.replace("{", "{{").replace("}", "}}") if traced and traced.doubles_braces else text

    @property
    def name(self) -> str:
        """The dotted name of an external class, function or constant, or of what is called to make an instance."""
        return self.meaning.name if self.kind in ("external", "instance") else ""

    @property
    def word(self) -> str:
        """The last word of the name by which it is given, if it is given by one."""
        return dotted(self.entry.at).rpartition(".")[2]

    @property
    def noun(self) -> str:
        """What it is, for a message: `a function`, `the number 2`."""
        if self.kind in ("text", "number", "boolean") and self.is_set and not self.is_secret:
            return describe(self.value)
        if self.kind == "instance" and isinstance(self.meaning.key, Value):
            return f"a function under @{self.meaning.name}"
        if self.kind == "instance" and self.meaning.name.rpartition(".")[2][:1].islower():
            return f"what {self.meaning.name}() gives"
        if self.kind == "instance":
            return f"an instance of {quote((self.meaning.owner or self.meaning).name.rpartition('.')[2])}"
        return {"none": "None", "text": "text", "mapping": "a dict", "external": "a class"}.get(
            self.kind, f"a {self.kind}"
        )

    @property
    def arguments(self) -> PythonNode:
        """For the result of a call, that call's arguments. For anything else, itself."""
        at = made_at(self.meaning)
        return arguments_at(at, self.meaning.frame) if at else self

    @property
    def parameters(self) -> list[PythonNode]:
        """Those of a type such as `Literal["a", "b"]`. `A | B` is a `typing.Union`."""
        entries = self.meaning.entries if self.kind == "external" else None
        return [PythonNode(entry, self.key) for entry in entries.values()] if entries else []

    @property
    def selection(self) -> tuple[PythonNode, Hashable] | None:
        """For an `x.name` or an `x[key]` that is not worked out, the `x` and the name or key."""
        owner, key = self.meaning.owner, self.meaning.key
        if owner is None or key is None or isinstance(key, Value) or self.kind not in ("unknown", "external"):
            return None
        return node_of(owner, getattr(self.meaning.at, "value", self.meaning.at), self.meaning.frame.module), key

    @property
    def path_text(self) -> str | None:
        """A known text, or the text of a `pathlib.Path`. One that starts from `__file__` is absolute."""
        return known_text(self.meaning) if self.kind in ("text", "path") and is_whole(self.meaning) else None

    @property
    def is_parameter(self) -> bool:
        """Whether it is whatever a function is given."""
        return isinstance(self.meaning.at, ast.arg)

    @property
    def read_from(self) -> str | None:
        """For the text of a file, that file's path."""
        owner = self.meaning.owner if self.kind == "text" else None
        return known_text(owner) if owner and is_whole(owner) else None

    @property
    def module(self) -> File | None:
        """For a module of the project, its file."""
        found: File | None = self.meaning.key if self.kind == "module" else None
        return found


def node_of(value: Value, at: ast.AST, module: Module, key: Hashable = "value") -> PythonNode:
    return PythonNode(Entry(value, at, module), key)


def made_at(value: Value) -> ast.expr | None:
    """The call or the decorator whose result it is. A call of an own function is replaced by what that returns."""
    if value.owner is None or value.kind not in ("instance", "unknown"):
        return None
    is_call = isinstance(value.key, Value) or (isinstance(value.at, ast.Call) and value.key is None)
    return value.at if is_call and isinstance(value.at, ast.expr) else None


def wrapped_by(decorator: ast.expr, frame: Frame) -> Value | None:
    """What a decorator is applied to. None for any other expression."""
    holder = frame.module.parents[decorator]
    if not (isinstance(holder, FunctionDef) and decorator in holder.decorator_list):
        return None
    outermost = frame.value(holder)
    inner = frame.values.get(decorator, outermost).key
    return inner if isinstance(inner, Value) else outermost


def arguments_at(at: ast.expr, frame: Frame, positional: tuple[str, ...] = ()) -> PythonNode:
    """Those of a call or a decorator, by keyword, by the given name of their position, or else by position."""
    kept = frame.module.kept
    found: PythonNode | None = kept.get((at, frame, positional))
    if found:
        return found
    if positional:
        found = arguments_at(at, frame)
        given = found.meaning.entries or {}
    else:
        given = arguments_of(at, frame) if isinstance(at, ast.Call) else {}
        if wrapped := wrapped_by(at, frame):
            shifted = {key + 1 if isinstance(key, int) else key: entry for key, entry in given.items()}
            given = {0: Entry(wrapped, at, frame.module), **shifted}
    if not found or 0 in given:
        names: dict[Hashable, Hashable] = {index: name for index, name in enumerate(positional) if name not in given}
        value = container("mapping", {names.get(key, key): entry for key, entry in given.items()}, at, frame)
        found = PythonNode(Entry(value, at, frame.module, at.func if isinstance(at, ast.Call) else at), is_root=True)
    kept[at, frame, positional] = found
    return found


def exported_value(file: File, name: str) -> PythonNode | None:
    """What importing a module leaves under a name. None if it certainly leaves nothing."""
    module = module_of(file)
    symbols = [each for each in LIKELY.meanings(module, name) if each.kind != "absent"]
    at, frame = next(iter(module.top.bindings.get(name, [])[::-1]), module.first_line), any_run(module.top)
    values = (value_of(each._replace(files=(file, *each.files)), at, frame) for each in symbols)
    return node_of(one_of(values, at, frame), at, module, name) if symbols else None


def possible_values(node: Node) -> Sequence[Node]:
    """What a conditional value, a parameter or a variable with a default may be. An unknown one stands for any."""
    if not isinstance(node, PythonNode):
        return [node]
    return possible_nodes(node)


def possible_nodes(node: PythonNode) -> list[PythonNode]:
    """As `possible_values`, for a node that is known to be Python's."""
    if not node.meaning.options:
        return [node]
    found = []
    for value in possible(node.meaning):
        is_plain = value.kind in _DATA or isinstance(value.at, ast.Call)
        at, module = (value.at, value.frame.module) if is_plain else (node.entry.at, node.entry.module)
        found.append(PythonNode(Entry(value, at, module, is_certain=False), node.key))
        found[-1].container = node.container
    return found


def possible_items(node: PythonNode) -> Iterator[PythonNode]:
    """All that a list may hold. An unknown one stands for any further items."""
    for each in possible_nodes(node):
        if each.kind in LISTS:
            yield from (option for item in each.items() for option in possible_nodes(item))
        elif each.exists and each.kind in ("unknown", "external", "instance"):
            yield node_of(unknown(each.entry.at, each.meaning.frame), each.entry.at, each.entry.module, node.key)


def _home(entry: Entry) -> tuple[Module, ast.AST]:
    value = entry.value
    is_literal = value.kind in _DATA and not isinstance(value.at, _NO_LITERAL) and (value.is_known or value.literals)
    return (value.frame.module, value.at) if is_literal else (entry.module, entry.at)


def _holding(key: Hashable, child: Spot) -> Spot:
    spot = Spot(child.start, child.end, "indirect")
    spot.children[key] = child
    return spot


def _spot(entry: Entry) -> Spot:
    (module, at), value = _home(entry), entry.value
    start, end = module.span(at)
    spot = Spot(start, end, "indirect", _key_span(entry) if module is entry.module else None)
    if isinstance(at, ast.Constant) and value.kind == "text":
        if string := _ONE_STRING.fullmatch(module.file.text, start, end):
            spot.start, spot.style = string.end(1), "raw" if string[1] in ("r", "R") else "quoted"
    elif isinstance(at, ast.Constant | ast.UnaryOp) and value.is_known:
        spot.style = "plain"
    elif value.entries is not None and value.kind != "external":
        spot.style = "flow" if isinstance(at, ast.List | ast.Dict | ast.Call) else "indirect"
        spot.children = {key: _spot(each) for key, each in value.entries.items() if _home(each)[0] is module}
    return spot


def _key_span(entry: Entry) -> Span | None:
    at = entry.key_at
    if at is None:
        return None
    start, end = entry.module.span(at)
    if isinstance(at, ast.keyword):
        return start, start + len(at.arg or "")
    return (
        (end - len(at.attr), end) if isinstance(at, ast.Attribute) and isinstance(entry.at, ast.Call) else (start, end)
    )
