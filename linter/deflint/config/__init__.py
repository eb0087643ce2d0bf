"""What the command line and the settings files ask for."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from deflint.base.globs import Globs
from deflint.config.catalog import Catalog
from deflint.model.dialect import Definition
from deflint.model.findings import Level

if TYPE_CHECKING:
    from deflint.model.rules import Rule

OFF = "off"
FILE_NAMES = ("deflint.toml", "pyproject.toml")


class Options(NamedTuple):
    """What a caller asks for. It outranks the settings files."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    dialect: str | None = None
    """Named files are read as this dialect, and folders are searched for it alone."""
    dialect_options: Mapping[str, Mapping[str, object]] = MappingProxyType({})
    config: str | None = None
    force_exclude: bool = False
    plugins: bool = True
    jobs: int = 1
    """The most processes to use; 0 is one for each core."""


class Settings:
    """One settings file, already validated, together with the caller's options."""

    def __init__(
        self, folder: str, table: Mapping[str, Any], catalog: Catalog, options: Options, notices: Sequence[str] = ()
    ) -> None:
        self.notices = notices
        self.folder = folder
        self.table = table
        self.catalog = catalog
        self.options = options
        self.exclude = Globs(folder, table.get("exclude", ()))
        self._overrides = [(Globs(folder, entry["paths"]), entry) for entry in table.get("overrides", ())]
        self._deployments = Globs(folder, table.get("deployments", ()))
        self._rules_by_kind: dict[type[Definition], Sequence[Rule]] = {}
        self._levels_by_table: dict[int, Mapping[str, str]] = {}

    def _tables_for(self, path: str) -> list[Mapping[str, Any]]:
        """The tables that apply to a file. A later one outranks an earlier one."""
        return [self.table, *(entry for globs, entry in self._overrides if globs.matches(path))]

    @cached_property
    def assigns_dialects(self) -> bool:
        return any("dialect" in entry for _, entry in self._overrides)

    def assigned_dialect(self, path: str) -> str | None:
        names: list[str] = [table["dialect"] for table in self._tables_for(path) if "dialect" in table]
        return names[-1] if names and names[-1] in self.catalog.dialects else None

    def dialect_options(self, dialect: str, path: str) -> Mapping[str, object]:
        merged: dict[str, object] = {}
        for table in self._tables_for(path):
            merged.update(table.get(dialect, ()))
        merged.update(self.options.dialect_options.get(dialect, {}))
        return merged

    def deployment_of(self, path: str) -> str:
        """The outermost folder around a file that is a deployment of its own; empty if there is none."""
        found, folder = "", os.path.dirname(path)
        while self._deployments.matches(folder, is_folder=True):
            found, folder = folder, os.path.dirname(folder)
        return found

    def rules_for(self, kind: type[Definition]) -> Sequence[Rule]:
        """The rules to run on a kind of definition. `level_of` has the last word on each finding."""
        if kind not in self._rules_by_kind:
            self._rules_by_kind[kind] = [
                rule
                for rule in self.catalog.rules_for(kind)
                if self._is_selected(rule.id) and (self._overrides or self.level_of(rule, "") is not None)
            ]
        return self._rules_by_kind[kind]

    def level_of(self, rule: Rule, path: str, proposed: Level | None = None) -> Level | None:
        """The level of a rule's finding in a file, or None if the rule is off there."""
        if not self._is_selected(rule.id):
            return None
        configured = OFF if rule.opt_in else None
        for table in self._tables_for(path):
            configured = self._levels(table).get(rule.id, configured)
        if configured == OFF and rule.id not in self.options.select:
            return None
        return Level(configured) if configured and configured != OFF else proposed or rule.level

    def _levels(self, table: Mapping[str, Any]) -> Mapping[str, str]:
        if id(table) not in self._levels_by_table:
            by_precision = sorted(table.get("rules", {}).items(), key=lambda entry: len(entry[0]))
            named = ((rule, name, level) for name, level in by_precision for rule in self.catalog.matching(name))
            levels = {
                rule.id: level for rule, name, level in named if name == rule.id or level == OFF or not rule.opt_in
            }
            self._levels_by_table[id(table)] = levels
        return self._levels_by_table[id(table)]

    def _is_selected(self, rule_id: str) -> bool:
        selected, ignored = self._selection
        # The longer selector wins, so one rule can be picked out of an ignored dialect.
        return selected.get(rule_id, -1 if self.options.select else 0) > ignored.get(rule_id, -1)

    @cached_property
    def _selection(self) -> tuple[dict[str, int], dict[str, int]]:
        def precision(selectors: Sequence[str]) -> dict[str, int]:
            ordered = sorted(selectors, key=len)
            return {rule.id: len(name) for name in ordered for rule in self.catalog.matching(name)}

        return precision(self.options.select), precision(self.options.ignore)
