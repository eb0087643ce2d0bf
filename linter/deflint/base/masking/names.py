"""What a name says about the value that is given for it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

from deflint.base.suggest import near_miss

HINTS = r"key|api|secret|pas|word|pwd|token|auth|zation|cred|cookie|dsn|sig|code|pat(?![a-z])|session|jwt|env|hea|ders"
"""Every name that matters here holds one of these, in lower case, even with one letter wrong."""

SECRET_KEY = (
    r"(?i:(?:api|access|secret|private|account|subscription|signing|license|master)[_-]?key"
    r"|secret|passw(?:or)?d|passphrase|pwd|token|credentials?|authorization|cookie)"
    r"|_KEY|_PAT"
)
_STRONG = (
    r"(?:(?:api|access|secret|private|account|subscription|signing|license|master|encryption)_?key"
    r"|secret|passw(?:or)?d|passphrase|credential|authorization)s?(?![a-z])"
    r"|(?:token|pwd|cookie|(?<![a-z])(?:pass|dsn|jwt)|_auth)[_\d]*\Z"
)
_WEAK = r"key(?:s|(?![a-z]))|(?<![a-z])(?:tokens?|auth|pass|pat|sig|signature|cookies?|code\Z|session\Z)(?![a-z])"
_DESCRIPTIVE = (
    *("type", "kind", "name", "id", "title", "label", "description", "provider", "method", "mode", "scheme", "format"),
    *("prefix", "suffix", "version", "location"),
    *("url", "uri", "endpoint", "file", "path", "env", "var", "header", "limit", "count", "budget", "size", "length"),
)
_NOT_SECRET = r"(?:max|min|num)_|(?:output|input|state|sort|primary|foreign|partition|public)_?keys?\Z"
_HOLDER = r"(?:(?:\w*_)?(?:headers|environ|environment)|(?:extra_|get)?envs?|header|env_vars)(?:_variables)?"
_WORD = r"[a-z]{1,12}+(?:[A-Z][a-z]{2,11}+)*+"
_UPPER_CASE_NAME = r"[A-Z][A-Z\d]{0,13}+(?:_[A-Z\d]{1,14}+)++"
_READABLE = rf"(?s)[_./]*+(?:{_WORD}(?:[_./]++|\Z))++|{_UPPER_CASE_NAME}|.*?(?:\s|://).*"
_SHORTEST_OPAQUE = 6


@lru_cache(maxsize=1024)
def is_secret_key(key: object) -> bool:
    """Whether a key, variable or flag ends like a credential's name. `secret_name` knows more names."""
    return isinstance(key, str) and re.search(rf"(?:{SECRET_KEY})\Z", key[-40:]) is not None


@lru_cache(maxsize=4096)
def secret_name(name: object) -> Literal["strong", "weak"] | None:
    """How surely a key, header, variable or flag names a credential, misspelt or not.

    A strong name (`api_key`, `DB_PASS`, `SECRET_KEY_BASE`) is one whatever its value. A weak one (`key`, `sig`,
    `code`, `SORT_KEY`) may be. `max_tokens`, `output_key` and `token_url` are neither.
    """
    words = _words(name)
    if not words or is_descriptive(name) or (re.match(_NOT_SECRET, words) and not str(name).endswith("_KEY")):
        return None
    if re.search(_STRONG, words) or near_miss(name, ("api_key", "password", "authorization")):
        return "strong"
    return "weak" if re.search(_WEAK, words) else None


def is_certain(name: object) -> bool:
    """Whether even an ordinary word is hidden under a secret's name."""
    return secret_name(name) == "strong" or is_secret_key(name)


@lru_cache(maxsize=4096)
def holds_secrets(name: object) -> bool:
    """Whether it names environment variables or headers, any of which may be a credential."""
    words = _words(name)
    return bool(words and (re.fullmatch(_HOLDER, words) or near_miss(name, ("headers", "environment"))))


@lru_cache(maxsize=4096)
def is_descriptive(name: object) -> bool:
    """Whether it names something about a credential, such as its type, and not the credential."""
    return isinstance(name, str) and _snake_case(name).rpartition("_")[2] in _DESCRIPTIVE


def is_opaque(text: str) -> bool:
    """Whether a value is one word that nobody could read out. Under a weak name, only such a value is hidden."""
    return len(text) >= _SHORTEST_OPAQUE and not re.fullmatch(_READABLE, text)


def is_distinctive(value: str) -> bool:
    """Whether no setting would have this value by chance, as it may `gpt-6-luna`, a folder or a date."""
    return any(len(piece) >= 8 and is_opaque(piece) for piece in re.split(r"[\s_./:-]|\b20\d{6}\b", value))


def is_name_like(text: str) -> bool:
    """Whether it reads as the name of a key, variable or header."""
    piece = r"(?:(?:[A-Z]?[a-z]{1,14}+(?:[A-Z][a-z]{1,12}+)*+|[A-Z]{1,14}+)\d?|\d{1,2})"
    return re.fullmatch(rf"{piece}(?:[_.-]{piece})*+|{_UPPER_CASE_NAME}", text) is not None


def _words(name: object) -> str:
    """The name in snake case, or nothing if it is of no interest."""
    if not isinstance(name, str) or not re.search(HINTS, name[-80:].lower()):
        return ""
    return _snake_case(name)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", "_", name[-80:]).strip("_").lower()
