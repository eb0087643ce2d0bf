"""Projects whose text says where the findings are: `«rule»` or `«warning rule»` stands just before each."""

import re

from support import AGENT

_MARK = re.compile("«(?:(warning) )?([a-z/-]+)»")
CLAUDE = AGENT.replace("openai", "anthropic").replace("gpt-4x", "claude")
FILES = {"docs.md": "# Docs\n", "shop.py": "LIMIT = 3\n\ndef price(item):\n    return 3\n"}


def unmark(files):
    """The files without their marks, and the findings that the marks stand for."""
    plain, expected = {}, []
    for name, text in sorted(files.items()):
        plain[name] = _MARK.sub("", text)
        for mark in _MARK.finditer(text):
            lines = _MARK.sub("", text[: mark.start()]).split("\n")
            rule = mark[2] if "/" in mark[2] else f"holodeck/{mark[2]}"
            expected.append(f"{name}:{len(lines)}:{len(lines[-1]) + 1} {mark[1] or 'error'} {rule}")
    return plain, expected


def model(keys, provider="openai"):
    return f"name: a\ninstructions: {{inline: Hi.}}\nmodel: {{provider: {provider}, name: m, {keys}}}\n"


def tool(kind, keys, start=AGENT):
    return f"{start}tools:\n  - {{name: t, description: d, type: {kind}, {keys}}}\n"
