"""Read and validate a settings file, and those that it extends."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from deflint.base.errors import UsageError
from deflint.base.globs import is_valid_glob
from deflint.base.paths import find_root, holds, outermost_root, shown_path
from deflint.base.source import Source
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


def holds_settings(path: str, source: Source) -> bool:
    is_shared = os.path.basename(path) == "pyproject.toml"
    return lone_file(path, source).is_file and (not is_shared or _read(path, source) is not None)


def load_settings(
    path: str,
    source: Source,
    options: Options,
    outer: Settings | None = None,
    why_foreign: Callable[[str], str | None] = lambda _: None,
) -> Settings | None:
    """None for a pyproject.toml without our table. A file that is foreign runs no plug-in. Raises UsageError."""
    if (table := _read(path, source)) is None:
        return None
    chain = [(os.path.dirname(path), table)]
    while (reference := chain[0][1]["extend"]).text is not None:
        base = _extended(reference, [table.file.path for _, table in chain])
        own, extending = os.path.dirname(base.file.path), chain[0][0]
        # From its own folder, the patterns of a base that lies off to one side would match nothing.
        chain.insert(0, (own if holds(own, extending) else extending, base))
    return _settings(chain, options, outer, why_foreign)


def _read(path: str, source: Source) -> Node | None:
    file = lone_file(path, source)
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
    folder, source = os.path.dirname(reference.file.path), reference.file.project.source
    path = source.resolve(os.path.join(folder, (reference.text or "").replace("\0", "")))
    root = outermost_root(find_root(folder, is_folder=True))
    if os.path.lexists(os.path.join(root, ".git")) and not holds(root, path):
        fault = "lies outside the repository, so other checkouts would not have it"
    elif source.kind(path) != "file":
        fault = "is not a file; its path starts from the folder of this one"
    elif path in chain:
        fault = "leads back to this file"
    elif (table := _read(path, source)) is not None:
        return table
    else:
        fault = "has no [tool.deflint]"
    raise refusal([Problem(reference, f"{reference.shown} {fault}")])


def _notice_of_left_out(path: str, options: Options, foreign: str | None) -> str | None:
    """What to say if the plug-ins of a settings file are not to run."""
    if foreign:
        return f"{shown_path(path)}: its plug-ins never run, because {foreign}"
    if options.plugins is None:
        raise UsageError(
            f"{shown_path(path)} names plug-ins, which are code",
            "Give --plugins to run them, or --no-plugins to check without their rules.",
            "For deflint.check, that is plugins=True or plugins=False.",
        )
    return None if options.plugins else f"{shown_path(path)}: its plug-ins are left out; --plugins runs them"


def _settings(
    chain: Sequence[tuple[str, Node]],
    options: Options,
    outer: Settings | None,
    why_foreign: Callable[[str], str | None],
) -> Settings:
    """`chain` has each file's table, with the folder that its patterns start from."""
    from deflint.config.shape import PLUGINS, settings_schema

    tables = [table for _, table in chain]
    refuse(problem for table in tables for problem in Schema(PLUGINS).check(table["plugins"]).problems)
    plugins: list[Node] = []
    notices: list[str] = []
    for table in (table for table in tables if table["plugins"].items()):
        if notice := _notice_of_left_out(table.file.path, options, why_foreign(table.file.path)):
            notices.append(notice)
        else:
            plugins += table["plugins"].items()
    is_complete = not notices
    dialects: list[Dialect] = []
    rules: list[Rule] = []
    if plugins:
        from deflint.config.plugins import load_plugins

        dialects, rules, taken_over = load_plugins(plugins)
        notices += taken_over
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
    return Settings(layers, catalog, options, notices, outer=outer, has_all_rules=is_complete)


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
