"""The parts of a secret value that are written out. References and the names of keys are not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.base.masking.names import is_descriptive, is_name_like

Spans = list[tuple[int, int]]

_VARIABLE = r"(?:[a-z]++(?:[_.][A-Za-z]++)++|[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++|(?i:key|token|secret|password))"
_REFERENCE = (
    r"\$\{ *+(?:env[:.])?[A-Za-z_]\w*+(?: *+\}|:?[-=?+](?=[^{}\n]{0,200}\}))"
    rf"|(?<![\w$])\${_VARIABLE}(?![^\s\"',\]}}])|(?<![$\{{])\$?\{{\{{?[ #]*+{_VARIABLE}[ #]*+\}}\}}?"
    r"|\{\{#\w++\.[\w.]++#\}\}"
    r"|\b(?:Bearer|Basic|Token) |\b(?:os\.)?(?:getenv|environ(?:\.get)?)[(\[][\"']\w++[\"']|\bprocess\.env\.\w++"
)
_KEY = r"(?<![^\s{\[(,\"'])([\w.-]++)[\"']?[ \t]*+(?::(?![^\s\"'])|=(?![=\s]*+\Z))"
_PIECE = r"[^\s\"'`\[\]{}(),](?:\S*[^\s\"'`\[\]{}(),])?"
_NO_SECRET = ("null", "true", "false", "~", "None", "True", "False", "undefined")


def unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    """A span without the white space and quotation marks at its ends."""
    written = text[start:end].rstrip().rstrip("\"'`")
    return start + len(written) - len(written.lstrip().lstrip("\"'`")), start + len(written)


def in_scalar(text: str, start: int = 0, end: int | None = None) -> Spans:
    """The spans of a value less its references, such as `${NAME}`, and the word `Bearer`."""
    value = text[start:end]
    if value in _NO_SECRET or not value.strip():
        return []
    references = list(re.finditer(_REFERENCE, value)) if re.search(r"[${ (\[.]", value) else []
    edges = [0, *(edge for reference in references for edge in reference.span()), len(value)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return [(start + a, start + b) for a, b in gaps if not references or re.search(r"[^\W_]", value[a:b])]


def in_entries(text: str, start: int = 0, end: int | None = None, *, are_variables: bool = False) -> Spans:
    """The spans of the literal values in the source of a mapping or a list. Its keys and punctuation stay.

    So does a word that only describes, as in `type: bearer`, unless the keys are the names of variables.
    """
    return [
        (first + a, first + b)
        for first, last in in_scalar(text, start, end)
        for a, b in _between_keys(text[first:last], are_variables)
    ]


def _between_keys(source: str, are_variables: bool) -> Iterator[tuple[int, int]]:
    position, edges = 0, []
    for key in re.finditer(_KEY, source):
        if is_name_like(key[1]):
            edges.append((position, key.start()))
            position = key.end()
            word = re.compile(r"[ \"']*+([\w-]++)(?![^\s\"',}])").match(source, position)
            if word and not are_variables and is_descriptive(key[1]) and is_name_like(word[1]):
                position = word.end()
    for first, last in [*edges, (position, len(source))]:
        for piece in re.compile(_PIECE).finditer(source, first, last):
            if piece[0] not in (*_NO_SECRET, "-", "#", "//", "<<:", "|", ">-"):
                yield piece.span()
