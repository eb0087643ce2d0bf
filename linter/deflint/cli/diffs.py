"""The difference between two versions of a file, with the credentials of both masked."""

from __future__ import annotations

import difflib
import re
import sys
from collections.abc import Iterator

from deflint.base.paths import shown_path
from deflint.model.files import File
from deflint.model.masking import masked_text
from deflint.report.common import printable


def unified_diff(before: File, after: File) -> Iterator[str]:
    """The real lines are compared and the masked ones shown, so that masking hides no change."""
    (old, shown_old), (new, shown_new) = _lines(before, after), _lines(after, before)
    name = printable(shown_path(before.path))
    yield f"--- a/{name}\n+++ b/{name}\n"
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes():
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        for kind, first, last, new_first, new_last in hunk:
            removed, added = shown_old[first:last], shown_new[new_first:new_last]
            if kind == "equal":
                yield from (_row(" ", _stricter(*pair)) for pair in zip(removed, added, strict=True))
            else:
                yield from (*(_row("-", line) for line in removed), *(_row("+", line) for line in added))


def _lines(file: File, other: File) -> list[list[str]]:
    has_mark = file.project.source.read(file.real.path, 3) == b"\xef\xbb\xbf"
    texts = file.text, masked_text(file, other)
    return [re.findall(r"[^\n]*\n|[^\n]+", "\ufeff" * has_mark + text) for text in texts]


def _stricter(one: str, other: str) -> str:
    """A fix may rename the key that makes a line secret."""
    return one if one == other else "".join(a if a == b else "*" for a, b in zip(one, other, strict=True))


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _row(sign: str, line: str) -> str:
    if sys.stdout.isatty():  # Elsewhere the patch has to apply.
        line = re.sub(r"[^\t\n]+", lambda part: printable(part[0]), line.replace("\r\n", "\n"))
    return sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"
