"""What the command line and the settings files ask for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from deflint.base.globs import Globs
from deflint.base.source import Source
from deflint.config.catalog import Catalog, ids_of
from deflint.model.dialect import Definition
from deflint.model.findings import Level

if TYPE_CHECKING:
    from deflint.model.rules import Rule

OFF = "off"
POLICY = "policy"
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
    plugins: bool | None = False
    """Whether to run the plug-ins that the settings name. With None, settings that name any are a usage error."""
    jobs: int = 1
    """The most processes to use; 0 is one for each core."""
    settings_source: Source | None = None
    """Where settings and baselines are looked for, if not on the disk: a hook takes those of the commit."""
    exclude: tuple[str, ...] | None = None
    """Patterns in place of the settings' own: names, or absolute paths."""
    extend_exclude: tuple[str, ...] = ()


class Layer(NamedTuple):
    """One settings file, already validated."""

    path: str
    folder: str
    """Where its patterns start from."""
    table: Mapping[str, Any]


class Settings:
    """A settings file, after those that it extends, together with the caller's options."""

    def __init__(
        self,
        layers: Sequence[Layer],
        catalog: Catalog,
        options: Options,
        notices: Sequence[str] = (),
        *,
        outer: Settings | None = None,
        has_all_rules: bool = True,
    ) -> None:
        """These take the place of the `outer` settings, but for the policy. Plug-ins that are left out have rules."""
        self.outer = outer
        self.has_all_rules = has_all_rules
        self.layers = layers
        self.catalog = catalog
        self.options = options
        self.notices = notices
        self.folder = layers[-1].folder if layers else ""
        self.own_exclude, self._deployments = self._patterns("exclude"), self._patterns("deployments")
        self.exclude = self.own_exclude if options.exclude is None else Globs("", ())
        self._tables: list[tuple[Layer, Globs | None, Mapping[str, Any]]] = []
        for layer in layers:
            overrides = (
                (layer, Globs(layer.folder, entry["paths"]), entry) for entry in layer.table.get("overrides", ())
            )
            self._tables += [(layer, None, layer.table), *overrides]
        self._has_overrides: bool = len(self._tables) > len(layers) or bool(outer and outer._has_overrides)
        self._rules_by_kind: dict[type[Definition], Sequence[Rule]] = {}
        self._levels: dict[tuple[int, Sequence[str]], str | None] = {}

    def _patterns(self, key: str) -> Globs:
        globs = Globs("", ())
        for layer in self.layers:
            globs = Globs(layer.folder, layer.table.get(key, ()), globs)
        return globs

    def tables_for(self, path: str, topic: str = "") -> list[tuple[Layer, Mapping[str, Any]]]:
        """The tables that apply to a file, a later one outranking an earlier. For the policy, the outer ones too."""
        own = [(layer, table) for layer, globs, table in self._tables if globs is None or globs.matches(path)]
        return [*self.outer.tables_for(path, topic), *own] if self.outer and topic == POLICY else own

    def mentions(self, key: str) -> bool:
        is_inherited = key == POLICY and self.outer is not None and self.outer.mentions(key)
        return is_inherited or any(table.get(key) for _, _, table in self._tables)

    def fails_on_empty(self, default: bool) -> bool:
        return next(
            (layer.table[key] for layer in reversed(self.layers) if (key := "fail-on-empty") in layer.table), default
        )

    @cached_property
    def assigns_dialects(self) -> bool:
        return self.mentions("dialect")

    def assigned_dialect(self, path: str) -> str | None:
        names: list[str] = [table["dialect"] for _, table in self.tables_for(path) if "dialect" in table]
        return names[-1] if names and names[-1] in self.catalog.dialects else None

    def dialect_options(self, dialect: str, path: str) -> Mapping[str, object]:
        merged: dict[str, Any] = {}
        for _, table in self.tables_for(path, dialect):
            for key, value in table.get(dialect, {}).items():
                merged[key] = merged.get(key, {}) | value if dialect == POLICY and isinstance(value, dict) else value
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
                for rule in self.catalog.rules_for(kind, without=() if self.mentions(POLICY) else (POLICY,))
                if self._is_selected(ids_of(rule.id, kind.dialect))
                and (self._has_overrides or self.level_of(rule, "", dialect=kind.dialect))
            ]
        return self._rules_by_kind[kind]

    def level_of(self, rule: Rule, path: str, proposed: Level | None = None, dialect: str = "") -> Level | None:
        """The level of a rule's finding in a file, or None if the rule is off there."""
        ids = ids_of(rule.id, dialect)
        if not self._is_selected(ids):
            return None
        configured = OFF if rule.opt_in else None
        for _, table in self.tables_for(path, rule.id.partition("/")[0]):
            configured = self._level_in(table, rule, ids) or configured
        if configured == OFF and not any(_names(selector, ids) for selector in self.options.select):
            return None
        return Level(configured) if configured and configured != OFF else proposed or rule.level

    def _level_in(self, table: Mapping[str, Any], rule: Rule, ids: Sequence[str]) -> str | None:
        if (key := (id(table), ids)) not in self._levels:
            levels: Mapping[str, str] = table.get("rules", {})
            able = [name for name, level in levels.items() if level == OFF or not rule.opt_in or _names(name, ids)]
            precision, name = self._closest(able, ids)
            self._levels[key] = levels[name] if precision else None
        return self._levels[key]

    def _is_selected(self, ids: Sequence[str]) -> bool:
        select, ignore = self.options.select, self.options.ignore
        # The closer selector wins, so one rule can be picked out of an ignored dialect.
        return (
            not (select or ignore) or (self._closest(select, ids)[0] if select else 0.5) > self._closest(ignore, ids)[0]
        )

    def _closest(self, selectors: Iterable[str], ids: Sequence[str]) -> tuple[float, str]:
        return max(((self.catalog.precision(name, one), name) for name in selectors for one in ids), default=(0, ""))


def _names(selector: str, ids: Sequence[str]) -> bool:
    """Whether a selector spells a rule's name out, as turning on one that is off takes."""
    return selector in (*ids, f"*/{ids[0].partition('/')[2]}")
