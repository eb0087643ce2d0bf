"""Find the keys that a YAML block scalar has taken in as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence

from deflint.api import Document, Edit, Fix, Node, Part, Problem, Prompt, ReadError, Validation, quote
from deflint_rules.common.markdown import without_code

_LINE = r"(?m)^(?P<indent> *+)(?P<text>(?:(?P<key>[^\W\d][\w-]*+):(?!\S))?(?P<rest>[^\r\n]*+))"
_LEADS_IN = r"(?:- +)?[\"']?[\w.-]++[\"']?:\s|.*:[^\w:]*+$"

Lines = Sequence[re.Match[str]]


def swallowed_keys(part: Part, words: Container[str], validation: Validation) -> Iterator[Problem]:
    """`words` are those of its text that a colon follows."""
    node = inner = part.node
    for _ in range(2):  # Beside the text, or beside the mapping that ends with it.
        mapping = inner.parent
        if not inner.path or not isinstance(mapping.value, dict):
            return
        legal = validation.legal_keys(mapping)
        absent = {key: fits for key, fits in legal.items() if key in words and key not in mapping}
        if absent and (lines := _last_entries(part, absent)) and _are_settings(lines, mapping, absent):
            # The error for a required key says where it has gone.
            if not any(validation.is_faulty(mapping[line["key"]]) for line in lines if line["key"] in absent):
                yield _problem(node, inner, lines)
            return
        if next(reversed(mapping.value)) != inner.key:
            return
        inner = mapping


def _last_entries(part: Part, keys: Container[str]) -> Lines:
    """The lines at the end of a block that are laid out as a mapping of these keys, with prose above them."""
    spot, text = part.node.spot, part.node.document.text
    if spot is None or spot.style != "block":
        return []
    lines = [line for line in re.compile(_LINE).finditer(text, spot.start + 1, spot.end) if line["text"].strip()]
    first, margin, is_mapping = 0, len(text), False
    for number in reversed(range(len(lines))):
        line = lines[number]
        if (indent := len(line["indent"])) > margin or line["text"].startswith("#"):
            continue
        is_key = line["key"] in keys
        is_mapping = (is_mapping or indent < margin) and (is_key or line["text"].startswith("- "))
        margin, first = indent, number if is_mapping and is_key else first
    if not first or re.match(_LEADS_IN, lines[first - 1]["text"]):
        return []
    is_quoted = isinstance(part, Prompt) and without_code(text[lines[0].start() : lines[first].end()]).endswith("`")
    return [] if is_quoted else lines[first:]


def _are_settings(lines: Lines, mapping: Node, tests: Mapping[str, Callable[[Node], bool]]) -> bool:
    piece = Document(mapping.file, mapping.document.syntax)
    piece.text = mapping.document.text[lines[0].start() : lines[-1].end()]
    try:
        piece.data = piece.syntax.parse(piece)
    except ReadError:
        return False
    entries = piece.root.entries()
    return bool(entries) and all(e.key in tests and not _is_prose(e) and tests[str(e.key)](e) for e in entries)


def _is_prose(entry: Node) -> bool:
    """Such as `context: the album`, `context: {context}`, or a last `context:` for the model to go on from."""
    value = entry.value
    if isinstance(value, str):
        return str(entry.key).isalpha() and str(entry.key).islower() and " " in value
    return value is None or (isinstance(value, dict) and list(value.values()) == [None])


def _problem(node: Node, sibling: Node, lines: Lines) -> Problem:
    document, key = node.document, lines[0]["key"]
    start = sibling.key_place.start
    column = start - document.lines.around(start)[0]
    extra = len(lines[0]["indent"]) - column
    edits = [Edit(document.place(line.start(), min(line.start() + extra, line.end("indent"))), "") for line in lines]
    place = node.key_place._replace(start=lines[0].start("key"), end=lines[0].end("key"))
    message = f"{quote(key)} is indented into the text of {node.label}, so it sets nothing"
    return Problem(
        place, message, f"outdent it to column {column + 1}", Fix(f"Outdent {quote(key)}", edits, safe=False)
    )
