"""From a recognised file to its definition."""

from deflint.api import File
from deflint_rules.dify.definitions import App, WrappedApp
from deflint_rules.dify.recognition import SYNTAX, is_wrapped


def load(file: File) -> list[App | WrappedApp]:
    root = file.read(SYNTAX).root
    return [WrappedApp(root) if is_wrapped(root) else App(root)]
