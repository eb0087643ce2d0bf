"""Read a CEL expression for its syntax and the names that it uses. Precedence changes neither, so it is not modelled.

The parser that CrewAI runs brings RE2, Lark and a date library, and takes longer to load than a whole check.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from deflint.api import quote

_TOKEN = (
    r"(?:[\t\n\f\r ]++|//.*+)*+(?:"
    r"(?P<string>[bB]?[rR]?(?:(?P<long>\"{3}|'{3})(?s:(?:\\.|[^\\])*?)(?P=long)"
    r"|\"(?:\\.|[^\"\\\n])*+\"|'(?:\\.|[^'\\\n])*+'|\".*\"|'.*'))"
    r"|(?P<number>0x[0-9a-fA-F]++[uU]?|[0-9]++[uU]|(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)"
    r"|(?P<name>[A-Za-z_][A-Za-z0-9_]*+)|(?P<mark>[<>=!]=|&&|\|\||(?s:.))|(?P<end>\Z))"
)
_BINARY = ("||", "&&", "<", "<=", ">", ">=", "==", "!=", "in", "+", "-", "*", "/", "%")
_GUARDS = ("||", "&&", "?", "has")
_BINDERS = ("all", "exists", "exists_one", "filter", "map")
_MAX_DEPTH = 100
SPELLINGS = {
    "and": "&&",
    "or": "||",
    "not": "!",
    "=": "==",
    "&": "&&",
    "is": "==",
    "None": "null",
    "True": "true",
    "False": "false",
    "len": "size",
    "str": "string",
    "float": "double",
}
"""What CEL has in place of Python's words."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class CelError(Exception):
    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.token = token


class _TooDeepError(Exception):
    pass


class Expression:
    """Raises CelError. It ends at `end`, or without one at the `}` that closes its `${`."""

    def __init__(self, text: str, start: int, end: int | None = None) -> None:
        self.roots: list[Token] = []
        self.outputs: list[Token] = []
        """Each `x` of `outputs.x`."""
        self.functions: list[Token] = []
        self.is_guarded = False
        """Whether some part of it may never be evaluated."""
        self.start, self.end = start, len(text)
        self._text, self._locals = text[:end], list[str]()
        self._next = self._token_at(start)
        try:
            self._expression(0)
        except _TooDeepError:
            return
        self.end = self._expect("}" if end is None else "").end

    def _token_at(self, offset: int) -> Token:
        match = re.compile(_TOKEN).match(self._text, offset)
        assert match
        kind = match.lastgroup or ""
        return Token(kind, match[kind], *match.span(kind))

    def _advance(self) -> Token:
        token, self._next = self._next, self._token_at(self._next.end)
        self.is_guarded |= token.text in _GUARDS
        return token

    def _take(self, *texts: str) -> Token | None:
        return self._advance() if self._next.text in texts else None

    def _expect(self, text: str) -> Token:
        if self._next.text != text:
            raise self._unexpected(quote(text) if text else "an operator")
        return self._advance()

    def _unexpected(self, wanted: str) -> CelError:
        token = self._next
        if token.text in ("'", '"'):
            return CelError("a string is never closed", token)
        found = f"not {quote(token.text)}" if token.text else "but the text ends"
        return CelError(f"expected {wanted}, {found}", token)

    def _name(self) -> Token:
        if self._next.kind != "name":
            raise self._unexpected("a name")
        return self._advance()

    def _expression(self, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise _TooDeepError
        self._operation(depth)
        while self._take("?"):
            self._operation(depth)
            self._expect(":")
            self._operation(depth)

    def _operation(self, depth: int) -> None:
        self._operand(depth + 1)
        while self._take(*_BINARY):
            self._operand(depth + 1)

    def _operand(self, depth: int) -> None:
        while self._take("!", "-"):
            pass
        is_outputs = self._primary(depth)
        while mark := self._take(".", "[", "{"):
            if mark.text == ".":
                self._member(self._name(), depth, is_outputs)
            elif mark.text == "[":
                self._index(depth, is_outputs)
            else:
                for _ in self._items("}"):
                    self._name()
                    self._expect(":")
                    self._expression(depth)
            is_outputs = False

    def _index(self, depth: int, is_output: bool) -> None:
        key = self._next
        self._expression(depth)
        is_alone = not self._text[key.end : self._expect("]").start].strip()
        if is_output and is_alone and re.fullmatch(r"""(["'])\w+\1""", key.text):
            self.outputs.append(key._replace(text=key.text[1:-1], start=key.start + 1, end=key.end - 1))

    def _member(self, name: Token, depth: int, is_output: bool) -> None:
        if not self._take("("):
            self.outputs += [name] * is_output
            return
        binds = name.text in _BINDERS
        self.is_guarded |= binds
        self._locals.append(self._next.text if binds else "")
        self._arguments(name, depth)
        self._locals.pop()

    def _arguments(self, function: Token, depth: int) -> None:
        self.functions.append(function)
        for _ in self._items(")"):
            self._expression(depth)

    def _primary(self, depth: int) -> bool:
        """Whether it is the root `outputs`."""
        token = self._next
        if token.kind in ("string", "number") or token.text in ("true", "false", "null"):
            self._advance()
        elif self._take("("):
            self._expression(depth)
            self._expect(")")
        elif self._take("[", "{"):
            for _ in self._items("]" if token.text == "[" else "}"):
                self._expression(depth)
                if token.text == "{":
                    self._expect(":")
                    self._expression(depth)
        elif self._take("."):
            self._member(self._name(), depth, is_output=False)
        elif token.kind != "name":
            raise self._unexpected("a value")
        elif self._advance() and self._take("("):
            self._arguments(token, depth)
        elif token.text not in self._locals:
            self.roots.append(token)
            return token.text == "outputs"
        return False

    def _items(self, closer: str) -> Iterator[None]:
        """Yields where an item is to be read. CrewAI's parser takes no comma after the last."""
        if not self._take(closer):
            yield
            while self._take(","):
                yield
            self._expect(closer)


def whole(text: str) -> Expression:
    """A value that is one expression, with or without `${}` around it."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    is_wrapped = text.startswith("${", start) and text.endswith("}", start, end)
    return Expression(text, start + 2, end - 1) if is_wrapped else Expression(text, start, end)


def embedded(text: str) -> Iterator[Expression]:
    """Each `${...}` in a text."""
    offset = 0
    while (start := text.find("${", offset)) >= 0:
        yield (expression := Expression(text, start + 2))
        offset = expression.end
