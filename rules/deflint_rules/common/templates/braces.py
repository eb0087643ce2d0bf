"""The `{{variable}}` form, with Handlebars blocks. Single braces are counted, so that JSON passes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from deflint.api import Span, quote
from deflint_rules.common.templates.faults import NAME, Fault

_RUN = re.compile(r"\{++|\}++")
_UP_TO_BRACE = re.compile(r"[^{}]*+")
_PAIR = re.compile(r"\{\{|\}\}")
_BLOCK_TAG = re.compile(rf"~?\s*+([#^/])[>*]?\s*+({NAME}(?:/{NAME})*+)(?=[\s~}}]|\Z)")
_VARIABLE = rf"[ \t]*+(?P<name>{NAME})"
_CONTENT = rf"(?:{_VARIABLE}[ \t]*+|[#^/]{NAME}[\w .@-]*+)"
_HALF_CLOSED = re.compile(rf"\{{\{{{_CONTENT}\}}")
_HALF_OPEN = re.compile(rf"\{{{_CONTENT}\}}\}}")
_UNCLOSED = re.compile(rf"\{{\{{(?:{_VARIABLE}|[#^/]{NAME})?")
_DATA = re.compile(r"\s*+(?:[\"'\d\[{-]|[\w-]++ *+:[ \[]*+\{|[\w-]++ *+: )")
"""How a mapping or a list starts whose braces are doubled, as they are for `str.format`."""
_SPACED_BRACE = re.compile(r" ++\}")
_LAST_WORD = re.compile(rf"(?<!\S){NAME}\Z")
_LONGEST_WORD = 80


class BraceScanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._depth = 0
        self._suspects: list[tuple[int, int, int]] = []
        """Runs of braces that are a fault only if they stay open: the depth before each, its start and end."""
        self._blocks = _Blocks()
        self._last_comment_end = text.rfind("--}}")
        self._last_unclosed: int | None = None

    def faults(self) -> Iterator[Fault]:
        while run := _RUN.search(self._text, self._position):
            start, end = run.span()
            self._position = end
            if self._text[start] == "}":
                yield from self._close(start, end)
            elif end - start == 1:
                yield from self._open_single(start)
            elif self._text[start - 1 : start] == "\\":  # Handlebars' escape for literal braces.
                self._depth += end - start
            else:
                yield from self._open(start, end)
        for _, start, end in self._suspects:
            yield self._unclosed(start) if end - start == 2 else self._too_many(start, end)
        yield from self._blocks.finish()

    def _open_single(self, start: int) -> Iterator[Fault]:
        match = None if self._depth else _HALF_OPEN.match(self._text, start)
        if match is None:
            self._depth += 1
            return
        self._position = match.end()
        message, repair = f'{quote(match[0])} opens with one "{{" but closes with two', "{" + match[0]
        is_shell = self._text[start - 1 : start] == "$"
        yield Fault("braces", *match.span(), message, f"write {quote(repair)}", repair, not is_shell)
        yield from self._note_block(start + 1, None)

    def _open(self, start: int, end: int) -> Iterator[Fault]:
        text, opener = self._text, end - 2
        if text.startswith("!--", end) and self._last_comment_end > end:
            self._position = text.index("--}}", end + 1) + 4
            return
        content = _UP_TO_BRACE.match(text, end)
        assert content
        if text.startswith("}}", content.end()):
            self._position = content.end() + 2
            self._suspect(start, opener - start, self._position)
            if not content[0].strip():
                message = f"{quote(text[opener : self._position])} names no variable"
                yield Fault("braces", opener, self._position, message, "put a name between the braces, or remove them")
            elif end - start < 4:  # Four braces start a raw block, whose tags have no "#".
                yield from self._note_block(end, (opener, self._position))
            return
        self._depth += opener - start
        yield from self._open_broken(opener, content[0])

    def _open_broken(self, opener: int, content: str) -> Iterator[Fault]:
        """An opener whose next brace is not `}}`: a mistake, or code that nests its braces."""
        text, end = self._text, opener + 2
        pair = _PAIR.search(text, end)
        is_closed_later = pair is not None and pair[0] == "}}"
        half = _HALF_CLOSED.match(text, opener)
        if is_closed_later and content.startswith("!"):
            self._position = text.index("}}", end) + 2
        elif is_closed_later and '"' in content:
            self._depth += 2
        elif (is_closed_later and not (half and text[half.end()] in "\"'\r\n")) or _DATA.match(text, end):
            self._suspect(opener, 2, end)
        else:
            fault = self._unclosed(opener)
            self._position = self._last_unclosed = fault.end
            yield fault
            if not half and text.startswith("}", end + len(content)) and "\n" not in content:
                self._position = end + len(content) + 1  # That brace is the tag's own, not the JSON's around it.
            yield from self._note_block(end, None)

    def _suspect(self, start: int, count: int, end: int) -> None:
        if count:
            self._suspects.append((self._depth, start, end))
            self._depth += count

    def _close(self, start: int, end: int) -> Iterator[Fault]:
        matched = min(end - start, self._depth)
        self._depth -= matched
        while self._suspects and self._suspects[-1][0] >= self._depth:
            self._suspects.pop()
        if end - start - matched < 2:
            return
        unclosed, self._last_unclosed = self._last_unclosed, None
        if unclosed is None or self._text.find("\n", unclosed, start) >= 0:  # Else one tag is nested in another.
            yield self._stray(start + matched)

    def _note_block(self, content: int, span: Span | None) -> Iterator[Fault]:
        """A tag that is already at fault has no span. It still pairs with another, but is not blamed again."""
        if tag := _BLOCK_TAG.match(self._text, content):
            if tag[1] == "/":
                yield from self._blocks.close(tag[2], span)
            else:
                self._blocks.open(tag[2], tag[1], span)

    def _unclosed(self, start: int) -> Fault:
        if half := _HALF_CLOSED.match(self._text, start):
            spaced = None if self._depth else _SPACED_BRACE.match(self._text, half.end())
            end, repair = (spaced or half).end(), half[0] + "}"
            message = f'{quote(half[0])} opens with two "{{" but closes with one'
            return Fault("braces", start, end, message, f"write {quote(repair)}", repair, is_certain=True)
        match = _UNCLOSED.match(self._text, start)
        assert match
        message = f'{quote(match[0])} is never closed by "}}}}"'
        if not match["name"]:
            return Fault("braces", *match.span(), message, 'end the tag with "}}", or remove the braces')
        repair = match[0] + (" }}" if match[0][2] == " " else "}}")
        return Fault("braces", *match.span(), message, f"write {quote(repair)}", repair, variable=match["name"])

    def _too_many(self, start: int, end: int) -> Fault:
        message = f"{quote(self._text[start:end])} opens with more braces than it closes with"
        return Fault("braces", start, end, message, "write two on each side, or three for a value that is not escaped")

    def _stray(self, start: int) -> Fault:
        word = _LAST_WORD.search(self._text, max(start - _LONGEST_WORD, 0), start)
        if word is None:
            return Fault("braces", start, start + 2, '"}}" closes nothing', 'open the tag with "{{", or remove it')
        written = word[0] + "}}"
        repair = "{{" + written
        message, help = f'{quote(written)} is never opened by "{{{{"', f"write {quote(repair)}, or remove the braces"
        return Fault("braces", word.start(), start + 2, message, help, repair, variable=word[0])


class _Block:
    def __init__(self, name: str, mark: str, span: Span | None) -> None:
        self.name = name
        self.tag = f"{{{{{mark}{name}}}}}"
        self.span = span
        self.strays: list[tuple[str, Span]] = []
        """Closing tags inside it that match no block. One may be its own, misspelt."""

    def faults(self, *, is_closed: bool) -> Iterator[Fault]:
        if not is_closed and self.strays:
            name, span = self.strays.pop()
            message, help = f"{_closer(name)} does not close {quote(self.tag)}", f"write {_closer(self.name)}"
            yield Fault("braces", *span, message, help, f"{{{{/{self.name}}}}}", opener=self.span)
        elif not is_closed and self.span:
            help = f"add {_closer(self.name)} where it ends, before any block around it ends"
            yield Fault("braces", *self.span, f"the block {quote(self.tag)} is not closed", help)
        yield from (_stray_closer(*stray) for stray in self.strays)


class _Blocks:
    def __init__(self) -> None:
        self._stack: list[_Block] = []
        self._open: Counter[str] = Counter()
        self._crossed: Counter[str] = Counter()

    def open(self, name: str, mark: str, span: Span | None) -> None:
        self._stack.append(_Block(name, mark, span))
        self._open[name] += 1

    def close(self, name: str, span: Span | None) -> Iterator[Fault]:
        if self._open[name]:
            while (block := self._pop()).name != name:
                self._crossed[block.name] += 1
                yield from block.faults(is_closed=False)
            yield from block.faults(is_closed=True)
        elif self._crossed[name]:  # Closed too late, which has been reported.
            self._crossed[name] -= 1
        elif span and self._stack:
            self._stack[-1].strays.append((name, span))
        elif span:
            yield _stray_closer(name, span)

    def _pop(self) -> _Block:
        self._open[self._stack[-1].name] -= 1
        return self._stack.pop()

    def finish(self) -> Iterator[Fault]:
        for block in self._stack:
            yield from block.faults(is_closed=False)


def _closer(name: str) -> str:
    return quote(f"{{{{/{name}}}}}")


def _stray_closer(name: str, span: Span) -> Fault:
    opener = quote(f"{{{{#{name} ...}}}}")
    return Fault("braces", *span, f"{_closer(name)} closes no block", f"open one with {opener}, or remove this tag")
