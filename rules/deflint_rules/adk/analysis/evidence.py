"""What a file's own content says about whether it is ADK's."""

from __future__ import annotations

import re
from itertools import islice

from deflint.api import File, near_miss
from deflint_rules.adk.data import vocabulary as adk

_COMMON_ELSEWHERE = ("Agent", "BaseAgent", "Workflow", "Node", "BaseNode")
_TOLERATED = (*adk.ALL_KEYS, *adk.PYTHON_ONLY_KEYS)
_MAX_KEYS = 1000
"""Among more, a near miss is chance."""


def is_draft(file: File) -> bool:
    """The visual builder keeps working copies under tmp/."""
    return any(folder.name == "tmp" and folder.parent.name for folder in file.ancestors()[:-1])


def is_foreign(file: File) -> bool:
    root = file.read(adk.SYNTAX).root
    return "apiVersion" in file.top_keys or (root["instructions"].is_mapping and root["model"].is_mapping)


def is_nearly_called_root(file: File) -> bool:
    is_near = near_miss(file.name.removesuffix(file.suffix), ["root_agent"]) or file.name == "root_agent.yml"
    return bool(is_near) and not file.parent.join(adk.ROOT_NAME).is_file


def has_known_key(file: File) -> bool:
    """Whether it could be an agent, however broken."""
    keys, root = file.top_keys, file.read(adk.SYNTAX).root
    if not keys or not keys.isdisjoint(adk.ALL_KEYS):
        return True
    if len(keys) <= _MAX_KEYS and any(near_miss(key, adk.ALL_KEYS) for key in keys):
        return True
    return any("name" in entry and "instruction" in entry for entry in root.entries())


def has_mark(file: File) -> bool:
    """Whether it holds something that only ADK's files do."""
    text, keys = file.text, file.top_keys
    if "AgentConfig.json" in text and re.search(
        r"(?m)^\s*#.*\badk\b.*AgentConfig\.json|^\s*#.*\$schema=\S*\bAgentConfig\.json", text
    ):
        return True
    if "apiVersion" in keys or _strangers(file) > 1:
        return False
    if "config_path" in text and any(key == "sub_agents" or near_miss(key, ["sub_agents"]) for key in keys):
        return re.search(r"[-{][ \t]*[\"']?config_path[\"']?[ \t]*:", text) is not None or "agent_class" in keys
    written = re.search(r"agent_class[\"']?[ \t]*:[ \t]*[\"']?([\w.]+)", text) if "agent_class" in keys else None
    if not written or written[1] not in adk.CLASS_SPELLINGS:
        return False
    return written[1] not in _COMMON_ELSEWHERE or "instruction" in keys or ("edges" in keys and "START" in text)


def has_agent_keys(file: File) -> bool:
    """Whether it could be an agent. Other products use these keys too, so this alone proves nothing."""
    keys = file.top_keys
    return "name" in keys and ("instruction" in keys or "agent_class" in keys) and not _strangers(file)


def has_only_known_keys(file: File) -> bool:
    return len(file.top_keys) > 1 and not _strangers(file) and not is_foreign(file)


def _strangers(file: File) -> int:
    """How many of its keys are unknown: none, one, or two for any more."""
    root = file.read(adk.SYNTAX).root
    keys = root.value if isinstance(root.value, dict) else file.top_keys
    return sum(islice((1 for key in keys if key not in _TOLERATED and not near_miss(key, _TOLERATED)), 2))
