"""Tell a credential that is written out from a placeholder, a reference or a look-alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from deflint.api import ERROR, Credential, Place, Problem, Span, quote, secret_name, vendor_secrets

_REFERENCE = r"\$\{?\w|\{[#\s]*+[\w.]++[#\s]*+\}|^(?:(?:os\.environ|process\.env|env)[/:.\[(]|op://|arn:|%\w++%)"
_DUMMY = (
    r"(?i)\.\.\.|\u2026|<[^<>]*+>|^\[[^\]]*+\]$|your[-_ ]|x{4}|\*{3}|^\W*+$|^..?$|example|placeholder|[\u3040-\u9fff]"
    r"|^(?:[.~]{1,2}/\S++|/(?:\S+\.\w{2,4}|(?-i:[a-z_.-]++/)[\w./-]++))$|\.(?:json|pem)$"
    r"|^(?:ollama|lm.?studio|none|null|n/?a|empty|dummy|unused|not.needed|change.?me|todo|true|false|password|pass|secret|token|key)$"
    r"|[-_ ]here$|^(?:insert|enter|paste|replace)[-_ ]|^redacted$|^(?:sk-)?no.key.required$"
    r"|^(?-i:[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++)$"
)
_WORDS = r"(?:(?:[a-z]{1,14}+\d{0,2}+|\d{1,4}+)(?:[-_.:/]++|\Z))++"
_SCHEME = r"(?i)^\s*+(?:(?:Bearer|Basic|Token)(?: ++|\Z))?"
_CONNECTION_SECRET = r"(?i)(?:^|[; ])(?:password|pwd|accountkey)=([^; ]+)"
_ENDING = (
    r"(?:_KEY|_PAT|(?i:(?:api|access|secret|private|account|subscription|signing|license|master)[_-]?key"
    r"|secret|passw(?:or)?d|passphrase|pwd|token|credentials?|authorization|cookie))\Z"
)
_ADDRESS = r"https?://\S++"
"""It names a document, even under `app_token`, and its own secrets are found by their form. A webhook's is one."""
_VENDOR_HINT = re.compile(r"[-_AJ](?:[\w-]{19}|(?<=eyJ)|TE KEY)")
"""Every vendor's form has this in it. It starts with a set of rare characters, which is quick to search for."""
_STAND_IN = (
    r"^eyJ|(.)\1{7}|(?i:1234567|abcdefg|(?<![a-z\d])(?:test|fake|dummy|sample|mock)(?![a-z\d]))"
    r"|^\w+?[-_](?:[A-Z]?[a-z]{1,14}+(?![a-z])[-_]?)++\d{0,3}\Z"
    r"|^(?:[^\W_]{1,7}+[-_]++)++[^\W_]{1,7}\Z"
)
"""A token that somebody typed. A JWT counts too, since no vendor's mark is in it, and many are meant to be public."""
_SHORTEST_UNDER_A_WEAK_NAME = 16
_REPLACE = "replace the credential if it was committed"


def _is_literal(value: str) -> bool:
    return not re.search(_REFERENCE, value) and not re.search(_DUMMY, value)


@lru_cache(maxsize=4096)  # It is asked of every key.
def is_credential_name(name: object) -> bool:
    """Whether a name ends as a credential's does. `password_hint` only mentions one."""
    return isinstance(name, str) and bool(re.search(_ENDING, name[-40:]))


def _is_secret(name: str, value: str, *, may_be_ordinary: bool = False) -> bool:
    """Whether a literal is a credential, going by the name that it is given for."""
    if re.fullmatch(_ADDRESS, value) and "hook" not in value:
        return False
    is_strong = secret_name(name.lstrip("-")) == "strong" and not may_be_ordinary
    if is_strong and is_credential_name(name):
        return True
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value) and not re.search(r"\s|://", value)
    is_long = is_strong or (len(value) >= _SHORTEST_UNDER_A_WEAK_NAME and not re.fullmatch(_WORDS, value))
    return bool(is_mixed and is_long and (secret_name(name.lstrip("-")) or is_credential_name(name)))


def is_credential(name: str, value: str) -> bool:
    """Whether a credential is given for a name, be it written out or by reference. A dummy is none."""
    value = re.sub(_SCHEME, "", value).strip()
    if re.search(_REFERENCE, value):
        return is_credential_name(name) or secret_name(name) == "strong" or name == "key"
    return _is_literal(value) and _is_secret(name, value)


