"""deflint's entries in a hook runner's configuration."""

from __future__ import annotations

import re

from deflint.model.files import File
from deflint.model.nodes import Node
from deflint.model.tree import lone_file
from deflint.syntax.toml import TOML
from deflint.syntax.yaml import Yaml

HOOK_ID = "deflint"
# In the order in which prek looks for them. pre-commit reads only the second.
HOOK_FILES = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")


def our_hooks(file: File) -> list[Node]:
    document = file.read(TOML if file.suffix == ".toml" else Yaml("1.1"))
    return [
        hook
        for entry in document.root["repos"].items()
        for hook in entry["hooks"].items()
        if re.match(rf"{HOOK_ID}(-|$)", hook["id"].text or "")
        or re.search(r"\bdeflint check\b", hook["entry"].text or "")
    ]


def gets_no_names() -> bool:
    """Whether the configuration in the working directory keeps the names of the staged files from the hook."""
    hooks = (hook for file in map(lone_file, HOOK_FILES) if "pass_filenames" in file.text for hook in our_hooks(file))
    return any(hook["pass_filenames"].value is False and hook["id"].text != f"{HOOK_ID}-project" for hook in hooks)
