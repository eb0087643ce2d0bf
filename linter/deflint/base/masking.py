"""Keep credentials out of everything that deflint prints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from deflint.base.suggest import near_miss

MASK = "********"
"""What stands in place of a credential."""

# Patterns are compiled on first use: a clean run needs few of them.
_SECRET_KEY = (
    r"(?i:(?:api|access|secret|private|account|subscription|signing|license|master)[_-]?key"
    r"|secret|passw(?:or)?d|passphrase|pwd|token|credentials?|authorization|cookie)"
    r"|_KEY|_PAT"
)
_USUAL_SECRET_KEYS = ("api_key", "password", "authorization")
_ASSIGNMENT = r"(?<![\w-])([\w-]++)[\"']?[ \t]*+[:=][ \t]*+"
_QUOTED_VALUE = r"\"([^\"\r\n]*+)|'([^'\r\n]*+)"
_BARE_VALUE = r"(?:[^\s,;}]|[ \t]++(?![#}])(?=\S)|,(?=\S)|\}(?![\s,]|\Z))*+"
_FLAG_VALUE = (
    rf"--[\w-]{{0,30}}?(?:{_SECRET_KEY})[\"']?(?:[ \t]*+,\s*+|\s++-[ \t]+|[ \t]+)[\"']?([^\s\"',\]-][^\s\"',\]]*)"
)
_URL_PASSWORD = r"://[^\s/:@\"']{0,200}+:([^\s/\"']{1,200})@"
_URL_PARAMETER = rf"[?&](?:key|sig|code|[\w-]{{0,30}}?(?:{_SECRET_KEY}))=([^\s&\"']{{8,}})"
_KNOWN_TOKEN = (
    r"(?<![\w-])(sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}"
    r"|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{20,}|eyJ[\w-]{10,}+\.[\w-]{10,}+\.[\w-]+)"
)
_BEARER = r"\b(?:Bearer|Basic) ([\w.~+/=-]{12,})"
_RANDOM_LOOKING = r"(?<![A-Za-z0-9])((?=(?:[A-Za-z]*+[0-9]){4})(?=[0-9]*+[A-Za-z])[A-Za-z0-9]{24,}+)"
_NOT_A_SECRET = r"(?:(?:Bearer|Basic|Token) +)?\$\{?\w+\}?|[|>][+-]?\d?|null|true|false|~|\{.*|\[?\]?"

Spans = list[tuple[int, int]]


@lru_cache(maxsize=1024)
def is_secret_key(key: object) -> bool:
    """Whether a key, variable or flag is named like a credential."""
    return isinstance(key, str) and re.search(rf"(?:{_SECRET_KEY})\Z", key[-40:]) is not None


@lru_cache(maxsize=1024)
def may_be_secret_key(key: object) -> bool:
    """Also true of a misspelling, which is just the kind of line that a report shows."""
    return is_secret_key(key) or near_miss(key, _USUAL_SECRET_KEYS) is not None


def embedded_secrets(text: str) -> Spans:
    """The spans that are credentials by their own look: a password in a URL, a token of a known form."""
    patterns = (_KNOWN_TOKEN, _URL_PASSWORD, _URL_PARAMETER) if "://" in text else (_KNOWN_TOKEN,)
    return list(_captured(text, *patterns))


def secret_spans(text: str) -> Spans:
    """The spans of source text that may be credentials. It errs towards masking."""
    return [*embedded_secrets(text), *_captured(text, _FLAG_VALUE, _BEARER, _RANDOM_LOOKING), *_assigned(text)]


def _captured(text: str, *patterns: str) -> Iterator[tuple[int, int]]:
    for pattern in patterns:
        yield from (match.span(1) for match in re.finditer(pattern, text) if not re.fullmatch(_NOT_A_SECRET, match[1]))


def _assigned(text: str) -> Iterator[tuple[int, int]]:
    """The values of keys that name a credential, in any syntax and whether or not the text parses."""
    reached = 0
    for assignment in re.finditer(_ASSIGNMENT, text):
        start = assignment.end()
        if start < reached or not may_be_secret_key(assignment[1]) or text.startswith("{", start):
            continue
        value = re.compile(_QUOTED_VALUE).match(text, start) or re.compile(_BARE_VALUE).match(text, start)
        assert value
        start, reached = value.span(value.lastindex or 0)
        if not re.fullmatch(_NOT_A_SECRET, text[start:reached]):
            yield start, reached


def blank_out(text: str, spans: Spans) -> str:
    """Replace the spans with asterisks, keeping every other character in its line and column."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], re.sub(r"\S", "*", text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def mask(text: str) -> str:
    """Text with its credentials blanked out."""
    return blank_out(text, secret_spans(text))