def leaked_forms(text: str) -> list[Span]:
    """The credentials that show by their form: a vendor's token, a URL's password or secret parameter."""
    spans = list(_in_urls(text)) if ("@" in text or "=" in text) and "://" in text else []
    if _VENDOR_HINT.search(text):
        spans += [span for span in vendor_secrets(text) if _is_token(text, *span)]
    found: list[Span] = []
    for start, end in sorted(spans):
        if not found or start >= found[-1][1]:
            found.append((start, end))
    return found


def is_credential_by_form(text: str) -> bool:
    """Whether a whole value counts as one. A rarer vendor's token is reported alone, and baselines know it so."""
    starts = ("sk-", "gh", "github_pat_", "glpat-", "xox", "AKIA", "AIza", "hf_", "eyJ")
    return any(_in_urls(text)) or any(text.startswith(starts, start) for start, _ in vendor_secrets(text))


def _is_token(text: str, start: int, end: int) -> bool:
    token = text[start:end]
    if text.endswith("-----", 0, len(text[max(start - 20, 0) : start].rstrip("\"' \t\r\n")) + max(start - 20, 0)):
        return re.search(r"[A-Za-z\d+/]{40}", token) is not None and not re.search(r"(?i)x{10}", token)
    return _is_literal(token) and not re.fullmatch(_WORDS, token) and not text.startswith(("...", "***"), end)


def _vendors_own(text: str) -> list[Span]:
    """The private keys, and the tokens that only a vendor can have made."""
    tokens = (span for span in vendor_secrets(text) if _is_token(text, *span))
    return [span for span in tokens if "PRIVATE KEY" in text or not re.search(_STAND_IN, text[slice(*span)])]


def _in_urls(text: str) -> Iterator[Span]:
    is_default = r"(?P=user)@(?:127\.0\.0\.1|[\w-]+)[:/]"  # As in `postgres:postgres@localhost/`.
    passwords = re.finditer(rf"://(?P<user>[^\s/:@\"']{{0,200}}+):(?!{is_default})([^\s/\"']{{1,200}})@", text)
    yield from (found.span(2) for found in passwords if _is_literal(found[2]) and not found[2].startswith("{"))
    for found in re.finditer(r"[?&]([\w-]{1,58}+)=([^\s&\"'{][^\s&\"']{7,})", text):
        name, value = found[1], re.split(r"[\\`)\]>,;#]", found[2], maxsplit=1)[0]
        is_named = name in ("key", "sig", "code") or is_credential_name(name)
        if is_named and _is_literal(found[2]) and _is_literal(value) and _is_secret(name, value):
            yield found.start(2), found.start(2) + len(value)


def is_written_out(part: Credential) -> bool:
    text, name = part.text, part.name
    if part.is_only_masked or (part.node.is_unknown and text.startswith("${") and text.endswith("}")):
        return False
    if name == "connection_string" and any(map(_is_literal, re.findall(_CONNECTION_SECRET, text))):
        return True
    # An argument or a list of headers has the name in its text.
    named = re.search(rf"(?m)^(?:--\w+=)? *+{re.escape(name)} *+[=:](.*)", text)
    value = re.sub(_SCHEME, "", named[1] if named else text).strip()
    if (part.is_marked or _is_secret(name, value, may_be_ordinary=part.may_be_ordinary)) and _is_literal(value):
        return not re.fullmatch(rf"sk-(?=.{{20}}){_WORDS}", value)
    return bool(leaked_forms(text))


def plain_credential(part: Credential) -> Iterator[Problem]:
    """The problem for a credential that is neither a placeholder nor taken from the environment."""
    if not part.node.file.project_path.startswith("../") and is_written_out(part):  # Else it is in no repository.
        advice = part.advice or "remove it, and take it from the environment"
        advice = f'write "{part.instead}" and set that environment variable' if part.instead else advice
        label = quote(part.name) if part.node.key == "value" and part.name else part.node.label
        level = ERROR if _vendors_own(part.text) else None
        yield Problem(part.node, f"{label} holds a credential in plain text", f"{advice}; {_REPLACE}", level=level)


def leak_at(place: Place) -> Problem:
    text = place.document.text[max(place.start - 80, 0) : place.end]  # A private key is known by the line above.
    level = ERROR if any(end == len(text) for _, end in _vendors_own(text)) else None
    return Problem(place, "this has the form of a credential, in plain text", f"remove it; {_REPLACE}", level=level)
