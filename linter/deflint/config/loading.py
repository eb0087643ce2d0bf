"""Read and validate a settings file, and those that it extends."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, cast

from deflint.base.globs import is_valid_glob
from deflint.base.paths import find_root, outermost_root
from deflint.config import Layer, Options, Settings
from deflint.config.catalog import Catalog
from deflint.config.refusal import refusal, refuse
from deflint.model.dialect import Dialect
from deflint.model.nodes import Node
from deflint.model.problems import Problem
from deflint.model.rules import Rule
from deflint.model.tree import lone_file
from deflint.schema import Schema
from deflint.syntax.toml import TOML


def load_settings(path: str, options: Options) -> Settings | None:
    """None for a pyproject.toml that has no table of ours. Raises UsageError."""
    if (table := _read(path)) is None:
        return None
    chain = [(os.path.dirname(path), table)]
    while (reference := chain[0][1]["extend"]).text is not None:
        base = _extended(reference, [table.file.path for _, table in chain])
        own, extending = os.path.dirname(base.file.path), chain[0][0]
        # From its own folder, the patterns of a base that lies off to one side would match nothing.
        chain.insert(0, (own if _holds(own, extending) else extending, base))
    return _settings(chain, options)


def _read(path: str) -> Node | None:
    file = lone_file(path)
    is_shared = os.path.basename(path) == "pyproject.toml"
    if is_shared and "deflint" not in file.text:
        return None
    document = file.read(TOML)
    if is_shared and document.failed and not re.search(r"tool\s*\.\s*deflint", file.text):
        return None
    refuse(document.problems)
    table = document.root.get("tool", "deflint") if is_shared else document.root
    return table if table.exists else None


def _extended(reference: Node, chain: Sequence[str]) -> Node:
    folder = os.path.dirname(reference.file.path)
    path = os.path.realpath(os.path.join(folder, (reference.text or "").replace("\0", "")))
    root = outermost_root(find_root(folder, is_folder=True))
    if os.path.lexists(os.path.join(root, ".git")) and not _holds(root, path):
        fault = "lies outside the repository, so other checkouts would not have it"
    elif not os.path.isfile(path):
        fault = "is not a file; its path starts from the folder of this one"
    elif path in map(os.path.realpath, chain):
        fault = "leads back to this file"
    elif (table := _read(path)) is not None:
        return table
    else:
        fault = "has no [tool.deflint]"
    raise refusal([Problem(reference, f"{reference.shown} {fault}")])


def _holds(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _settings(chain: Sequence[tuple[str, Node]], options: Options) -> Settings:
    """`chain` has each file's table, with the folder that its patterns start from."""
    from deflint.config.shape import PLUGINS, settings_schema

    tables = [table for _, table in chain]
    refuse(problem for table in tables for problem in Schema(PLUGINS).check(table["plugins"]).problems)
    plugins = [name for table in tables for name in table["plugins"].items()]
    dialects: list[Dialect] = []
    rules: list[Rule] = []
    notices: list[str] = []
    if options.plugins and plugins:
        from deflint.config.plugins import load_plugins

        dialects, rules, notices = load_plugins(plugins)
    is_complete = options.plugins or not plugins
    catalog = Catalog(dialects, rules)
    schema = Schema(settings_schema(catalog.dialects.values(), is_complete=is_complete))
    for table in tables:
        refuse(_stray_wrapper(table))
        refuse(schema.check(table).problems)
        refuse(_bad_globs(table))
    if entries := [(folder, entry) for folder, table in chain for entry in table["schemas"].items()]:
        from deflint.config.team import team_dialect

        catalog = Catalog(*team_dialect(entries, catalog, dialects, rules))
    if is_complete:
        refuse(problem for table in tables for problem in _unknown_rules(table, catalog))
    layers = [Layer(table.file.path, folder, cast("dict[str, Any]", table.value)) for folder, table in chain]
    return Settings(layers, catalog, options, notices)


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
