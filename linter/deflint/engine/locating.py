"""Turn a rule's problem into a finding: lines and columns, masked excerpts and a lasting identity."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from deflint.base.masking import MASK, blank_out, embedded_secrets, secret_spans
from deflint.model.findings import Excerpt, Finding, Level, Location, Repair, Replacement, identify
from deflint.model.nodes import Node, place_of
from deflint.model.problems import Fix, Place, Problem

if TYPE_CHECKING:
    from deflint.model.document import Document, Span
    from deflint.model.files import File
    from deflint.model.rules import Rule

_EXCERPT_BEFORE, _EXCERPT_WIDTH = 80, 200
_SHORTEST_SECRET = 6
_VALUE_OFF_THE_LINE = r"[\"']?\s*[:=][ \t]*(?:[|>&!]|\"\"\"|'''|\r?\n)"


def locate(place: Place) -> Location:
    lines, file = place.document.lines, place.document.file
    return Location(file.path, file.project_path, *lines.position(place.start), *lines.position(place.end))


class Masked:
    """A text with its credentials blanked out, and what they were."""

    def __init__(self, text: str, known: Sequence[Span]) -> None:
        spans = [*secret_spans(text), *known]
        self.text = blank_out(text, spans)
        self._secrets = {text[start:end] for start, end in spans if end - start >= _SHORTEST_SECRET}

    def scrub(self, message: str, place: Place) -> str:
        """A message without the credential that it may quote, whole or shortened."""
        if self.text[place.start : place.end] != place.text:
            for secret in self._secrets:
                if secret in place.text or place.text in secret:
                    message = message.replace(secret, MASK).replace(secret[:20], MASK)
        return blank_out(message, embedded_secrets(message))


def _hides_secrets_from_lines(file: File) -> bool:
    """Whether a credential may be in a block scalar, behind an anchor, or on the line below its key."""
    text = file.text.lower()  # A pattern that starts with a literal is searched for many times faster.
    return any(re.search(word + _VALUE_OFF_THE_LINE, text) for word in ("key", "secret", "password", "token"))


def _secret_values(document: Document) -> tuple[Span, ...]:
    if not document.file.derive(_hides_secrets_from_lines):
        return ()
    spots = (node.spot for node in document.root.walk() if node.is_secret)
    return tuple((spot.start, spot.end) for spot in spots if spot and spot.style != "indirect")


class Locator:
    """Keeps what is costly for each text while the findings of one batch are made."""

    def __init__(self) -> None:
        self._by_document: dict[Document, Masked] = {}
        self._by_text: dict[tuple[str, tuple[Span, ...]], Masked] = {}

    def finding(self, rule: Rule, problem: Problem, place: Place, level: Level) -> Finding:
        masked = self._mask(place.document)
        message = masked.scrub(problem.message, place)
        related = tuple(self._excerpt(place_of(target), label) for target, label in problem.related)
        # A finding about a whole definition is shown on whatever comes first, which says nothing about it.
        is_about_all = not place.path and (place.anchor is not None or place.start == 0)
        written = "" if is_about_all else " ".join(masked.text[place.start : place.end].strip("\"'").split())
        site = (*_key_path(place), written)
        return Finding(
            rule.id,
            level,
            message,
            masked.scrub(problem.help, place),
            self._excerpt(place, ""),
            problem.error_type or rule.error_type,
            identify(rule.id, site, message),
            related,
            problem.fix and _repair(problem.fix, masked.scrub(problem.fix.title, place)),
            place.document.lines.position(place.start if place.anchor is None else place.anchor)[0],
            site,
            None if problem.subject is None else masked.scrub(str(problem.subject), place),
        )

    def _mask(self, document: Document) -> Masked:
        if document not in self._by_document:
            key = document.text, _secret_values(document)  # One source file can hold many documents.
            self._by_document[document] = self._by_text.get(key) or self._by_text.setdefault(key, Masked(*key))
        return self._by_document[document]

    def _excerpt(self, place: Place, label: str) -> Excerpt:
        line_start, line_end = place.document.lines.around(place.start)
        is_long = line_end - line_start > _EXCERPT_WIDTH
        start = max(line_start, place.start - _EXCERPT_BEFORE) if is_long else line_start
        text = self._mask(place.document).text[start : min(line_end, start + _EXCERPT_WIDTH)]
        return Excerpt(locate(place), text, start - line_start + 1, label)


def _key_path(place: Place) -> list[str]:
    """The keys that lead to a place. List items go by their name, since their index changes when others move."""
    steps: list[str] = []
    node: Node = place.document.root
    for key in place.path:
        in_list, node = node.is_list, node[key]
        steps.append(f"[{node['name'].text or ''}]" if in_list else str(key))
    return steps


def _repair(fix: Fix, title: str) -> Repair:
    replacements = (Replacement(locate(edit.place), edit.place.start, edit.place.end, edit.text) for edit in fix.edits)
    return Repair(title, tuple(sorted(replacements, key=lambda edit: (edit.start, edit.end))), fix.safe)
