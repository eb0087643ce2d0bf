"""From a recognised file to its definitions."""

from deflint.api import File
from deflint_rules.langgraph.definitions import Config


def load(file: File) -> list[Config]:
    return [file.derive(Config)]
