"""Edits that put whole lines at the root of a TOML file, which is the part above its first header."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import TOML, Document, Edit, File, Fix, Node, Span, quote


def containers(root: Node) -> Iterator[Node]:
    """Every table and array, in the order of the data. Unlike `walk`, this makes no node for each scalar."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        children = (
            node.value.items()
            if isinstance(node.value, dict)
            else enumerate(node.value if isinstance(node.value, list) else ())
        )
        pending += reversed([node[key] for key, child in children if isinstance(child, dict | list)])


def is_below_header(entry: Node) -> bool:
    """Whether it is a `key = value` line of a table that has a header."""
    spot, table = entry.spot, entry.parent.spot
    is_pair = spot is not None and spot.style not in ("lines", "indirect")
    return is_pair and len(entry.path) > 1 and table is not None and table.style == "lines"


def follows_blank_line(entry: Node) -> bool:
    """Whether a blank line comes before the entry and its comments."""
    lines = entry.file.derive(_Lines)
    start = lines.of_entry(entry)[0]
    return lines.above(start, blanks=True) < start


def move_to_root(entry: Node, *, safe: bool) -> Fix | None:
    """Move an entry, with the comments directly above it, to the end of the root's keys."""
    if not is_below_header(entry):
        return None
    document, lines = entry.document, entry.file.derive(_Lines)
    start, end = lines.of_entry(entry)
    moved = lines.terminated(document.text[start:end])
    target = lines.above(lines.first_header, blanks=True, comments=True)
    if target == 0:
        target, moved = lines.above(lines.first_header, comments=True), moved + lines.newline
    elif moved.count("\n") > 1 or _ends_long_entry(document, target):
        moved = lines.newline + moved
    if lines.is_blank(end):  # Leave one gap, not two.
        start = lines.above(start, blanks=True)
    edits = [Edit(document.place(target, target), moved), Edit(document.place(start, end), "")]
    return Fix(f"Move {quote(entry.key)} above the first table", edits, safe)


def _ends_long_entry(document: Document, offset: int) -> bool:
    """Whether the root entry just above an offset spans several lines."""
    spots = (spot for entry in document.root.entries() if (spot := entry.spot) and spot.end < offset)
    last = max(spots, key=lambda spot: spot.end, default=None)
    return last is not None and "\n" in document.text[last.start : last.end]


def add_root_line(after: Node, line: str) -> Fix | None:
    """Add a line below a root key. It says something that the author did not, so the fix is unsafe."""
    spot, document = after.spot, after.document
    if spot is None or spot.style in ("lines", "indirect"):
        return None
    end = document.lines.around(spot.end)[1]
    return Fix(f"Add {line}", [Edit(document.place(end, end), after.file.derive(_Lines).newline + line)], safe=False)


class _Lines:
    """A file's lines, each named by the offset of its start."""

    def __init__(self, file: File) -> None:
        self._document: Document = file.read(TOML)
        self._text = self._document.text
        self._lines = self._document.lines
        self._comments = {start for start, _ in self._document.comments()}
        self.newline = "\r\n" if "\r\n" in self._text else "\n"
        tables = (node.spot for node in containers(self._document.root) if node.path and node.is_mapping)
        headers = (spot.start for spot in tables if spot and spot.style == "lines")
        self.first_header = self._lines.around(min(headers, default=len(self._text)))[0]

    def of_entry(self, entry: Node) -> Span:
        spot = entry.spot
        assert spot
        assert spot.key
        return self.above(self._lines.around(spot.key[0])[0], comments=True), self._lines.next_start(spot.end)

    def above(self, line: int, *, blanks: bool = False, comments: bool = False) -> int:
        """The first of the blank lines or comment lines that lead up to a line."""
        while line > 0:
            previous = self._text.rfind("\n", 0, line - 1) + 1
            content = self._text[previous:line].lstrip()
            if not (comments and line - len(content) in self._comments if content else blanks):
                break
            line = previous
        return line

    def is_blank(self, line: int) -> bool:
        return not self._text[line : self._lines.next_start(line)].strip()

    def terminated(self, text: str) -> str:
        return text if text.endswith("\n") else text + self.newline
