"""From a recognised file to its definitions."""

from deflint.api import File
from deflint_rules.caxton.definitions import Agent


def load(file: File) -> list[Agent]:
    return [file.real.derive(Agent)]
