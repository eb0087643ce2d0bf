"""Which edition a file is written for."""

from __future__ import annotations

from collections.abc import Collection

from deflint.api import File, Node, near_miss
from deflint_rules.holodeck.data.editions import (
    AUTO,
    CONFIG_NAMES,
    CONTRACT,
    RUNTIME,
    RUNTIME_AGENT_KEYS,
    STORES,
    SYNTAX,
)
from deflint_rules.holodeck.recognition import agents_in


def chosen_edition(file: File) -> str | None:
    target = file.options("holodeck").get("target", AUTO)
    return None if target == AUTO else str(target)


def agent_edition(file: File) -> str:
    if chosen := chosen_edition(file):
        return chosen
    data = file.read(SYNTAX[RUNTIME]).data
    keys: Collection[object] = data if isinstance(data, dict) else file.top_keys
    if not keys or any(key in keys for key in RUNTIME_AGENT_KEYS):
        return RUNTIME
    return RUNTIME if any(near_miss(key, ["instructions"]) for key in keys) else CONTRACT


def lone_config_edition(file: File) -> str:
    """For a config with no agent beside it. One slip among several marks of 0.7 does not change its edition."""
    root = file.read(SYNTAX[RUNTIME]).root
    providers = [entry for entry in root["providers"].entries() if entry.is_mapping and entry.is_complete]
    stores = [store["provider"].text for store in root["vectorstores"].entries()]
    contract = [
        "type" in root["deployment"],
        *(entry["provider"].text == "custom" or "base_url" in entry or _is_nameless(entry) for entry in providers),
        *(store in ("redis", "milvus") for store in stores),
    ]
    runtime = [
        "execution" in root,
        "target" in root["deployment"],
        *(entry["provider"].text == "ollama" for entry in providers),
        *(store in STORES[RUNTIME] and store not in STORES[CONTRACT] for store in stores),
    ]
    return CONTRACT if any(contract) and sum(contract) >= sum(runtime) else RUNTIME


def _is_nameless(provider: Node) -> bool:
    return "name" not in provider and not any(near_miss(entry.key, ["name"]) for entry in provider.entries())


def config_edition(file: File) -> str:
    """A config follows the agents beside it. If they differ, it must load in the released runtime."""
    if chosen := chosen_edition(file):
        return chosen
    editions = {agent_edition(agent) for agent in agents_in(file.parent)} if file.name in CONFIG_NAMES else set()
    if editions:
        return RUNTIME if RUNTIME in editions else CONTRACT
    return lone_config_edition(file)
