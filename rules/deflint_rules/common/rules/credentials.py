"""Credentials in the repository, and on the wire."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from deflint.api import (
    WARNING,
    Credential,
    Definition,
    Document,
    Endpoint,
    File,
    Node,
    Place,
    Problem,
    Prompt,
    Span,
    Unknown,
    quote,
    rule,
)
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.leaks import is_credential, leak_at, leaked_forms, plain_credential
from deflint_rules.common.rules.examples import templated

_SERVICE = '\n[tool_config.http_client]\nbase_url = "{}://pianos.example.net"\napi_key = "{}"\n'
_LOCAL_NAMES = (".localhost", ".local", ".internal", ".svc")
_LOCAL_NETWORKS = (
    *("0.0.0.0/32", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"),
    *("::/127", "fc00::/7", "fe80::/10"),
)


@rule(
    "common/credential",
    WARNING,
    on=Definition,
    bad=templated(rest=_SERVICE.format("https", "4f9Qx7Lm2Zp8Rt5V")),
    good=templated(rest=_SERVICE.format("https", "${PIANOS_API_KEY}")),
    security_severity=8.0,
)
def credential(definition: Definition) -> Iterator[Problem]:
    """A credential is written into a definition or a prompt file.

    Everyone who can read the repository, or its history, can use it. Reported are a vendor's token, a private key
    and a URL's password or secret parameter, wherever they stand; and a literal under a secret's name, where the
    framework takes credentials. Under a weak name such as `SORT_KEY`, it must have 16 characters with a letter and a
    digit. Placeholders, variables' names, paths and plain addresses are not reported. No report shows the value.

    A vendor's token or a private key is an error. The rest may be harmless, and are warnings. So are a JWT and a token
    that looks typed, with `1234567` or `test` in it. In a Python test, only a vendor's token is an error.
    """
    document, parts = definition.node.document, definition.parts_of(Credential)
    for part in parts:
        if "common/credential" not in part.exempt_from:
            yield from plain_credential(part)
    is_in_repository = not document.failed and not document.file.project_path.startswith("../")
    if is_in_repository and (spans := document.file.derive(_leaks)):
        found = _in_source(document, spans, [part.node for part in parts if any(plain_credential(part))])
        yield from _beyond_fixtures(found) if _is_test(document.file) else found
    for prompt in definition.parts_of(Prompt):
        if prompt.named_by:
            yield from (leak_at(prompt.node.within(*span)) for span in prompt.node.file.derive(_leaks))
        elif document.file.suffix == ".py":  # A prompt may be a constant of a module that no dialect checks.
            places = (prompt.node.within(*span) for span in leaked_forms(prompt.text))
            yield from (leak_at(place) for place in places if place.document.file is not document.file)


def _beyond_fixtures(leaks: Iterable[Problem]) -> Iterator[Problem]:
    """A test's passwords are made up, and its private keys are mostly made for it."""
    for leak in (each for each in leaks if each.level):
        is_key = isinstance(leak.at, Place) and "PRIVATE KEY" in leak.at.document.text[: leak.at.start][-80:]
        yield as_warning(leak, "a test may have a key of its own") if is_key else leak


def _is_test(file: File) -> bool:
    from deflint_rules.common.python.imports import is_test

    return file.suffix == ".py" and is_test(file)


def _leaks(file: File) -> list[Span]:
    return leaked_forms(file.text)


def _in_source(document: Document, spans: Sequence[Span], reported: Sequence[Node]) -> Iterator[Problem]:
    """The leaks in a file, each tied to the value that it lies in, so that a suppression at its key counts."""
    strings = document.root.find(lambda _, value: bool(leaked_forms(_text(value))))
    spots = sorted(((spot.start, spot.end, node) for node in (*strings, *reported) if (spot := node.spot)), key=_start)
    said = {node.value for node in reported}
    for start, end in spans:
        place, index = document.place(start, end), bisect_right(spots, start, key=_start)
        if index and start < spots[index - 1][1]:
            if (node := spots[index - 1][2]).value in said:
                continue
            place = node.key_place._replace(start=start, end=end)
        yield leak_at(place)


def _start(entry: tuple[int, int, Node]) -> int:
    return entry[0]


def _text(value: object) -> str:
    return value if isinstance(value, str) else value.text if isinstance(value, Unknown) else ""


@rule(
    "common/plain-http",
    WARNING,
    on=Endpoint,
    bad=templated(rest=_SERVICE.format("http", "${PIANOS_API_KEY}")),
    good=templated(rest=_SERVICE.format("https", "${PIANOS_API_KEY}")),
    security_severity=6.0,
)
def plain_http(endpoint: Endpoint) -> Iterator[Problem]:
    """A credential is sent to a remote host without encryption.

    Anyone on the way can read it. The endpoint is `http://` or `ws://`, and the credential is in its URL or among
    the keys and headers that go with it. Loopback, private and link-local addresses are not reported, and neither
    are names without a dot or that end in `.localhost`, `.local`, `.internal` or `.svc`.
    """
    url = re.match(r"(?i)(http|ws)://(?:([^/?#]*)@)?(\[[\da-f:.]++\]|[\w.-]++)(?=[:/?#]|\Z)", endpoint.text)
    if url and not _is_local(url[3].strip("[]").rstrip(".").lower()):
        given = [("password", (url[2] or "").partition(":")[2]), *re.findall(r"[?&]([\w-]++)=([^&]*+)", endpoint.text)]
        if any(is_credential(*pair) for pair in given) or _has_credential(endpoint):
            message = f"a credential is sent to {quote(url[3])} without encryption"
            yield Problem(endpoint.node, message, f'write "{url[1].lower()}s://"')


def _has_credential(endpoint: Endpoint) -> bool:
    settings = endpoint.settings or endpoint.node.parent
    return settings.is_mapping and bool(settings.find(_gives_credential))


def _gives_credential(key: object, value: object) -> bool:
    headers = re.findall(r"(?m)^ *+([\w-]++) *+:(.*)", _text(value)) if key in ("headers", "params") else ()
    return any(is_credential(*pair) for pair in ((str(key), _text(value)), *headers))


@lru_cache(maxsize=256)
def _is_local(host: str) -> bool:
    if host == "localhost":
        return True
    from ipaddress import ip_address, ip_network

    try:
        address = ip_address(host)
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_NAMES)
    # Not `is_private`, which takes in the addresses for documentation and differs between versions of Python.
    return any(address in ip_network(network) for network in _LOCAL_NETWORKS)
