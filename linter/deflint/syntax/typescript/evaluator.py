"""Work out the value of an expression without running anything. What cannot be worked out is unknown."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeGuard

from tree_sitter import Node

from deflint.base import limits
from deflint.base.values import Unknown
from deflint.model.document import Document, ReadError, Span, Style
from deflint.syntax.faults import report_duplicate, too_deep
from deflint.syntax.typescript import literals
from deflint.syntax.typescript.errors import is_damaged, literal_error, unparsed
from deflint.syntax.typescript.scopes import Imported, parts, unwrapped
from deflint.syntax.typescript.values import UNDEFINED, Value, too_many

if TYPE_CHECKING:
    from deflint.base.lines import Lines
    from deflint.syntax.typescript.module import Module

_WORDS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_GLOBALS = {"NaN": math.nan, "Infinity": math.inf, "undefined": UNDEFINED}
_TRIMS = {"trim": str.strip, "trimStart": str.lstrip, "trimEnd": str.rstrip}
_SCALARS = frozenset({"string", "number", *_WORDS})
_NESTING = ("object", "array", "pair")
_NAMES = ("identifier", "shorthand_property_identifier")
# A little over the limit on nesting, since operators and the literal around a definition take steps too.
_MAX_STEPS = limits.MAX_DEPTH + 20
_HUGE = 100_000
"""Nodes. A literal with more is looked through for nesting before its values are worked out."""


class _Part(Document):
    """One value of a file. Lines and comments are the whole file's, even if this value has a fault."""

    def __init__(self, whole: Document, value: Value) -> None:
        super().__init__(whole.file, whole.syntax, lambda: value)
        self._whole = whole
        self.data = value.data

    @cached_property
    def lines(self) -> Lines:
        return self._whole.lines

    def comments(self) -> Iterable[Span]:
        return self._whole.comments()


