"""How one version of a folder's settings lets more pass than another."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from deflint.base.values import join_words, quote
from deflint.config import OFF, POLICY, Settings
from deflint.config.catalog import redirects
from deflint.model.findings import Level

_MAX_RULES_NAMED = 5
_RANKS = {OFF: -1, **{level.value: level.rank for level in Level}}


class Loosening(NamedTuple):
    kind: str
    text: str
    written: str
    """A word to look for in the file, to find the line."""


def loosenings(before: Settings, after: Settings, folder: str) -> Iterator[Loosening]:
    """They are compared by what they do, so a tidier text is no loosening, and a deleted file may be one."""
    yield from _of_lists(before, after)
    if before.fails_on_empty(False) > after.fails_on_empty(False) or before.fails_on_empty(True) > after.fails_on_empty(
        True
    ):
        yield Loosening("rule", "turns fail-on-empty off", "fail-on-empty")
    general = list(_at(before, after, os.path.join(folder, "-")))
    yield from general
    for pattern, path in {**_overridden(before), **_overridden(after)}.items():
        for found in _at(before, after, path):
            if found not in general:
                yield found._replace(text=f"{found.text} in {quote(pattern)}")


def _of_lists(before: Settings, after: Settings) -> Iterator[Loosening]:
    def entries(settings: Settings, key: str) -> dict[tuple[str, str], None]:
        return {(layer.folder, entry): None for layer in settings.layers for entry in layer.table.get(key, ())}

    old, new = entries(before, "exclude"), entries(after, "exclude")
    added = [entry[1] for entry in new if entry not in old and not entry[1].startswith("!")]
    added += [entry[1][1:] for entry in old if entry not in new and entry[1].startswith("!")]
    yield from (Loosening("exclude", f"excludes {quote(pattern)}", pattern) for pattern in added)
    for _, name in sorted(entries(before, "plugins").keys() - entries(after, "plugins").keys()):
        yield Loosening("rule", f"drops the plug-in {quote(name)}", "plugins")


def _overridden(settings: Settings) -> dict[str, str]:
    """For each pattern of an override, a path that it matches."""
    return {
        pattern.lstrip("!"): os.path.join(layer.folder, *_instance(pattern).split("/"))
        for layer in settings.layers
        for override in layer.table.get("overrides", ())
        for pattern in override["paths"]
    }


def _instance(pattern: str) -> str:
    return re.sub(
        r"\[(.)[^\]]*\]|\*+|\?|(?<=/)$", lambda found: found[1] or "-", pattern.lstrip("!").removeprefix("./")
    )


def _at(before: Settings, after: Settings, path: str) -> Iterator[Loosening]:
    yield from _of_rules(before, after, path)
    yield from _of_policy(*(settings.dialect_options(POLICY, path) for settings in (before, after)))


def _written_levels(settings: Settings, path: str, topic: str = "") -> dict[str, str]:
    return {
        name: level for _, table in settings.tables_for(path, topic) for name, level in table.get("rules", {}).items()
    }


def _of_rules(before: Settings, after: Settings, path: str) -> Iterator[Loosening]:
    lowered: defaultdict[str, set[str]] = defaultdict(set)
    for rule_id in (*(rule.id for rule in before.catalog.rules()), *redirects()):
        for old, new in zip(_levels(before, rule_id, path), _levels(after, rule_id, path), strict=True):
            if _RANKS[new] < _RANKS[old] and redirects().get(rule_id) not in lowered[new]:
                lowered[new].add(rule_id)
    earlier, written = _written_levels(before, path), _written_levels(after, path)
    for name, level in written.items():
        ids = {rule_id for rule_id in lowered[level] if after.catalog.precision(name, rule_id)}
        # Of a plug-in's rule, only what is written is known.
        is_plugins = not any(after.catalog.matching(name)) and _RANKS[level] < _RANKS[earlier.get(name, "error")]
        if ids or is_plugins:
            lowered[level] -= ids
            yield _lowering([name], level)
    yield from (_lowering(sorted(ids), level) for level, ids in lowered.items() if ids)


def _levels(settings: Settings, rule_id: str, path: str) -> Sequence[str]:
    """Those of a rule's usual finding and of its gravest: a security warning is an error where the harm is certain."""
    if (rule := settings.catalog.find(rule_id)) is None:
        return OFF, OFF
    proposals = None, Level.ERROR if rule.security_severity else None
    return [settings.level_of(rule, path, level, rule_id.partition("/")[0]) or OFF for level in proposals]


def _lowering(names: Sequence[str], level: str) -> Loosening:
    shown = [quote(name) for name in names[:_MAX_RULES_NAMED]]
    rules = join_words([*shown, f"{len(names) - len(shown)} more"] if names[len(shown) :] else shown, "and")
    return Loosening("rule", f"turns {rules} off" if level == OFF else f"lowers {rules} to {level}", names[0])


def _of_policy(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Loosening]:
    for key, old in before.items():
        if isinstance(old, Mapping):
            gone = (name for name in old if name not in after.get(key, ()))
            yield from (Loosening(POLICY, f"no longer replaces {quote(name)}", key) for name in gone)
        elif key not in after:
            yield Loosening(POLICY, f"lifts the limit on {key}", POLICY)
        else:
            for glob in dict.fromkeys(glob.removeprefix("!") for glob in (*after[key], *old, "*")):
                if _allows(after[key], glob) and not _allows(old, glob):
                    yield Loosening(POLICY, f"allows the {key} {quote(glob)}", glob)


def _allows(globs: Sequence[str], name: str) -> bool:
    """A glob is taken for a name here: it is allowed by itself, or by one that is wider."""
    for glob in reversed(globs):
        if (bare := glob.removeprefix("!").lower()) == name.lower() or fnmatchcase(name.lower(), bare):
            return not glob.startswith("!")
    return False
