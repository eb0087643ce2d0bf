"""What a record refers to: an agent's skills and states, and a skill's tools."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from deflint.api import Node, Reference, Referent
from deflint_rules.common.referring import Names, names, to_name
from deflint_rules.objectstack.analysis.machine import State
from deflint_rules.objectstack.analysis.packages import ACTION, Package
from deflint_rules.objectstack.data.vendor import PLATFORM_TOOLS
from deflint_rules.objectstack.definitions import Agent, Metadata, Record, Skill, package_around
from deflint_rules.objectstack.recognition import TYPESCRIPT_SUFFIXES


def references(definition: Metadata) -> Iterator[Reference]:
    node = definition.node
    if isinstance(definition, Agent):
        if listed := node["skills"].items():
            skills = _records(package_around(definition), "skill")
            yield from (to_name(item, skills) for item in listed)
        for state in State(node["lifecycle"]).walk():
            children = names((name, Referent(child.node, "state")) for name, child in state.children.items())
            yield to_name(state.node["initial"], children)
            yield from (_to_state(target, state) for target in state.targets)
    if isinstance(definition, Skill) and (listed := node["tools"].items()):
        package = package_around(definition)
        tools = {**{name: [Referent(None, "platform tool")] for name in PLATFORM_TOOLS}, **_records(package, "tool")}
        for item in listed:
            name = item.text or ""
            found = actions_named(name.removeprefix(ACTION), package) if name.startswith(ACTION) else []
            referents = tools.get(name) or [Referent(action, "action") for action in found]
            yield Reference(item, referents, partial(_tool_choices, tools, package))


def actions_named(name: str, package: Package[Record]) -> list[Node]:
    from deflint_rules.objectstack.analysis.actions import actions_in

    sources = (file for file in package.files_naming(name) if file.suffix in TYPESCRIPT_SUFFIXES)
    return [action for file in sources if (action := file.derive(actions_in).get(name))]


def _records(package: Package[Record], kind: str) -> Names:
    records = (record for found in package.records.values() for record in found if record.kind == kind)
    return names((record.name, Referent(record.node, kind)) for record in records)


def _tool_choices(tools: Names, package: Package[Record]) -> dict[str, str]:
    from deflint_rules.objectstack.analysis.actions import actions_in, what_it_lacks

    sources = (file for file in package.files() if file.suffix in TYPESCRIPT_SUFFIXES)
    offered = (
        name for file in sources for name, action in file.derive(actions_in).items() if not what_it_lacks(action)
    )
    return {name: found[0].label for name, found in tools.items()} | {ACTION + name: "action" for name in offered}


def _to_state(target: Node, source: State) -> Reference:
    found = source.resolve(target.text or "")
    levels = source.parent.upwards() if source.parent else [source]
    known = [*(name for level in levels for name in level.children), *(f".{name}" for name in source.children)]
    referents = (
        [Referent(found.node, "state")] if found and found.node.key == (target.text or "").split(".")[-1] else []
    )
    return Reference(target, referents, lambda: dict.fromkeys(known, "state"))
