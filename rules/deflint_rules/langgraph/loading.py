"""From a recognised file to its definitions."""

from deflint.api import Definition, File
from deflint_rules.langgraph.definitions.config import Config
from deflint_rules.langgraph.definitions.python import python_definitions


def load(file: File) -> list[Definition]:
    return file.derive(python_definitions) if file.suffix == ".py" else [file.derive(Config)]