class Evaluator:
    """`is_identity` names the imported functions that leave their first argument alone, and in effect return it."""

    def __init__(self, module: Module, is_identity: Callable[[Imported], bool] = lambda _: False) -> None:
        self._module = module
        self._tree = module.tree
        self._is_identity = is_identity
        self._values: dict[Node, Value | None] = {}
        self._steps = 0
        self._built = 0
        self._handed_out = 0
        self._readers: dict[str, Callable[[Node], Value | None]] = {
            "object": self._object,
            "array": self._array,
            "string": self._string,
            "template_string": self._string,
            "number": self._number,
            "unary_expression": self._signed,
            "binary_expression": self._sum,
            "member_expression": self._member,
            "subscript_expression": self._member,
            "call_expression": self._call,
            "identifier": self._global,
        }

    def document(self, value: Value) -> Document:
        """A value as a document of its own. The limit on size holds for all of a file's documents together."""
        document = _Part(self._module.document, value)
        self._handed_out += 0 if value.fault else value.size
        if fault := value.fault or (self._handed_out > limits.MAX_NODES and too_many(0)):
            document.fail(fault)
        else:
            for key, first, again in value.repeats:
                report_duplicate(document, key, first, again)
        return document

    def value(self, expression: Node) -> Value:
        if expression.type in _SCALARS:  # The commonest case, and not worth the memory to keep.
            return self._read(expression)
        span = self._tree.span(expression)
        node, is_reference, may_change = self._follow(expression)
        if node is None or self._steps >= _MAX_STEPS or self._values.get(node, True) is None:
            return Value(span, Unknown(), fault=too_deep(span[0]))
        value = self._values.get(node)
        if value is None:
            self._values[node] = None  # Met again on the way, it is a constant that holds itself.
            self._steps += 1
            value = self._values[node] = self._read(node)
            self._steps -= 1
        if may_change and isinstance(value.data, dict | list):
            return Value(span, Unknown())
        if node == expression:
            return value
        # Only `'a' as const` and its like can still be edited in place.
        is_editable = not is_reference and value.start == span[0] and value.style != "plain"
        return value.moved(span, value.style if is_editable else "indirect")

    def _follow(self, node: Node) -> tuple[Node | None, bool, bool]:
        """Past brackets, assertions and constants; whether one was a constant; whether one may be changed."""
        is_reference = may_change = False
        for _ in range(limits.MAX_DEPTH):
            inner = unwrapped(node)
            if node.type in _NAMES and (binding := self._module.binding(node)):
                inner, is_reference = binding.value, True
                may_change |= any(name is None or not self._is_identity(name) for name in binding.handed_to)
            elif inner and is_damaged(node):
                inner = None
            if inner is None:
                return node, is_reference, may_change
            node = inner
        return None, is_reference, may_change

    def _read(self, node: Node) -> Value:
        kind, span = node.type, self._tree.span(node)
        if kind in _WORDS:
            return Value(span, _WORDS[kind], "plain")
        if kind == "{":
            return Value(span, Unknown(), fault=unparsed(self._tree, node))
        is_literal = kind in ("object", "array", "string", "template_string")
        fault = literal_error(self._tree, node) if kind == "object" or (is_literal and node.has_error) else None
        is_huge = kind in _NESTING and self._steps == 1 and node.descendant_count > _HUGE
        if is_huge and not fault and (deep := _nested_too_deeply(node)):
            fault = too_deep(self._tree.span(deep)[0])
        if fault or (node.has_error and is_damaged(node)) or kind not in self._readers:
            return Value(span, Unknown(), fault=fault)
        try:
            return self._readers[kind](node) or Value(span, Unknown())
        except ReadError as error:
            return Value(span, Unknown(), fault=error)

    def _operand(self, node: Node) -> Value:
        """The value of something that is used up, so that a fault in it is a fault of the result."""
        value = self.value(node)
        if value.fault:
            raise value.fault.with_traceback(None)
        return value

    def _spend(self, nodes: int, node: Node) -> None:
        """Account for a copy before it is made."""
        self._built += nodes
        if self._built > limits.MAX_NODES:
            raise too_many(self._tree.span(node)[0])

    def _object(self, node: Node) -> Value:
        entries: dict[Hashable, Value] = {}
        written: dict[str, Span] = {}
        repeats = []
        open_keys: list[Hashable] = []
        """The keys since the last unknown one, which could have replaced any before it."""
        for member in parts(node):
            added = self._spread(member) if member.type == "spread_element" else self._entry(member)
            for key, value in added.items():
                if isinstance(key, Unknown):
                    entries |= {name: _overwritten(entries[name]) for name in open_keys}
                    open_keys.clear()
                else:
                    open_keys.append(key)
                if isinstance(key, str) and value.key and member.type in ("pair", "shorthand_property_identifier"):
                    repeats += [(key, written[key], value.key)] if key in written else []
                    written[key] = value.key
                entries.pop(key, None)  # The order tells a later spread of this object what may be replaced.
                entries[key] = value
        if node.has_error:  # In skipping code that it cannot read, the parser may have skipped entries too.
            entries[Unknown()] = Value(self._tree.span(node), Unknown())
        result = Value.container(self._tree.span(node), entries, is_list=False)
        result.repeats += tuple(repeats)
        return result

    def _spread(self, member: Node) -> dict[Hashable, Value]:
        value = self._operand(parts(member)[0])
        if isinstance(value.data, dict):
            self._spend(len(value.entries), member)
            return dict(value.entries)
        return {Unknown(): Value(self._tree.span(member), Unknown())}

    def _entry(self, member: Node) -> dict[Hashable, Value]:
        start, end = self._tree.span(member)
        name = member.child_by_field_name("key") or member.child_by_field_name("name") or member
        expression = member if name is member else member.child_by_field_name("value")
        value = self.value(expression) if expression else Value((start, end), Unknown())
        return {self._key(name): value.moved((value.start, value.end), value.style, (start, self._tree.span(name)[1]))}

    def _key(self, name: Node) -> Hashable:
        if name.type in ("property_identifier", "shorthand_property_identifier"):
            return literals.unescape(self._tree.source(name))
        key = _as_text(self._operand(parts(name)[0] if name.type == "computed_property_name" else name).data)
        return Unknown() if key is None else key

    def _array(self, node: Node) -> Value:
        items: list[Value] = []
        for member in parts(node):
            if member.type != "spread_element":
                items.append(self.value(member))
            elif isinstance((spread := self._operand(parts(member)[0])).data, list):
                self._spend(len(spread.entries), member)
                items += spread.entries.values()
            else:
                items.append(Value(self._tree.span(member), Unknown()))
        return Value.container(self._tree.span(node), dict(enumerate(items)), is_list=True)

    def _string(self, node: Node) -> Value | None:
        start, end = self._tree.span(node)
        pieces: list[object] = []
        position = start + 1
        for child in node.named_children if node.type == "template_string" else ():
            if child.type == "template_substitution":
                before, after = self._tree.span(child)
                pieces.append(literals.unescape(self._tree.text[position:before]))
                pieces.append(Unknown() if child.has_error else self._operand(parts(child)[0]).data)
                position = after
        last = literals.unescape(self._tree.text[position : end - 1])
        return self._joined(node, [*pieces, last]) if pieces else Value((start, end), last, "quoted")

    def _joined(self, node: Node, pieces: list[object]) -> Value | None:
        texts = [text for text in map(_as_text, pieces) if text is not None]
        if len(texts) < len(pieces):
            return None
        span, length = self._tree.span(node), sum(map(len, texts))
        if length > limits.MAX_BYTES:
            raise ReadError("this string is over the size limit of 10 MiB", span, "shorten it", "limit")
        self._spend(length // 50, node)
        return Value(span, "".join(texts))

    def _sum(self, node: Node) -> Value | None:
        terms, left = [], node
        while left.type == "binary_expression" and len(sides := parts(left)) == 2:
            if (operator := left.child_by_field_name("operator")) is None or operator.type != "+":
                break
            left = sides[0]
            terms.append(sides[1])
        if not terms:
            return None
        first, *rest = [self._operand(term).data for term in (left, *reversed(terms))]
        numbers = 0
        while _is_number(first) and numbers < len(rest) and _is_number(term := rest[numbers]):
            first, numbers = literals.whole(float(first) + float(term)), numbers + 1
        if numbers == len(rest):
            return Value(self._tree.span(node), first)
        return self._joined(node, [first, *rest[numbers:]])

    def _number(self, node: Node) -> Value | None:
        number = literals.number(self._tree.source(node))
        return None if number is None else Value(self._tree.span(node), number, "plain")

    def _signed(self, node: Node) -> Value | None:
        sign, operand = node.children[0].type, parts(node)[-1]
        if sign not in ("+", "-") or not _is_number(number := self._operand(operand).data):
            return None
        style: Style = "plain" if operand.type == "number" else "indirect"
        return Value(self._tree.span(node), -number if sign == "-" else number, style)

    def _global(self, node: Node) -> Value | None:
        name = self._tree.source(node)
        is_known = name in _GLOBALS and self._module.binding(node) is None
        return Value(self._tree.span(node), _GLOBALS[name]) if is_known else None

    def _member(self, node: Node) -> Value | None:
        holder, step = self.value(parts(node)[0]), parts(node)[-1]
        if holder.fault and not holder.entries:
            raise holder.fault.with_traceback(None)
        key = self._tree.source(step) if node.type == "member_expression" else self._operand(step).data
        found = holder.entries.get(key) if type(key) in (str, int) else None
        return found.moved(self._tree.span(node), "indirect") if found else None

    def _call(self, node: Node) -> Value | None:
        function, arguments = parts(node)[0], parts(node)[-1]
        if arguments.type != "arguments":
            return None
        given, span, name = parts(arguments), self._tree.span(node), self._module.imported(function)
        is_freeze = (
            self._tree.data.startswith(b"Object.freeze(", node.start_byte)
            and function.type == "member_expression"
            and parts(function)[0].type == "identifier"
        )
        if is_freeze or (name and self._is_identity(name)):
            return self.value(given[0]).moved(span, "indirect") if given else None
        if function.type == "member_expression" and (trim := _TRIMS.get(self._tree.source(parts(function)[-1]))):
            text = self._operand(parts(function)[0]).data
            return self._joined(node, [trim(text, literals.WHITE_SPACE)]) if isinstance(text, str) else None
        return None


def _nested_too_deeply(literal: Node) -> Node | None:
    pending = [(literal, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > limits.MAX_DEPTH:
            return node
        least = 2 * (limits.MAX_DEPTH - depth)  # Each further level takes at least two nodes.
        inner = (child for child in node.named_children if child.descendant_count > least)
        pending += [(child, depth + (child.type != "pair")) for child in inner if child.type in _NESTING]
    return None


def _overwritten(value: Value) -> Value:
    """An entry that something later may replace. Its key stays; a syntax error in it does too."""
    unknown = Value((value.start, value.end), UNDEFINED if value.data is UNDEFINED else Unknown(), fault=value.fault)
    unknown.key = value.key
    return unknown


def _is_number(data: object) -> TypeGuard[float]:
    return type(data) in (int, float)


def _as_text(data: object) -> str | None:
    """What `${data}` gives, where that is simple to say."""
    return str(data) if isinstance(data, str) or (type(data) is int and abs(data) < 2**53) else None
