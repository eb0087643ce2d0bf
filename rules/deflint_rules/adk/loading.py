"""From a recognised file to its definitions."""

from collections.abc import Sequence

from deflint.api import Definition, File
from deflint_rules.adk.definitions import agent_in
from deflint_rules.adk.definitions.python import definitions_of


def load(file: File) -> Sequence[Definition]:
    if file.suffix == ".py":
        return definitions_of(file)
    # ADK resolves a link before it loads a sub-agent, but it takes the root where it stands.
    return [agent_in(file if file.name in ("root_agent.yaml", "root_agent.yml") else file.real)]
