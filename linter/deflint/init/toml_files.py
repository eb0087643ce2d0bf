"""Additions to TOML files: the settings, and the hook in prek's own format."""

from __future__ import annotations

import tomllib
from collections.abc import Collection

import tomlkit

from deflint.init import CannotEditError, insert_lines
from deflint.init.origin import PLACEHOLDER_MARK, PLACEHOLDER_REPO, PLACEHOLDER_REV, Origin
from deflint.model.dialect import Dialect

_FAIL_ON_EMPTY = """\
# Fail if no agent is recognised, as after a folder has moved.
fail-on-empty = true
"""
_SETTINGS = """\
# Files and folders to skip, as .gitignore patterns.
exclude = []

# What agents may use, in every framework. "deflint agents" shows what they use today.
# [{prefix}policy]
# models = ["anthropic/*", "openai/*"]
# hosts = ["*.example.com"]
# servers = ["@modelcontextprotocol/*"]
# tools = ["*", "!shell"]

# A rule's level: "error", "warning", "note" or "off". "deflint rules" lists the rules.
# [{prefix}rules]
# "common/credential" = "error"
"""


def settings_text(dialects: Collection[Dialect], *, in_pyproject: bool) -> str:
    """Settings that change no finding. The rest are comments that work once their marks are removed."""
    prefix = "tool.deflint." if in_pyproject else ""
    text = ("[tool.deflint]\n" if in_pyproject else "") + (_FAIL_ON_EMPTY if dialects else "")
    text += _SETTINGS.format(prefix=prefix)
    for dialect in dialects:
        if shape := dialect.options.get("target"):
            text += f'\n# {shape["description"]}\n# [{prefix}{dialect.name}]\n# target = "auto"\n'
    return text


def hook_text(origin: Origin, hook_id: str) -> str:
    entry = tomlkit.table()
    for key, value in origin._asdict().items():
        entry[key] = value
        if value in (PLACEHOLDER_REPO, PLACEHOLDER_REV):
            entry[key].comment(PLACEHOLDER_MARK)
    entry["hooks"] = tomlkit.array(f'[{{ id = "{hook_id}" }}]')
    return f"[[repos]]\n{entry.as_string()}"


def append_tables(text: str, tables: str, key: str) -> str:
    """The text with tables added at its end, all of them under one top-level key."""
    gap = "\n" if text.strip() and not text.replace("\r", "").endswith("\n\n") else ""
    edited = insert_lines(text, len(text), gap + tables)
    try:
        tomllib.loads(edited)
    except tomllib.TOMLDecodeError:
        raise CannotEditError(f'its "{key}" is written in a way that takes no further table') from None
    return edited
