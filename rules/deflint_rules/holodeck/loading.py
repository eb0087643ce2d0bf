"""From a recognised file to its definition."""

from __future__ import annotations

from deflint.api import Definition, File
from deflint_rules.holodeck.analysis.editions import agent_edition, config_edition
from deflint_rules.holodeck.data.editions import RUNTIME
from deflint_rules.holodeck.definitions.agents import Agent, ContractAgent, RuntimeAgent
from deflint_rules.holodeck.definitions.files import config_as, shadowed_config
from deflint_rules.holodeck.recognition import is_agent


def load(file: File) -> list[Definition]:
    if is_agent(file):
        return [load_agent(file)]
    if file.name == "config.yaml" and (shadowed := shadowed_config(file.parent)):
        return [shadowed]
    return [config_as(file, config_edition(file))]


def load_agent(file: File) -> Agent:
    return RuntimeAgent(file) if agent_edition(file) == RUNTIME else ContractAgent(file)
