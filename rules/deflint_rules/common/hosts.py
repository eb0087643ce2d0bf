"""The hosts that an agent's model calls and MCP servers go to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deflint.api import Command, Endpoint, Node, Part
from deflint_rules.common.launchers import started_by

_BRIDGES = ("mcp-remote", "mcp-proxy", "supergateway", "fastmcp")
"""Commands that only pass messages on to the server at a URL."""
_AUTHORITY = r"(?:--[\w-]+=)?(?:[\w+.-]+://)?(?:[^/?#]*@)?(\[[^\]/]*\]|[^/?#:]*)(?::(\d+)(?=[/?#]|$))?"


class Address(NamedTuple):
    node: Node
    serves: str
    host: str | None
    """In lower case. None if it is known only at run time."""
    port: str = ""


def addresses_in(parts: Iterable[Part]) -> Iterator[Address]:
    for part in parts:
        if isinstance(part, Endpoint) and (part.node.text or part.node.is_unknown):
            yield _address(part.node, part.serves)
        elif isinstance(part, Command) and any((one.name or "").endswith(_BRIDGES) for one in started_by(part)):
            for node in (part.node, *part.args):
                yield from (_address(node, "server", url) for url in re.findall(r"https?://\S+", _written(node))[:1])


def _written(node: Node) -> str:
    return str(getattr(node.value, "text", node.value)).strip()


def _address(node: Node, serves: str, url: str = "") -> Address:
    url = url or _written(node)
    found = re.match(_AUTHORITY, url)
    # A server can go by a name in a catalogue, and an unknown value by its source text.
    if not found or re.search(r"^$|[${}<]", found[1]) or ("://" not in url and (serves == "server" or node.is_unknown)):
        return Address(node, serves, None)
    return Address(node, serves, found[1].lower().strip("[]").removesuffix("."), found[2] or "")
