"""Suppression comments: `deflint: ignore[rule]` and `deflint: ignore-file[rule]`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING

from deflint.base.values import quote
from deflint.config.comment_rules import INVALID, RULES, UNUSED
from deflint.engine.locating import locate
from deflint.model.findings import Location
from deflint.model.problems import Edit, Fix, Place, Problem
from deflint.model.rules import Rule

if TYPE_CHECKING:
    from deflint.config.catalog import Catalog
    from deflint.model.document import Document

MENTION = re.compile(r"(?:#|//|/\*)\s*(deflint:\s*(?:(ignore(?:-file)?)\s*\[([^\]\r\n]*)\])?)")


class _Entry:
    """One rule name in one comment."""

    def __init__(self, name: Place, comment: Place, line: int | None, rules: list[Rule], is_alone: bool) -> None:
        self.name = name
        self.comment = comment
        self.line = line
        self.rules = rules
        self.is_alone = is_alone
        self.is_used = False


class Suppressions:
    """The comments of one document."""

    def __init__(self, document: Document, catalog: Catalog) -> None:
        self.document = document
        self._catalog = catalog
        self._malformed: list[Place] = []
        self._by_line: dict[int | None, list[_Entry]] = {}
        comments = list(document.comments())
        position = document.lines.position
        self._next_code_line: dict[int, int] = {}
        for line in reversed([position(start)[0] for start, _ in comments if self._stands_alone(start)]):
            self._next_code_line[line] = self._next_code_line.get(line + 1, line + 1)
        for start, end in comments:
            for match in MENTION.finditer(document.text, start, end):
                self._read(match, start, end)

    def _stands_alone(self, start: int) -> bool:
        return not self.document.text[self.document.lines.around(start)[0] : start].strip()

    def _read(self, match: re.Match[str], start: int, end: int) -> None:
        document = self.document
        names = list(re.compile(r"[^\s,]+").finditer(document.text, *match.span(3))) if match[2] else []
        if not names:
            # Prose that merely starts with the product's name is not an attempt at a suppression.
            if re.match(r"deflint:\s*(ignor|disable|skip|noqa|off)", document.text[match.start(1) : end]):
                self._malformed.append(document.place(match.start(1), end))
            return
        line = document.lines.position(start)[0]
        scope = self._next_code_line.get(line, line) if match[2] == "ignore" else None
        for name in names:
            rules, comment = list(self._catalog.matching(name[0])), document.place(match.start(), end)
            entry = _Entry(document.place(*name.span()), comment, scope, rules, len(names) == 1)
            self._by_line.setdefault(scope, []).append(entry)

    def covers(self, rule: Rule, place: Place) -> bool:
        """Whether a comment suppresses the rule at a place. That comment then counts as used."""
        position = self.document.lines.position
        scopes = {None, place.line, position(place.start if place.anchor is None else place.anchor)[0]}
        entries = (entry for scope in scopes for entry in self._by_line.get(scope, ()))
        matching = [entry for entry in entries if any(named.id == rule.id for named in entry.rules)]
        for entry in matching:
            entry.is_used = True
        return bool(matching)

    def _entries(self) -> Iterator[_Entry]:
        return (entry for entries in self._by_line.values() for entry in entries)

    def used(self) -> Iterator[Location]:
        return (locate(entry.name) for entry in self._entries() if entry.is_used)

    def unused_rules(self) -> Iterator[Rule]:
        return (rule for entry in self._entries() if not entry.is_used for rule in entry.rules)

    def problems(self, crashed: Set[str], knows_all_rules: bool) -> Iterator[tuple[Rule, Problem]]:
        """The comments that are invalid or unused. `crashed` holds the ids of rules whose findings are not known."""
        for place in self._malformed:
            help = 'write "deflint: ignore[rule]" or "deflint: ignore-file[rule]"'
            yield INVALID, Problem(place, "this suppression comment names no rule", help)
        for entry in self._entries():
            name = quote(entry.name.text)
            if not entry.rules and knows_all_rules:
                guess = self._catalog.guess_rule(entry.name.text)
                help = f"did you mean {quote(guess)}?" if guess else '"deflint rules" lists the rules'
                yield INVALID, Problem(entry.name, f"there is no rule {name} to suppress", help)
            elif entry.rules and not entry.is_used and all(r.id not in crashed and r not in RULES for r in entry.rules):
                yield (
                    UNUSED,
                    Problem(
                        entry.name,
                        f"no finding of {name} is suppressed here",
                        "remove it",
                        self._removal(entry),
                    ),
                )

    def _removal(self, entry: _Entry) -> Fix:
        text, lines = self.document.text, self.document.lines
        if not entry.is_alone:
            after = re.compile(r"[ \t]*,[ \t]*").match(text, entry.name.end)
            start = entry.name.start if after else len(text[: entry.name.start].rstrip(", \t"))
            end = after.end() if after else entry.name.end
        elif (
            self._stands_alone(entry.comment.start)
            and not text[entry.comment.end : lines.around(entry.comment.end)[1]].strip()
        ):
            start, end = lines.around(entry.comment.start)[0], lines.next_start(entry.comment.end)
        else:
            start, end = len(text[: entry.comment.start].rstrip(" \t")), entry.comment.end
        # A reason written after the brackets would go with the comment.
        is_safe = not entry.is_alone or entry.comment.text.rstrip(" */\r").endswith("]")
        return Fix("Remove the suppression", [Edit(self.document.place(start, end), "")], is_safe)
