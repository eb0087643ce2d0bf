"""The report for people: each finding with its line, an underline and a help line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from deflint.base.values import counted
from deflint.model.findings import Excerpt, Finding, Level, Result
from deflint.report.common import printable, summary_lines

COLOURS = {Level.ERROR: "1;31", Level.WARNING: "1;33", Level.NOTE: "1;36"}
BOLD, _GUTTER = "1", "34"
_WIDEST_LINE = 120
_MAX_BEFORE = 60


def render(result: Result, colour: bool) -> str:
    painter = _Painter(colour)
    blocks = ["\n".join(painter.finding(finding)) + "\n" for finding in result.findings]
    return "\n".join([*blocks, "\n".join([*summary_lines(result), *_fix_advice(result)]) + "\n"])


def _fix_advice(result: Result) -> list[str]:
    repairs = [finding.repair for finding in result.findings if finding.repair]
    safe = sum(repair.safe for repair in repairs)
    unsafe = len(repairs) - safe
    if not safe:
        return [f"{counted(unsafe, 'finding')} can be fixed with --fix --unsafe-fixes."] if unsafe else []
    more = f", and {unsafe} more with --unsafe-fixes" if unsafe else ""
    return [f"{counted(safe, 'finding')} can be fixed with --fix{more}."]


def _says_no_more(title: str, finding: Finding) -> bool:
    """Whether a fix does what the help says: its title has no other name or value, and no removal of its own."""
    if title.startswith("Remove") and not re.search("remove|delete", finding.help):
        return False
    values = re.findall(r'"([^"]*)"', title) or title.split(" with ", 1)[1:]
    said = finding.help if re.match("Re(place|name)|Write", title) else f"{finding.message} {finding.help}"
    return all(value in said for value in values)


def paint(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    """How many terminal cells the text takes."""
    shown = _shown(text)
    if shown.isascii():
        return len(shown)
    visible = (c for c in shown if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


class _Painter:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def _paint(self, text: str, code: str) -> str:
        return paint(text, code, self._colour)

    def finding(self, finding: Finding) -> Iterator[str]:
        location, colour = finding.location, COLOURS[finding.level]
        where = self._paint(f"{printable(location.file)}:{location.line}:{location.column}:", BOLD)
        yield f"{where} {self._paint(f'{finding.level}[{finding.rule}]', colour)} {printable(finding.message)}"
        here = [excerpt for excerpt in finding.related if excerpt.location.path == location.path]
        margin = len(str(max(excerpt.location.line for excerpt in (finding.excerpt, *finding.related)))) + 2
        for excerpt in sorted([finding.excerpt, *here], key=lambda excerpt: excerpt.location):
            is_main = excerpt is finding.excerpt
            yield from self._frame(excerpt, margin, "^" if is_main else "-", colour if is_main else _GUTTER)
        for excerpt in finding.related:
            if (other := excerpt.location).path != location.path:
                arrow = self._paint("-->".rjust(margin + 2), _GUTTER)
                yield f"{arrow} {printable(other.file)}:{other.line}:{other.column}"
                yield from self._frame(excerpt, margin, "-", _GUTTER)
        note = self._paint(f"{'':{margin}} =", _GUTTER)
        repair, help = finding.repair, printable(finding.help)
        if repair and help and _says_no_more(repair.title, finding):
            help += self._paint(" [--fix]" if repair.safe else " [--fix --unsafe-fixes]", _GUTTER)
            repair = None
        if help:
            yield f"{note} {self._paint('help:', BOLD)} {help}"
        if repair:
            yield f"{note} {self._paint('fix:' if repair.safe else 'unsafe fix:', BOLD)} {printable(repair.title)}"

    def _frame(self, excerpt: Excerpt, margin: int, mark: str, colour: str) -> Iterator[str]:
        location, text = excerpt.location, excerpt.text
        if not text.strip():
            return
        start = location.column - excerpt.first_column
        end = location.end_column - excerpt.first_column if location.end_line == location.line else len(text)
        cut = max(start - _MAX_BEFORE, 0) if len(text) > _WIDEST_LINE else 0
        lead = "..." if cut or excerpt.first_column > 1 else ""
        tail = "..." if text[cut + _WIDEST_LINE :].strip() else ""
        text, start, end = text[cut : cut + _WIDEST_LINE], start - cut, end - cut
        underline = f"{mark * max(_width(text[start:end]), 1)} {printable(excerpt.label)}".rstrip()
        yield f"{self._paint(f'{location.line:{margin}} |', _GUTTER)} {lead}{_shown(text).rstrip()}{tail}"
        indent = " " * _width(lead + text[:start])
        yield f"{self._paint(' ' * margin + ' |', _GUTTER)} {indent}{self._paint(underline, colour)}"
