"""Read and validate one settings file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from deflint.base.globs import is_valid_glob
from deflint.config import Options, Settings
from deflint.config.catalog import Catalog
from deflint.config.refusal import refuse
from deflint.model.dialect import Dialect
from deflint.model.nodes import Node
from deflint.model.problems import Problem
from deflint.model.rules import Rule
from deflint.model.tree import lone_file
from deflint.schema import Schema
from deflint.syntax.toml import TOML


def load_settings(path: str, options: Options) -> Settings | None:
    """None for a pyproject.toml that has no table of ours. Raises UsageError."""
    file = lone_file(path)
    is_shared = os.path.basename(path) == "pyproject.toml"
    if is_shared and "deflint" not in file.text:
        return None
    document = file.read(TOML)
    if is_shared and document.failed and not re.search(r"tool\s*\.\s*deflint", file.text):
        return None
    refuse(document.problems)
    table = document.root.get("tool", "deflint") if is_shared else document.root
    if not table.exists:
        return None
    return _settings(os.path.dirname(path), table, options)


def _settings(folder: str, table: Node, options: Options) -> Settings:
    from deflint.config.shape import PLUGINS, settings_schema

    refuse(Schema(PLUGINS).check(table["plugins"]).problems)
    dialects: list[Dialect] = []
    rules: list[Rule] = []
    notices: list[str] = []
    if options.plugins and table["plugins"].items():
        from deflint.config.plugins import load_plugins

        dialects, rules, notices = load_plugins(folder, table["plugins"])
    is_complete = options.plugins or not table["plugins"].items()
    catalog = Catalog(dialects, rules)
    refuse(_stray_wrapper(table))
    refuse(Schema(settings_schema(catalog.dialects.values(), is_complete=is_complete)).check(table).problems)
    refuse(_bad_globs(table))
    if table["schemas"].items():
        from deflint.config.team import team_dialect

        catalog = Catalog(*team_dialect(folder, table["schemas"], catalog, dialects, rules))
    if is_complete:
        refuse(_unknown_rules(table, catalog))
    assert isinstance(table.value, dict)
    return Settings(folder, table.value, catalog, options, notices)


def _stray_wrapper(table: Node) -> Iterator[Problem]:
    if table.get("tool", "deflint").exists:
        help = "write the keys at the top level here"
        yield Problem(table["tool"].key_place, "[tool.deflint] belongs in pyproject.toml", help)


def _bad_globs(table: Node) -> Iterator[Problem]:
    scoped = [*table["overrides"].items(), *table["schemas"].items()]
    for patterns in (table["exclude"], table["deployments"], *(entry["paths"] for entry in scoped)):
        for pattern in patterns.items():
            if not is_valid_glob(pattern.text or ""):
                yield Problem(pattern, f"{pattern.shown} is not a valid path pattern")


def _unknown_rules(table: Node, catalog: Catalog) -> Iterator[Problem]:
    for scope in (table, *table["overrides"].items()):
        for entry in scope["rules"].entries():
            if not any(catalog.matching(str(entry.key))):
                yield Problem(entry.key_place, catalog.unknown_rule(str(entry.key)))
