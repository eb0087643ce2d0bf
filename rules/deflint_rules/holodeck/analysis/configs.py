"""Find the configs that apply to a folder's agents."""

from __future__ import annotations

import os

from deflint.api import File, UsageError
from deflint_rules.holodeck.data.editions import CONFIG_NAMES, USER_FOLDER


def project_config_file(folder: File) -> File | None:
    """A project's config. It may be a link out of the project, and then nothing is known about it."""
    return next((file for file in map(folder.join, CONFIG_NAMES) if file.is_file or file.is_outside), None)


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
