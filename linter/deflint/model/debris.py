"""What pasting and merging leave in a file. A parser trips over it, but blames something else."""

from __future__ import annotations

import re
import unicodedata

from deflint.model.document import Document, ReadError

_FENCE = r"\A\s*+(```[\w-]*)[ \t]*(?:[\r\n]|\Z)"
_CONFLICT = r"(?m)^(<{7}) "
_ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u2060\u3000]"
_ODD_SPACE_IN_LAYOUT = rf"(?m)^[ \t-]*+(?:[\"']?[\w-]++[\"']?[ \t]*+[:=]?[ \t]*+)?({_ODD_SPACE})"


def real_cause(document: Document, error: ReadError) -> ReadError:
    """A better account of a syntax error, or the error itself."""
    text, lines = document.text, document.lines
    if found := re.match(_FENCE, text):
        return ReadError("the file is wrapped in a Markdown code fence", found.span(1), "remove both ``` lines")
    line = lines.position(error.span[0])[0]
    # A parser may notice only on the next line.
    start, end = lines.bounds(max(line - 1, 1))[0], lines.bounds(line)[1]
    if (found := re.search(_CONFLICT, text)) and found.start() <= end and "\n>>>>>>> " in text:
        return ReadError("the file has an unresolved merge conflict", found.span(1), "keep one side, without the marks")
    if found := re.compile(_ODD_SPACE_IN_LAYOUT).search(text, start, end):
        name = f"U+{ord(found[1]):04X} ({unicodedata.name(found[1]).lower()})"
        return ReadError(f"the character {name} does not count as a space", found.span(1), "type an ordinary space")
    return error
