"""From a recognised file to its definitions."""

from deflint.api import File
from deflint_rules.cleveragents.definitions import Entry, Tool, ValidationTool
from deflint_rules.cleveragents.recognition import SYNTAX, body_of, kind_of_folder, wrapper_of

_VALIDATION_MARKS = ("mode", "wraps", "transform", "validation")


def load(file: File) -> list[Entry]:
    return [file.real.derive(_entry)]


def _entry(file: File) -> Entry:
    root = file.read(SYNTAX).root
    body, folder = body_of(root), kind_of_folder(file)
    is_marked = any(key in body or key in root for key in _VALIDATION_MARKS)
    if wrapper_of(body) == "tool":
        is_tool = "wraps" not in body and not (is_marked and folder == "validations")
    else:
        is_tool = folder == "tools" and not is_marked
    return Tool(body) if is_tool else ValidationTool(body)
