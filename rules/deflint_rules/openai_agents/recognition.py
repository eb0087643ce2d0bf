"""Whether an import of `agents`, the commonest name for a project's own package, means the SDK."""

from __future__ import annotations

from collections.abc import Sequence

from deflint.api import File, Project
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.common.requirements import requires
from deflint_rules.openai_agents.data import TABLE

_ORDINARY = ("agents", "agents.Agent", "agents.agent", "agents.agent.Agent")
"""What an own package has too."""


def means_the_sdk(file: File, names: Sequence[str]) -> bool:
    """`names` are those that the file imports and the project is not seen to define."""
    release = TABLE.release(file)
    known = [name for name in names if TABLE.has(name, release).is_known]
    if release.is_in_tree or any(
        name not in _ORDINARY and name.count(".") == 1 and not TABLE.has_module(name, release).is_known
        for name in known
    ):
        return True
    if requires(file, "openai-agents"):
        return bool(known) or not LIKELY.module("agents", file)
    # An own package may be reached through `sys.path`, or be installed from elsewhere in the project.
    return bool(known) and not file.project.derive(_has_own_package)


def _has_own_package(project: Project) -> bool:
    paths = (each.project_path for each in project.files_with_suffix(".py", holding=["class Agent"]))
    return any("/agents/" in f"/{path}" or path.endswith("agents.py") for path in paths)
