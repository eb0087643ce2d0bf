"""Additions to TOML files: the settings, and the hook in prek's own format."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterable

import tomlkit

from deflint.init import CannotEditError, insert_lines
from deflint.init.origin import PLACEHOLDER_MARK, PLACEHOLDER_REPO, PLACEHOLDER_REV, Origin
from deflint.model.dialect import Dialect


def settings_text(dialects: Iterable[Dialect], *, in_pyproject: bool) -> str:
    """Settings that change no finding, with each dialect's options described in its table."""
    settings = tomlkit.table()
    settings.add(tomlkit.comment("Files and folders to skip, as .gitignore patterns."))
    settings["exclude"] = []
    rules = settings["rules"] = tomlkit.table()
    rules.add(tomlkit.comment('"RULE" = "error", "warning", "note" or "off". "deflint rules" lists the rules.'))
    for dialect in dialects:
        if dialect.options:
            table = settings[dialect.name] = tomlkit.table()
            for key, shape in dialect.options.items():
                choices = f" One of {', '.join(map(json.dumps, shape['enum']))}." if "enum" in shape else ""
                table.add(tomlkit.comment(" ".join(f"{key}: {shape.get('description', '')}{choices}".split())))
    return tomlkit.dumps({"tool": {"deflint": settings}}) if in_pyproject else settings.value.as_string()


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
