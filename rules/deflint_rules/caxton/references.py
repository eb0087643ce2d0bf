"""What an agent refers to: the capabilities of others, and its own tools."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Reference, Referent
from deflint_rules.caxton.definitions import Agent
from deflint_rules.common.namespaces import Namespace, namespace_of
from deflint_rules.common.referring import Names, names, to_name


def references(agent: Agent) -> Iterator[Reference]:
    for item in agent.node["requires"].items():
        yield to_name(item, namespace_of(agent).derive(capabilities))
    tools = names((item.text, Referent(item, "tool")) for item in agent.meant("tools").items())
    for config in agent.node["tool_config"].entries():
        yield Reference(config.key_place, tools.get(str(config.key), ()), lambda: dict.fromkeys(tools, "tool"))


def capabilities(agents: Namespace[Agent]) -> Names:
    return names(
        (item.text, Referent(item, f"capability of {agent.node['name'].shown}"))
        for agent in agents.members
        for item in agent.meant("capabilities").items()
    )
