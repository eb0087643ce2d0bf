"""Keep credentials out of everything that deflint prints."""

from __future__ import annotations

import re
from functools import lru_cache

MASK = "********"

# Patterns are compiled on first use: a clean run needs few of them.
_SECRET_KEY = (
    r"(?i:(?:api|access|secret|private|account|subscription|signing|license|master)[_-]?key"
    r"|secret|passw(?:or)?d|passphrase|pwd|token|credentials?|authorization|cookie)"
    r"|_KEY|_PAT"
)
_ASSIGNED = rf"(?:{_SECRET_KEY})[\"']?[ \t]*[:=][ \t]*(\"[^\"\r\n]*\"?|'[^'\r\n]*'?|[^\s\"'][^\r\n]*)"
_FLAG_VALUE = (
    rf"--[\w-]{{0,30}}?(?:{_SECRET_KEY})[\"']?(?:[ \t]*,\s*|\s+-[ \t]+|[ \t]+)"
    r"[\"']?([^\s\"',\]-][^\s\"',\]]*)"
)
_URL_PASSWORD = r"://[^\s/:@\"']{0,200}:([^\s/\"']{1,200})@"
_KNOWN_TOKEN = (
    r"\b(?:sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}"
    r"|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{20,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)"
)
_BEARER = r"\b(?:Bearer|Basic) ([\w.~+/=-]{12,})"
_NOT_A_SECRET = r"(?:(?:Bearer|Basic|Token) +)?\$\{?\w+\}?|[|>][+-]?\d?|null|true|false|~|[\[{].*|\"*"


@lru_cache(maxsize=1024)
def is_secret_key(key: object) -> bool:
    return isinstance(key, str) and re.search(rf"(?:{_SECRET_KEY})\Z", key[-40:]) is not None


def embedded_secrets(text: str) -> list[tuple[int, int]]:
    """The spans that are credentials by their own look: a password in a URL, a token of a known form."""
    spans = [match.span() for match in re.finditer(_KNOWN_TOKEN, text)]
    for match in re.finditer(_URL_PASSWORD, text):
        if not re.fullmatch(_NOT_A_SECRET, match[1]):
            spans.append(match.span(1))
    return spans


def secret_spans(text: str) -> list[tuple[int, int]]:
    """The spans of source text that may be credentials. It errs towards masking."""
    spans = embedded_secrets(text)
    for pattern in (_FLAG_VALUE, _BEARER):
        spans += [match.span(1) for match in re.finditer(pattern, text) if "$" not in match[1]]
    position, assigned = 0, re.compile(_ASSIGNED)
    while match := assigned.search(text, position):
        start, value = match.start(1), match[1]
        if value[0] in "\"'":
            start, value = start + 1, value[1:].removesuffix(value[0])
        else:
            value = re.split(r"[ \t]#|,[ \t]|;|[\"'],?[ \t]*\Z|[ \t]\}", value, maxsplit=1)[0].rstrip()
            value = value[:-1] if value.endswith("}") and value.count("}") > value.count("{") else value
        is_secret = not re.fullmatch(_NOT_A_SECRET, value)
        if is_secret:
            spans.append((start, start + len(value)))
        # Step into brackets only so far that a line full of them is still read in linear time.
        position = start + (len(value) if is_secret or len(value) > 500 else 0)
    return spans


def blank_out(text: str, spans: list[tuple[int, int]]) -> str:
    """Replace the spans with asterisks, keeping every other character in its line and column."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], re.sub(r"\S", "*", text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def mask(text: str) -> str:
    """Source text with its credentials blanked out."""
    return blank_out(text, secret_spans(text))
