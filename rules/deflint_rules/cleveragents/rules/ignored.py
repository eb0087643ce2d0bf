"""Keys that the loader takes without complaint and then does not use."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Problem, quote, rule
from deflint_rules.cleveragents.analysis.nesting import nest
from deflint_rules.cleveragents.data import SOURCES
from deflint_rules.cleveragents.definitions import Entry, Tool
from deflint_rules.cleveragents.rules.examples import tool
from deflint_rules.cleveragents.shapes import CAPABILITY_KEYS, SOURCE_KEYS, VALIDATION_KEYS


@rule(
    "cleveragents/ignored-key",
    WARNING,
    on=Entry,
    bad=tool("writes: true\n"),
    good=tool("capability:\n  writes: true\n"),
    fixable=True,
)
def ignored_key(entry: Entry) -> Iterator[Problem]:
    """The loader silently ignores a key in this place.

    CleverAgents' prose specification shows forms that its loader does not read: `mode` in a `validation` block,
    a `resources` mapping, and capability flags at the top level. Also reported are a key that belongs to
    another `source`, and a validation's key in a tool.
    """
    node = entry.node
    if "resources" in node:
        help = 'write "resource_slots": a list, each with a "name", a "resource_type" and an "access"'
        yield Problem(node["resources"].key_place, '"resources" is ignored, so it declares no slots', help)
    yield from _flat_flags(entry)
    yield from _of_other_sources(entry)
    if isinstance(entry, Tool):
        for key in (key for key in VALIDATION_KEYS if key in node):
            help = "remove it, or make this a validation, with its keys at the top level"
            yield Problem(node[key].key_place, f"{quote(key)} is ignored in a tool", help)
        return
    nested, mode = node["validation"]["mode"], node["mode"].text or "required"
    if nested.is_set and nested.value != mode and not entry.validation.is_faulty(node["mode"]):
        message = f'"mode" is ignored inside "validation", so this check is {quote(mode)}'
        yield Problem(nested.key_place, message, 'set "mode" at the top level instead')


def _flat_flags(entry: Entry) -> Iterator[Problem]:
    node, capability = entry.node, entry.node["capability"]
    flags = [flag for flag in node.entries() if flag.key in CAPABILITY_KEYS]
    would_clash = all(node[key].value is True or capability[key].value is True for key in ("read_only", "writes"))
    for flag in flags:
        # Only one fix may add the "capability" key. The other flags follow in the next round.
        can_move = isinstance(entry, Tool) and not would_clash and (capability.exists or flag is flags[0])
        fix = nest(flag, "capability") if can_move else None
        yield Problem(flag.key_place, f"{flag.label} is ignored here", 'move it under "capability"', fix)


def _of_other_sources(entry: Entry) -> Iterator[Problem]:
    node, is_wrapping = entry.node, entry.wrapped_name is not None
    source = node["source"].text or ("wrapped" if is_wrapping else None)
    if source not in SOURCES:
        return
    for owner, keys in SOURCE_KEYS.items():
        for key in keys if owner != source else ():
            if node[key].text is not None and not (key == "code" and is_wrapping):
                message = f"{quote(key)} is ignored, since the source is {quote(source)}"
                yield Problem(node[key].key_place, message, f'remove it, or set "source: {owner}"')
