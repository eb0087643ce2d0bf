"""The JSON reader."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable

from deflint.base.limits import MAX_NODES
from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.model.problems import Problem
from deflint.syntax.faults import enforce_limits, report_duplicate, too_deep, too_many

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_TOKEN = re.compile(STRING + r'|[\[\]{}]|[^\s,:\[\]{}"]+')


class Json(Syntax):
    """Strict JSON. With `allow_nan`, also the `NaN` and `Infinity` that Python's own parser takes.

    That parser refuses a byte order mark in text, which is what `allow_bom=False` is for.
    """

    def __init__(self, *, allow_nan: bool = False, allow_bom: bool = True) -> None:
        self._allow_nan = allow_nan
        self._allow_bom = allow_bom

    def parse(self, document: Document) -> object:
        text, repeats = self._as_strict(document), []
        if text.count(",") > MAX_NODES and re.sub(STRING, "", text).count(",") > MAX_NODES:
            raise too_many()

        def to_mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
            mapping = dict(pairs)
            if len(mapping) < len(pairs):
                repeats.append(mapping)
            return mapping

        def to_constant(name: str) -> float:
            if self._allow_nan:
                return float(name)
            span = next((token.span() for token in _TOKEN.finditer(text) if token[0] == name), (0, 0))
            raise ReadError(f"invalid JSON: {name} is not a JSON value", span, "write a finite number")

        try:
            data = json.loads(text, object_pairs_hook=to_mapping, parse_constant=to_constant)
        except json.JSONDecodeError as error:
            raise self._explained(document, text, _explain(text, error)) from None
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            raise ReadError("invalid JSON: a number has too many digits", (0, 0)) from None
        enforce_limits(data)
        if not self._allow_bom and document.file.has_bom:
            message = "the file starts with a byte order mark, which the framework's JSON parser refuses"
            document.report(
                Problem(document.place(0, 1), message, 'save it as "UTF-8", not "UTF-8 with BOM"', tag="syntax")
            )
        if repeats:
            _lay_out(document, text, report_duplicates=True)
        return data

    def layout(self, document: Document) -> Spot:
        return _lay_out(document, self._as_strict(document), report_duplicates=False)

    def _as_strict(self, document: Document) -> str:
        """The text to parse, in which everything stands at the offset that it has in the file."""
        return document.text

    def _explained(self, document: Document, text: str, error: ReadError) -> ReadError:
        return error


def _explain(text: str, error: json.JSONDecodeError) -> ReadError:
    at = error.pos
    before = text[:at].rstrip()
    if not text.strip():
        return ReadError("the file is empty", (0, 0), "write a JSON object")
    # Python 3.13 points at a trailing comma; older versions point at the bracket after it.
    if "trailing comma" in error.msg or (before.endswith(",") and text[at : at + 1] in ("}", "]")):
        comma = at if text[at] == "," else len(before) - 1
        return ReadError("invalid JSON: trailing comma", (comma, comma + 1), "remove the comma")
    if text.startswith(("//", "/*", "#"), at):
        return ReadError("invalid JSON: comments are not allowed", (at, at + 1), "remove the comment")
    reason = re.sub(r"( starting)? at$", "", error.msg)
    help = "JSON strings and keys take double quotes" if text.startswith("'", at) else ""
    return ReadError(f"invalid JSON: {reason[0].lower()}{reason[1:]}", (at, at + 1), help)


def _lay_out(document: Document, text: str, *, report_duplicates: bool) -> Spot:
    """Walk the tokens of text that is known to be valid."""
    holder = Spot(0, 0, "lines")
    open_spots = [(holder, False)]
    key: tuple[str, Span] | None = None
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        parent, is_mapping = open_spots[-1]
        if first in "]}":
            open_spots.pop()[0].end = token.end()
        elif is_mapping and key is None:
            key = json.loads(token[0]), token.span()
        else:
            spot = Spot(*token.span(), "flow" if first in "[{" else "quoted" if first == '"' else "plain")
            name: Hashable = len(parent.children)
            if key:
                name, spot.key = key
                earlier = parent.children.get(name)
                if report_duplicates and earlier and earlier.key:
                    report_duplicate(document, name, earlier.key, spot.key)
            parent.children[name], key = spot, None
            if first in "[{":
                open_spots.append((spot, first == "{"))
    return holder.children[0]
