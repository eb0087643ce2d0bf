"""The settings in force, as TOML with the file that each value comes from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from deflint.base.paths import shown_path
from deflint.config import POLICY, Layer, Settings

_LISTS = ("exclude", "deployments", "plugins", "schemas", "overrides")
"""The keys whose entries add up."""
_Sourced = dict[str, tuple[object, Layer]]


def lines(settings: Settings, file: str) -> Iterator[str]:
    """Outer settings add their policy and excludes. For a `file`, the overrides that match it are merged in."""
    tables: dict[str, _Sourced] = {"": {}}
    for layer, table in (*_inherited(settings, file), *settings.tables_for(file)):
        for key, value in table.items():
            if isinstance(value, dict):
                if key == "rules":
                    tables[key] = _not_outranked(tables.get(key, {}), value, settings)
                for name, entry in value.items():
                    if key == POLICY and isinstance(entry, dict):
                        tables.setdefault(f"{key}.{name}", {}).update({old: (entry[old], layer) for old in entry})
                    else:
                        tables.setdefault(key, {})[name] = entry, layer
            elif key not in (*_LISTS, "extend", "paths"):
                tables[""][key] = (value, layer)
    yield from _entries(tables.pop(""))
    for key in _LISTS[:-1] if file else _LISTS:
        layers = {
            layer.path: layer for layer in (_all_layers(settings) if key == "exclude" else settings.layers)
        }.values()
        listed = [f"  {_toml(entry)},{_source(layer)}" for layer in layers for entry in layer.table.get(key, ())]
        yield from (f"{key} = [", *listed, "]") if listed else ()
    for name, entries in tables.items():
        yield from ("", f"[{name}]", *_entries(entries)) if entries else ()


def _all_layers(settings: Settings) -> list[Layer]:
    return [*(_all_layers(settings.outer) if settings.outer else ()), *settings.layers]


def _inherited(settings: Settings, file: str) -> Iterator[tuple[Layer, Mapping[str, object]]]:
    for layer, table in settings.outer.tables_for(file, POLICY) if settings.outer else ():
        levels = {name: level for name, level in table.get("rules", {}).items() if name.startswith(POLICY)}
        yield layer, {"rules": levels, POLICY: table.get(POLICY, {})}


def _not_outranked(earlier: _Sourced, later: Iterable[str], settings: Settings) -> _Sourced:
    """A later table wins even with a prefix against an id."""
    taken = {rule.id for selector in later for rule in settings.catalog.matching(selector)}
    kept = (name for name in earlier if any(rule.id not in taken for rule in settings.catalog.matching(name)))
    return {name: earlier[name] for name in kept}


def _entries(entries: _Sourced) -> Iterator[str]:
    return (f"{_pair(key, value)}{_source(layer)}" for key, (value, layer) in entries.items())


def _source(layer: Layer) -> str:
    return f"  # {shown_path(layer.path)}"


def _pair(key: str, value: object) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _toml(key)} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(*entry) for entry in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
