"""From a recognised file to its definitions."""

from deflint.api import File
from deflint_rules.adk.definitions import Agent, agent_in


def load(file: File) -> list[Agent]:
    # ADK resolves a link before it loads a sub-agent, but it takes the root where it stands.
    return [agent_in(file if file.name in ("root_agent.yaml", "root_agent.yml") else file.real)]
