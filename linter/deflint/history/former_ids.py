"""The masked text behind the ids that release 0.1 wrote. This is frozen: it only serves to know those entries again."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from functools import lru_cache

from deflint.base import limits
from deflint.base.decoding import decode
from deflint.base.lines import Lines
from deflint.base.masking import blank_out
from deflint.base.masking.forms import captured, embedded_secrets
from deflint.base.masking.names import SECRET_KEY, is_secret_key
from deflint.base.source import Source
from deflint.base.suggest import near_miss
from deflint.model.findings import Finding

Site = tuple[str, ...]

_PATTERNS = (
    rf"--[\w-]{{0,30}}?(?:{SECRET_KEY})[\"']?(?:[ \t]*+,\s*+|\s++-[ \t]+|[ \t]+)[\"']?([^\s\"',\]-][^\s\"',\]]*)",
    r"\b(?:Bearer|Basic) ([\w.~+/=-]{12,})",
    r"(?<![A-Za-z0-9])((?=(?:[A-Za-z]*+[0-9]){4})(?=[0-9]*+[A-Za-z])[A-Za-z0-9]{24,}+)",
)
_ASSIGNMENT = r"(?<![\w-])([\w-]++)[\"']?[ \t]*+[:=][ \t]*+(?!\{)"
_VALUE = r"\"([^\"\r\n]*+)|'([^'\r\n]*+)|((?:[^\s,;}]|[ \t]++(?![#}])(?=\S)|,(?=\S)|\}(?![\s,]|\Z))*+)"


class FormerSites:
    """Gives what a finding's `site` may have been."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._read = lru_cache(maxsize=1)(self._texts)  # Findings come file by file.

    def __call__(self, finding: Finding) -> set[Site]:
        at, (*steps, written) = finding.location, finding.site
        text, masked, lines = self._read(at.path)
        start, end = lines.bounds(at.line)[0] + at.column - 1, lines.bounds(at.end_line)[0] + at.end_column - 1
        plain = text[start:end]
        # A value that stood off its key's line was masked whole.
        forms = (masked[start:end], blank_out(plain, [(0, len(plain))])) if written else ("",)
        if steps and steps[-1] == written:
            steps[-1] = plain.strip("\"'")
        return {(*steps, " ".join(form.strip("\"'").split())) for form in forms}

    def _texts(self, path: str) -> tuple[str, str, Lines]:
        text = ""
        with contextlib.suppress(OSError):
            text = decode(self._source.read(path, limits.MAX_BYTES + 1))[0]
        spans = [*embedded_secrets(text), *captured(text, *_PATTERNS), *_assigned(text)]
        return text, blank_out(text, spans), Lines(text)


def _assigned(text: str) -> Iterator[tuple[int, int]]:
    reached = 0
    for name in re.finditer(_ASSIGNMENT, text):
        is_secret = is_secret_key(name[1]) or near_miss(name[1], ("api_key", "password", "authorization"))
        if name.end() >= reached and is_secret and (value := re.compile(_VALUE).match(text, name.end())):
            start, reached = value.span(value.lastindex or 0)
            if captured(text[start:reached], r"(?s)\A(.+)"):
                yield start, reached
