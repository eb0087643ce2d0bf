"""From a recognised file to its definition."""

from deflint.api import File
from deflint_rules.dify.definitions import App
from deflint_rules.dify.recognition import SYNTAX


def load(file: File) -> list[App]:
    return [App(file.read(SYNTAX).root)]
