"""What pasting and merging leave in a file. A parser trips over it, but blames something else."""

from __future__ import annotations

import re
import unicodedata

from deflint.model.document import Document, ReadError
from deflint.model.problems import Edit, Fix

_OPENING_FENCE = r"\s*+((`{3,}+|~{3,}+)[\w-]*+)[^`\r\n]*+(?![^\r\n])"
_CONFLICT = r"(?m)^(<{7}) "
_ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u2060\u3000]"
_ODD_SPACE_IN_LAYOUT = rf"(?m)^[ \t-]*+(?:[\"']?[\w-]++[\"']?[ \t]*+[:=]?[ \t]*+)?({_ODD_SPACE})"


def code_fence(document: Document) -> ReadError | None:
    """The error for a text that starts with a Markdown code fence."""
    if not (opening := re.match(_OPENING_FENCE, document.text)):
        return None
    text, lines = document.text, document.lines
    fence, margin = opening[2], lines.around(opening.start(1))[0]
    error = ReadError("the file is wrapped in a Markdown code fence", opening.span(1), f"remove both {fence} lines")
    # A fence that is indented further is part of a string.
    closing = re.compile(rf"(?<=[\r\n]){text[margin : opening.start(1)]}{fence}+[ \t]*+(?![^\r\n])")
    ends = [found.span() for found in closing.finditer(text, opening.end())][-1:]
    if ends and text[ends[0][1] :].strip():
        error.help += ", and the text that follows them"
        return error
    cuts = ((start, lines.next_start(end)) for start, end in [(margin, opening.end()), *ends])
    error.fix = Fix("Remove the code fence", [Edit(document.place(*cut), "") for cut in cuts], safe=True)
    return error


def real_cause(document: Document, error: ReadError) -> ReadError:
    """A better account of a syntax error, or the error itself."""
    text, lines = document.text, document.lines
    if fenced := code_fence(document):
        return fenced
    line = lines.position(error.span[0])[0]
    # A parser may notice only on the next line.
    start, end = lines.bounds(max(line - 1, 1))[0], lines.bounds(line)[1]
    if (found := re.search(_CONFLICT, text)) and found.start() <= end and "\n>>>>>>> " in text:
        return ReadError("the file has an unresolved merge conflict", found.span(1), "keep one side, without the marks")
    if found := re.compile(_ODD_SPACE_IN_LAYOUT).search(text, start, end):
        name = f"U+{ord(found[1]):04X} ({unicodedata.name(found[1]).lower()})"
        return ReadError(f"the character {name} does not count as a space", found.span(1), "type an ordinary space")
    return error
