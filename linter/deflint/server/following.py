"""Go to definition, and hover."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from lsprotocol import types

from deflint.base.masking import mask_forms
from deflint.engine.locating import locate
from deflint.model.files import File
from deflint.model.masking import secrets_of
from deflint.model.nodes import Node, place_of
from deflint.model.problems import Place
from deflint.model.references import Reference, Referent
from deflint.model.rules import Rule
from deflint.report.markdown import escape
from deflint.server.cursor import Cursor

_MAX_REFERENTS, _MAX_LINES, _WIDTH = 12, 12, 200
_START = types.Range(types.Position(0, 0), types.Position(0, 0))


def definitions(cursor: Cursor) -> list[types.Location]:
    found: list[types.Location] = []
    for at, _ in _referents(cursor.references()[1]):
        if isinstance(at, File):
            found += [types.Location(cursor.view.uri(at.real.path), _START)] if at.is_file else []
        elif at:
            found.append(cursor.view.location(locate(_head(at))))
    return [location for index, location in enumerate(found) if location not in found[:index]]


def hover(cursor: Cursor, rules: Iterable[Rule]) -> types.Hover | None:
    """The text to show at the cursor. `rules` are those of the findings there."""
    place, references = cursor.references()
    described = dict.fromkeys(_described(referent, place) for referent in _referents(references) if place)
    sections = [*described][:_MAX_REFERENTS]
    span = cursor.text.range(locate(place)) if place and sections else None
    sections += (f"**{escape(rule.id)}**: {rule.summary}\n\n{rule.explanation}".strip() for rule in rules)
    markdown = "\n\n---\n\n".join(sections).encode(errors="replace").decode()
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, markdown), span) if sections else None


def scrubbed(text: str, *sources: Place) -> str:
    for source in sources:
        text = secrets_of(source.document).scrub(text, source)
    return mask_forms(text)


def _referents(references: Sequence[Reference]) -> Iterator[Referent]:
    return (referent for reference in references for referent in reference.referents)


def _head(at: Node | Place) -> Place:
    """An entry starts at its key, and a whole file at its first line."""
    return at.key_place if isinstance(at, Node) else at


def _described(referent: Referent, written: Place) -> str:
    at, label = referent
    if not isinstance(at, Node | Place):
        return _heading(scrubbed(label, written), scrubbed(at.project_path, written) if at else "")
    head, excerpt = _head(at), _excerpt(at)
    file = head.document.file
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", excerpt))])
    language = re.sub(r"\W", "", file.suffix)
    heading = _heading(scrubbed(label, written, head), f"{scrubbed(file.project_path, written)}:{head.line}")
    return f"{heading}\n\n{fence}{language}\n{excerpt}\n{fence}"


def _heading(label: str, where: str) -> str:
    return " from ".join(escape(part) for part in (label, where) if part)


def _excerpt(at: Node | Place) -> str:
    """The first lines of a definition, masked."""
    document, spot = at.document, at.spot if isinstance(at, Node) else None
    start = (spot.key or (spot.start,))[0] if spot else place_of(at).start
    line = document.lines.position(start)[0]
    before = document.text[document.lines.bounds(line)[0] : start]
    margin = len(before) - len(before.lstrip(" \t-"))
    end = min(spot.end if spot else len(document.text), document.lines.bounds(line + _MAX_LINES)[1])
    start = start if spot else start - len(before) + margin
    first, *rest = re.split(r"\r\n?|\n", secrets_of(document).shown(start, min(end, start + 100 * _WIDTH)))
    if not spot:  # In code, a definition goes on while its lines are indented.
        rest = [*takewhile(lambda text: not text[: margin + 1].strip(" \t)]}"), rest)]
    lines = "\n".join([first, *(re.sub(rf"^[ \t]{{0,{margin}}}", "", text) for text in rest)]).rstrip().split("\n")
    kept = [f"{text[:_WIDTH]}…" if len(text) > _WIDTH else text for text in lines[:_MAX_LINES]]
    return "\n".join([*kept, "…"] if len(lines) > _MAX_LINES else kept)
