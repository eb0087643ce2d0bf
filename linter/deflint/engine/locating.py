"""Turn a rule's problem into a finding: lines and columns, masked excerpts and a lasting identity."""

from __future__ import annotations

from typing import TYPE_CHECKING

from deflint.base.masking import mask_forms, mask_stray
from deflint.model.findings import Crash, Excerpt, Finding, Level, Location, Repair, Replacement
from deflint.model.masking import scrubber, secrets_of
from deflint.model.masking.document import Secrets
from deflint.model.nodes import Node, place_of
from deflint.model.problems import Fix, Place, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable

    from deflint.model.dialect import Definition
    from deflint.model.files import File
    from deflint.model.rules import Rule

_EXCERPT_BEFORE, _EXCERPT_WIDTH = 80, 200


def locate(place: Place) -> Location:
    lines, file = place.document.lines, place.document.file
    return Location(file.path, file.project_path, *lines.position(place.start), *lines.position(place.end))


class Locator:
    """Every text of a finding passes through the masking step here."""

    def finding(
        self, rule: Rule, problem: Problem, place: Place, level: Level, definition: Definition | None = None
    ) -> Finding:
        """The finding for a problem. `definition` is the one that the rule judged, which may lie in another file."""
        secrets = secrets_of(place.document, definition)
        related = [(place_of(target), label) for target, label in problem.related]
        sources: list[tuple[Secrets, Place | None]] = [(secrets, place)]
        sources += ((secrets_of(at.document, definition), at) for at, _ in related)
        if definition and (home := definition.node.document) is not place.document:
            sources.append((secrets_of(home), None))

        def scrub(text: str) -> str:
            for source, at in sources if text else ():
                text = source.scrub(text, at)
            return mask_forms(text)

        return Finding(
            rule.id,
            level,
            scrub(problem.message),
            scrub(problem.help),
            _excerpt(place, "", secrets),
            problem.error_type or rule.error_type,
            tuple(_excerpt(at, scrub(label), secrets_of(at.document, definition)) for at, label in related),
            problem.fix and _repair(problem.fix, scrub(problem.fix.title), definition),
            place.document.lines.position(place.start if place.anchor is None else place.anchor)[0],
            _site(place, secrets),
            None if problem.subject is None else scrub(str(problem.subject)),
            place.document.syntax.comment_prefix,
        )


def masked_log(notices: list[str], crashes: list[Crash], files: Iterable[File]) -> tuple[list[str], list[Crash]]:
    """What was logged while these files were judged, without their credentials."""
    scrub = scrubber(files)
    return [*map(scrub, notices)], [crash._replace(error=_masked_error(scrub(crash.error))) for crash in crashes]


def _masked_error(error: str) -> str:
    kind, colon, text = error.partition(": ")
    return kind + colon + mask_stray(text)


def _excerpt(place: Place, label: str, secrets: Secrets) -> Excerpt:
    line_start, line_end = place.document.lines.around(place.start)
    is_long = line_end - line_start > _EXCERPT_WIDTH
    start = max(line_start, place.start - _EXCERPT_BEFORE) if is_long else line_start
    text = secrets.shown(start, min(line_end, start + _EXCERPT_WIDTH))
    return Excerpt(locate(place), text, start - line_start + 1, label)


def _site(place: Place, secrets: Secrets) -> tuple[str, ...]:
    steps, shown = _key_path(place), secrets.shown(place.start, place.end)
    written = " ".join(shown.strip("\"'").split())
    if steps and place.start == place.anchor and shown != place.text and steps[-1] == place.text.strip("\"'"):
        steps[-1] = written  # The key itself holds a credential.
    # A finding about a whole definition is shown on whatever comes first, which says nothing about it.
    is_about_all = not place.path and (place.anchor is not None or place.start == 0)
    return *steps, "" if is_about_all else written


def _key_path(place: Place) -> list[str]:
    """The keys that lead to a place. List items go by their name, since their index changes when others move."""
    steps: list[str] = []
    node: Node = place.document.root
    for key in place.path:
        in_list, node = node.is_list, node[key]
        steps.append(f"[{node['name'].text or ''}]" if in_list else str(key))
    return steps


def _repair(fix: Fix, title: str, definition: Definition | None) -> Repair:
    replacements = (Replacement(locate(edit.place), edit.place.start, edit.place.end, edit.text) for edit in fix.edits)
    holds_secret = bool(fix.edits) and secrets_of(fix.edits[0].place.document, definition).are_in(fix.edits)
    return Repair(title, tuple(sorted(replacements, key=lambda edit: (edit.start, edit.end))), fix.safe, holds_secret)
