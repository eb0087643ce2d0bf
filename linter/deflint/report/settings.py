"""The settings in force, as TOML with the file that each value comes from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from deflint.base.paths import shown_path
from deflint.config import Layer, Settings

_LISTS = ("exclude", "deployments", "plugins", "schemas", "overrides")
"""The keys whose entries add up."""
_Sourced = dict[str, tuple[object, Layer]]


def lines(settings: Settings, outer: Sequence[Layer], file: str) -> Iterator[str]:
    """The `outer` settings add their excludes. For a `file`, the overrides that match it are merged in."""
    tables: dict[str, _Sourced] = {"": {}}
    for layer, table in settings.tables_for(file):
        for key, value in table.items():
            if isinstance(value, dict):
                if key == "rules":
                    tables[key] = _not_outranked(tables.get(key, {}), value, settings)
                tables.setdefault(key, {}).update({name: (entry, layer) for name, entry in value.items()})
            elif key not in (*_LISTS, "extend", "paths"):
                tables[""][key] = (value, layer)
    yield from _entries(tables.pop(""))
    for key in _LISTS[:-1] if file else _LISTS:
        layers = {layer.path: layer for layer in (*(outer if key == "exclude" else ()), *settings.layers)}.values()
        listed = [f"  {_toml(entry)},{_source(layer)}" for layer in layers for entry in layer.table.get(key, ())]
        yield from (f"{key} = [", *listed, "]") if listed else ()
    for name, entries in tables.items():
        yield from ("", f"[{name}]", *_entries(entries))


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
