"""Find the configs that apply to a folder's agents."""

from __future__ import annotations

import os

from deflint.api import File, UsageError
from deflint_rules.holodeck.definitions import Config, ContractConfig, RuntimeConfig, ShadowedConfig
from deflint_rules.holodeck.editions import (
    CONFIG_KEYS,
    CONFIG_NAMES,
    CONTRACT,
    RUNTIME,
    USER_FOLDER,
    agent_edition,
    chosen_edition,
    lone_config_edition,
)
from deflint_rules.holodeck.recognition import agents_in


def config_as(file: File, edition: str) -> Config:
    return file.derive(RuntimeConfig) if edition == RUNTIME else file.derive(ContractConfig)


def config_edition(file: File) -> str:
    """A config follows the agents beside it. If they differ, it must load in the released runtime."""
    if chosen := chosen_edition(file):
        return chosen
    editions = {agent_edition(agent) for agent in agents_in(file.parent)} if file.name in CONFIG_NAMES else set()
    if editions:
        return RUNTIME if RUNTIME in editions else CONTRACT
    return lone_config_edition(file)


def project_config_file(folder: File) -> File | None:
    """It may be a link out of the project, in which case nothing is known about it."""
    return next((file for file in map(folder.join, CONFIG_NAMES) if file.is_file or file.is_outside), None)


def shadowed_config(folder: File) -> ShadowedConfig | None:
    preferred, fallback = map(folder.join, CONFIG_NAMES)
    # One that has none of our keys is another product's, and so is not being missed.
    is_shadowed = preferred.is_file and fallback.is_file and not fallback.top_keys.isdisjoint(CONFIG_KEYS)
    return fallback.derive(ShadowedConfig) if is_shadowed and preferred.real is not fallback.real else None


def user_config_file(agent: File) -> File | None:
    """The file that --user-config names. Without that option, the home folder is never read."""
    wanted = agent.options("holodeck").get("user-config")
    if not isinstance(wanted, str):
        return None
    path = os.path.expanduser(wanted)
    candidates = [os.path.join(path, name) for name in CONFIG_NAMES] if os.path.isdir(path) else [path]
    if found := next(filter(os.path.isfile, candidates), None):
        return agent.project.trusted_file(found)
    if wanted != USER_FOLDER:
        raise UsageError(f"--user-config: there is no config at {wanted}")
    agent.project.notice(f"--user-config: {USER_FOLDER} holds no config.yml or config.yaml")
    return None
