"""Merge the user config, the project config and the agent, keeping track of where each value is written.

Whatever is wrong in a config is reported there, once. To the agent it then counts as unknown.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Protocol

from deflint.api import MISSING, Node, Unknown, Validation
from deflint_rules.holodeck.data.editions import CONFIG_KEYS, PROVIDERS, RUNTIME


class ConfigLayer(Protocol):
    node: Node
    edition: str

    @property
    def validation(self) -> Validation: ...


def unknown_at(node: Node) -> Node:
    return Node(node.document, node.path, Unknown())


def may_have_more(mapping: Node) -> Node:
    """The mapping, marked as possibly having keys that cannot be seen."""
    return mapping.overlay({Unknown(): unknown_at(mapping)}) if mapping.is_mapping else mapping


def deep_merge(base: Node, top: Node) -> Node:
    """Mappings merge; any other value of `top` replaces that of `base`."""
    if not top.exists:
        return base
    if base.is_unknown:
        return _deeply_open(top)
    if not (base.is_mapping and top.is_mapping):
        return top
    return top.overlay({entry.key: deep_merge(entry, top[entry.key]) for entry in base.entries()})


def merge_set_values(base: Node, top: Node) -> Node:
    """Key by key, where a null or an absent section leaves the lower layer's value in force."""
    if not (base.is_mapping and top.is_mapping):
        return base if top.value is None or not top.exists else top
    return top.overlay({entry.key: entry for entry in base.entries() if top[entry.key].value in (None, MISSING)})


def _deeply_open(node: Node) -> Node:
    if not node.is_mapping:
        return node
    return may_have_more(node.overlay({entry.key: _deeply_open(entry) for entry in node.entries()}))


class Inherited:
    """What an agent's configs amount to. `configs` run from the lowest layer to the highest."""

    def __init__(self, agent: Node, configs: Sequence[ConfigLayer], edition: str, *, is_hidden: bool = False) -> None:
        """`is_hidden` says that there is a config which may not be read."""
        self._configs = [config for config in configs if config.node.value]
        self.files = [config.node.file for config in configs]
        self._edition = edition
        nothing = Node(agent.document, (), {})
        self.sections = {
            key: unknown_at(nothing) if is_hidden else self._section(key) or nothing[key] for key in CONFIG_KEYS
        }

    def _section(self, key: str) -> Node | None:
        merged: Node | None = None
        for config in self._configs:
            section = _sound_section(config, key)
            if merged is None or not merged.exists:
                merged = section
            elif self._edition != RUNTIME:
                merged = deep_merge(merged, section)
            elif key == "execution":
                merged = merge_set_values(merged, section)
            elif key != "deployment" and merged.is_mapping and section.is_mapping:
                merged = merged.overlay({entry.key: entry for entry in section.entries()})
            else:
                # The runtime fills in the project's defaults first, so even an omitted section erases the user's.
                merged = section
        return merged

    def model(self, model: Node) -> Node:
        """A model with the keys that it does not write copied from the matching provider."""
        providers, name = self.sections["providers"], model["provider"].text
        if not model.is_mapping or not providers.value or not providers.exists:
            return model
        if "provider" not in model and model.is_complete:
            # That is the one mistake: with a provider, the name might have been inherited.
            return model if "name" in model else model.overlay({"name": unknown_at(model["name"])})
        entries = [entry for entry in providers.entries() if entry.key == name] + [
            entry for entry in providers.entries() if entry["provider"].text == name
        ]
        if name not in PROVIDERS[self._edition] or (not entries and _may_hide_a_provider(providers)):
            return may_have_more(model)
        if not entries:
            return model
        if entries[0].is_unknown:
            return may_have_more(model)
        return model.overlay({entry.key: entry for entry in entries[0].entries() if entry.key not in model})

    def tools(self, tools: Node) -> Node:
        """The agent's tools, followed by the MCP servers that none of them overrides."""
        servers = self.sections["mcp_servers"]
        if not servers.items() or tools.is_unknown or (self._edition != RUNTIME and tools.exists and not tools.is_list):
            return tools
        own = tools.items()
        rivals = [tool for tool in own if self._edition == RUNTIME or tool["type"].text == "mcp"]
        taken = {tool["name"].text for tool in rivals} - {None}
        added = [self._as_tool(server) for server in servers.items() if server["name"].text not in taken]
        return tools.with_items([*own, *added])

    def _as_tool(self, server: Node) -> Node:
        # With one config, the runtime passes on only the keys that are written, so a missing type is a fault.
        if server.is_mapping and "type" not in server and (self._edition != RUNTIME or len(self._configs) > 1):
            return server.overlay({"type": Node(server.document, server["type"].path, "mcp")})
        return server


def _may_hide_a_provider(providers: Node) -> bool:
    return not providers.is_complete or any(entry["provider"].is_unknown for entry in providers.entries())


def _sound_section(config: ConfigLayer, key: str) -> Node:
    """A section, with every entry that has a fault replaced by an unknown."""
    root, validation = config.node, config.validation
    section = root[key]
    if not root.is_mapping or (not section.exists and (not root.is_complete or validation.is_misspelt(root, key))):
        return unknown_at(section)
    # The contract's agents depend on nothing that they inherit, so a fault cannot spread to them.
    if not validation.is_faulty(section) or config.edition != RUNTIME:
        return section
    if key == "mcp_servers" and section.is_list:
        return section.with_items([_sound(config, item) for item in section.items()])
    if key in ("providers", "vectorstores", "execution") and section.is_mapping:
        sound: dict[Hashable, Node] = {entry.key: _sound(config, entry) for entry in section.entries()}
        return section.overlay(sound)
    return unknown_at(section)


def _sound(config: ConfigLayer, entry: Node) -> Node:
    return unknown_at(entry) if config.validation.is_faulty(entry) else entry
