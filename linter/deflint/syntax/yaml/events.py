"""Choose the parser whose events describe a YAML text, and put its errors into plain words.

libyaml is fast but differs at the edges from the pure parsers that frameworks run. So it reads only
text on which they are known to agree, and a pure parser has the last word on every failure.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import yaml

from deflint.model.document import ReadError
from deflint.syntax.faults import too_deep
from deflint.syntax.yaml.scalars import CLOSE, OPEN, hide, reveal

if TYPE_CHECKING:
    from deflint.syntax.yaml import Yaml

T = TypeVar("T")
Event = Any
"""An event of PyYAML or ruamel.yaml. Their classes have the same names and fields."""

_DISPUTED_CHARACTERS = "\t\ufeff\x85\u2028\u2029"


def consume(syntax: Yaml, text: str, build: Callable[[Iterator[Event]], T]) -> T:
    """`build` of the text's events. It may be called more than once. Raises ReadError."""
    if syntax.variables is None or "$" not in text:
        return _consume(syntax, text, build)
    text = hide(syntax.variables, text)
    try:
        return _consume(syntax, text, build)
    except ReadError:
        # A placeholder alone on its line may stand for whole entries: read it as an unknown key.
        as_keys = re.sub(rf"(?m)^( *\S?{OPEN}\w*)\w{CLOSE}(?= *\r?$)", rf"\1{CLOSE}:", text)
        if as_keys == text:
            raise
        return _consume(syntax, as_keys, build)


def _consume(syntax: Yaml, text: str, build: Callable[[Iterator[Event]], T]) -> T:
    if yaml.__with_libyaml__ and not _is_disputed(text):
        with suppress(yaml.YAMLError):
            return build(iter(yaml._yaml.CParser(text).get_event, None))
    if syntax.version == "1.1":
        try:
            return build(yaml.parse(text, yaml.SafeLoader))
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            raise _explain(text, error) from None
    return _consume_1_2(text, build)


def _consume_1_2(text: str, build: Callable[[Iterator[Event]], T]) -> T:
    import warnings

    import ruamel.yaml

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return build(ruamel.yaml.YAML(typ="safe", pure=True).parse(text))
    except (ruamel.yaml.error.YAMLError, ValueError, OverflowError, AssertionError) as error:
        failure = _explain(text, error)
    # YAML 1.2 allows a tab between tokens. Only libyaml knows that.
    if "\t" in text and yaml.__with_libyaml__:
        try:
            return build(yaml.parse(text, yaml.CSafeLoader))
        except yaml.YAMLError:
            pass
    raise failure


def _is_disputed(text: str) -> bool:
    if any(character in text for character in _DISPUTED_CHARACTERS):
        return True
    # A comment that touches a block scalar's header.
    return "#" in text and any(header in text for header in ("|#", ">#", "-#", "+#"))


class DisputedError(yaml.YAMLError):
    """Raised while building from libyaml's events, to have a pure parser read the text instead."""


def _explain(text: str, error: Exception) -> ReadError:
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        position = getattr(error, "position", None)
        if position is None:
            return ReadError(f"invalid YAML: {error}", (0, 0))
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        span = control.span() if control else (position, position + 1)
        return ReadError("invalid YAML: control characters are not allowed", span, "remove the character")
    problem, context = reveal(getattr(error, "problem", None) or ""), getattr(error, "context", None) or ""
    if "nesting depth" in problem:
        return too_deep(mark.index)
    at, opened = mark.index, getattr(error, "context_mark", None)
    message, help = _reword(text[at : at + 1], problem, context)
    is_colon = "mapping values are not allowed" in problem
    if is_colon or "block" in context or "document start" in problem:
        from deflint.syntax.yaml.indentation import advice

        if columns := advice(text, at):
            help = columns + ('; if this is text, quote the value that holds ": "' if is_colon else "")
    # The parser notices these only later; the mistake is where the construct began.
    unfinished = "simple key" in context or ("quoted scalar" in context and "found unexpected" in problem)
    if opened and (unfinished or ("flow" in context and opened.line != mark.line and _dedents(mark, opened, text))):
        at = opened.index
    return ReadError(f"invalid YAML: {message}", (at, at + 1), help)


def _dedents(mark: Any, opened: Any, text: str) -> bool:
    """Whether the error is outside the lines that an open bracket could be meant to span."""
    if mark.index >= len(text.rstrip()):
        return True
    lines = (text[position.index - position.column : position.index + 1] for position in (mark, opened))
    error_indent, open_indent = (len(line) - len(line.lstrip()) for line in lines)
    return error_indent <= open_indent


def _reword(character: str, problem: str, context: str) -> tuple[str, str]:
    if character == "\t":
        return "a tab is not allowed here", "use spaces"
    if "mapping values are not allowed" in problem:
        return (
            "a colon cannot start a mapping here",
            'quote a value that holds ": ", or correct the indentation',
        )
    if "simple key" in context:
        return (
            "this line has no colon after its key",
            'write "key: value", or indent the line to continue a value',
        )
    if "quoted scalar" in context and "found unexpected" in problem:
        return "this quote is never closed", "add the closing quote"
    if "escape" in problem:
        return problem, "double the backslash, or use single quotes"
    if "cannot start any token" in problem:
        return f"a value cannot start with {character}", "put the value in quotes"
    if "flow" in context:
        return (
            f"a bracket is left open or a comma is missing ({problem})",
            "quote a value that starts with a bracket",
        )
    if "block" in context and "expected" in problem:
        help = "line up the keys of one mapping; quote a whole value that starts with a quote or a bracket"
        return "this does not fit the lines above it", help
    return problem, ""
