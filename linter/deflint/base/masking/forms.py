"""Credentials that give themselves away by their form, wherever they stand."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.base.masking.literals import Spans, in_scalar
from deflint.base.masking.names import SECRET_KEY, is_opaque

_NOT_A_SECRET = r"(?:(?:Bearer|Basic|Token) +)?\$\{?\w+\}?|[|>][+-]?\d?|null|true|false|~|\{.*|\[?\]?"
_URL_PASSWORD = r"://[^\s/:@\"']{0,200}+:([^\s/\"']{1,200})@"
_URL_PARAMETER = rf"[?&](?:key|sig|code|[\w-]{{0,30}}?(?:{SECRET_KEY}))=([^\s&\"']{{8,}})"
_KNOWN_TOKEN = (
    r"(?<![\w-])(sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}"
    r"|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{20,}|eyJ[\w-]{10,}+\.[\w-]{10,}+\.[\w-]+)"
)

_VENDOR_HINTS = r"(?:sk|ai|lx|ly|at|ox.)-[\w-]{10}|(?:gh.|pat|hf|sk|live)_[\w-]{20}|AIza|A[KS]IA|eyJ|PRIVATE KEY"
_VENDOR_TOKEN = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:"
    r"(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|hf_|gsk_|xai-|pplx-|tvly-|[sr]k_live_)[\w-]{20,}+"
    r"|A[KS]IA[0-9A-Z]{16}|(?<![_-])eyJ[\w-]{10,}+\.[\w-]{10,}+\.[\w-]++)"
)
_PRIVATE_KEY = r"BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\"']*+((?:[\w+/=\\\s\"',:#]|-(?!----))++)"
_USER_AND_PASSWORD = (
    r"(?<![\w+.-])(?:(?P<scheme>[\w+.-]++)://(?:(?P<user>[^\s/:@\"']{1,500}+)(?=@)"
    r"|(?P<named>[^\s/:@\"']{0,200}+):(?!\d{2,5}/)(?P<password>[^\s\"']{1,500}))"
    r"|(?<![/:@${])(?!mailto:|npm:|jsr:)[\w.-]++:(?!//)(?P<bare>[^\s\"']{1,500}))@(?!sha256:)[\w$\[{]"
)
_BEARER = r"\b(?:Bearer|Basic) ([\w.~+/=-]{12,})"
_CURL_LOGIN = r"\s(?:-u|--user) [\"']?[^\s:\"']{1,200}+:([^\s\"']++)"
_CURL_HEADER = r"\s-H \\?[\"'][\w-]++: ?(?:Bearer |Basic )?+([^\"'\\\n]++)"
_DOCKER_VARIABLE = r"(?<![\w-])-e[\s\"',-]{1,80}+[A-Z_][A-Z\d_]*+=\\?[\"']?([^\s\"',\]]++)"
_RANDOM_LOOKING = r"(?<![A-Za-z0-9])((?=(?:[A-Za-z]*+[0-9]){4})(?=[0-9]*+[A-Za-z])[A-Za-z0-9]{24,}+)"
_UUID = r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"
_UUID_IN_A_REQUEST = rf"(?:[/=:]|(?:[\"']|\\n)[\w-]{{1,60}}+: )({_UUID})"
"""In an address, or in a line of parameters. One that is a whole value is mostly an id."""


def embedded_secrets(text: str) -> Spans:
    """The spans that are credentials by their own look: a password in a URL, a token of a known form."""
    patterns = (_KNOWN_TOKEN, _URL_PASSWORD, _URL_PARAMETER) if "://" in text else (_KNOWN_TOKEN,)
    return captured(text, *patterns)


def vendor_secrets(text: str) -> Spans:
    """The spans that have a vendor's form: a token with a known prefix, a JWT, the body of a private key."""
    tokens = [token.span() for token in re.finditer(_VENDOR_TOKEN, text)]
    return tokens + captured(text, _PRIVATE_KEY) if "PRIVATE KEY" in text else tokens


def secret_forms(text: str) -> Iterator[tuple[int, int]]:
    """The spans of a text that may be credentials by their look alone, whatever name they stand under."""
    has_prefix = re.search(_VENDOR_HINTS, text)
    if has_prefix or ("://" in text and ("@" in text or "=" in text)):
        yield from embedded_secrets(text)
    if has_prefix:
        yield from vendor_secrets(text)
    if re.search(r"[A-Za-z0-9]{24}", text):
        yield from captured(text, _RANDOM_LOOKING)
    if text.count("-") > 3:
        yield from captured(text, _UUID_IN_A_REQUEST)
    if "Bearer " in text or "Basic " in text:
        yield from captured(text, _BEARER)
    if "curl " in text:
        yield from captured(text, _CURL_LOGIN, _CURL_HEADER)
    if "-e" in text and "=" in text:
        yield from captured(text, _DOCKER_VARIABLE)
    for login in re.finditer(_USER_AND_PASSWORD, text) if "@" in text else ():
        is_web = (login["scheme"] or "").startswith(("http", "ws"))  # There a lone user is a token.
        for part in ("user", "named", "password", "bare"):
            if login[part] and (part in ("password", "bare") or is_opaque(login[part]) or (is_web and part == "user")):
                yield from in_scalar(text, *login.span(part))


def captured(text: str, *patterns: str) -> Spans:
    """The first group of each match, unless it is a reference or no value at all."""
    matches = (match for pattern in patterns for match in re.finditer(pattern, text))
    return [match.span(1) for match in matches if not re.fullmatch(_NOT_A_SECRET, match[1])]
