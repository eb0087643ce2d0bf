"""The `<<variable>>` form, told apart from heredocs, shifts, generics and conflict markers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from deflint.api import quote
from deflint_rules.common.templates.faults import Fault

VARIABLE = r"[^\W\d]\w*+(?:[.-]\w++)*+"
_TOKEN = re.compile(
    rf"""
      c(?:out|err|log)[ ]*+<<[^;\n]*+                    # A C++ output statement.
    | <<<++
    | <<[ \t]*+(?P<variable>{VARIABLE})[ \t]*+>>
    | <<{VARIABLE}[^<>\n]*+(?<!\s)>>                        # Closed, though more than a name.
    | <<(?P<unclosed>{VARIABLE})(?P<half>>)?
    | <<
    | <(?P<half_open>{VARIABLE})>>(?!>)
    | (?P<deeper>(?<=\w)<|<(?=\w))
    | (?P<shallower>(?<![-=])>)
    | (?P<paragraph>\n[ \t\r]*+\n)
    """,
    re.VERBOSE,
)
_LONE_WORD = re.compile(rf"^[ \t]*+({VARIABLE});?[ \t\r]*+$", re.MULTILINE)
_END_TAG = re.compile(rf"</({VARIABLE})>")
_OPERAND_END = re.compile(r"[\w)\]]")
_USUAL_DELIMITERS = ("EOF", "EOT", "END")


class AngleScanner:
    def __init__(self, text: str) -> None:
        self._text = text

    def has_variable(self) -> bool:
        return any(t["variable"] and not self._is_heredoc(t["variable"], t) for t in _TOKEN.finditer(self._text))

    def faults(self) -> Iterator[Fault]:
        generics = 0
        for token in _TOKEN.finditer(self._text):
            if name := token["unclosed"]:
                if not self._follows_operand(token) and not self._is_heredoc(name, token):
                    yield _unclosed(token)
            elif name := token["half_open"]:
                if not generics and name not in self._elements:
                    yield _half_open(token, is_certain=not self._follows_operand(token))
                generics = max(generics - 1, 0)
            elif token["deeper"]:
                generics += 1
            elif token["shallower"] or token["paragraph"]:
                generics = max(generics - 1, 0) if token["shallower"] else 0

    def _follows_operand(self, token: re.Match[str]) -> bool:
        return token.start() > 0 and _OPERAND_END.match(self._text, token.start() - 1) is not None

    def _is_heredoc(self, word: str, token: re.Match[str]) -> bool:
        if token[0].endswith(f"{word}>>"):
            return False
        return word in _USUAL_DELIMITERS or self._lone_words.get(word, -1) > token.start()

    @cached_property
    def _lone_words(self) -> dict[str, int]:
        """Where each word last stands alone on a line."""
        return {match[1]: match.start() for match in _LONE_WORD.finditer(self._text)}

    @cached_property
    def _elements(self) -> frozenset[str]:
        """The names of markup elements, whose content may well start with `>`."""
        return frozenset(_END_TAG.findall(self._text))


def _unclosed(token: re.Match[str]) -> Fault:
    name, is_half = token["unclosed"], token["half"] is not None
    repair = f"<<{name}>>"
    message = quote(token[0]) + (' opens with two "<" but closes with one' if is_half else ' is never closed by ">>"')
    help = f"write {quote(repair)}" + ("" if is_half else '; if it is a shift, put a space after "<<"')
    return Fault("angles", *token.span(), message, help, repair, is_half, name)


def _half_open(token: re.Match[str], *, is_certain: bool) -> Fault:
    repair = "<" + token[0]
    message = f'{quote(token[0])} opens with one "<" but closes with two'
    return Fault("angles", *token.span(), message, f"write {quote(repair)}", repair, is_certain, token["half_open"])
