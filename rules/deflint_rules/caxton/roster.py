"""The names and capabilities of the agents in each deployment."""

from __future__ import annotations

from deflint.api import Project
from deflint_rules.caxton.agents import Agent


class Roster:
    def __init__(self) -> None:
        self.by_name: dict[str, list[Agent]] = {}
        self.capabilities: set[str] = set()
        self.unreadable: list[str] = []
        """The text of each agent whose capabilities cannot be read. It may provide whatever it mentions."""

    def add(self, agent: Agent) -> None:
        if name := agent.node["name"].text:
            self.by_name.setdefault(name, []).append(agent)
        capabilities = agent.meant("capabilities")
        self.capabilities.update(item.text for item in capabilities.items() if item.text)
        if not capabilities.is_list:
            self.unreadable.append(agent.file.text)


def roster_of(agent: Agent) -> Roster:
    project = agent.file.project
    return project.derive(_rosters).get(project.deployment_of(agent.file)) or Roster()


def _rosters(project: Project) -> dict[str, Roster]:
    rosters: dict[str, Roster] = {}
    for agent in project.definitions("caxton"):
        assert isinstance(agent, Agent)
        rosters.setdefault(project.deployment_of(agent.file), Roster()).add(agent)
    return rosters
