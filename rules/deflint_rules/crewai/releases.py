"""Whether a project is held to an older CrewAI, which drops the keys that came later instead of checking them."""

from __future__ import annotations

import re

from deflint.api import File
from deflint_rules.crewai.recognition import AGENTS, TASKS

_REFERENCE = (1, 15)
RECENT_KEYS = {
    AGENTS: (
        *("a2a", "apps", "artifacts", "checkpoint", "conversational", "executor_class", "mcps", "memory", "planning"),
        *("planning_config", "skills", "tool_failure_policy", "use_better_compaction"),
    ),
    TASKS: ("artifact", "guardrails", "input_files", "tool_failure_policy"),
}
"""The keys that CrewAI 0.203 does not have."""

_MANIFESTS = ("uv.lock", "poetry.lock", "pyproject.toml", "requirements.txt")
_LOCKED = r'(?m)^name = "crewai"\r?\nversion = "()(\d{1,9})\.(\d{1,9})'
_CAPPED = r"(?im)(?:^|[\"'])crewai(?:\[[^\]\n]*+\])? *+(?:[>!]=?[\d. ]++, *+)?(==|<=|<) *+(\d{1,9})(?:\.(\d{1,9}))?"


def is_held_back(file: File) -> bool:
    """Whether the nearest lock file or requirement rules out the release that the keys are known from."""
    verdicts = (folder.derive(_verdict) for folder in file.ancestors())
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _verdict(folder: File) -> bool | None:
    for name in _MANIFESTS:
        text = folder.join(name).text
        if match := re.search(_LOCKED if name.endswith(".lock") else _CAPPED, text):
            version = int(match[2]), int(match[3] or 0)
            return version <= _REFERENCE if match[1] == "<" else version < _REFERENCE
        if "crewai" in text:
            return False
    return None
