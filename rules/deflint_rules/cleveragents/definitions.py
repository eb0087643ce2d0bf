"""Tools and validations. To CleverAgents the command decides which a file is, so here its content and folder do."""

from __future__ import annotations

from functools import cached_property

from deflint.api import Definition, File, Node, Validation
from deflint_rules.cleveragents import shapes
from deflint_rules.cleveragents.recognition import SYNTAX, body_of, kind_of_folder
from deflint_rules.cleveragents.snippets import Snippet

_VALIDATION_MARKS = ("mode", "wraps", "transform", "validation")


class Entry(Definition):
    """Anything in the tool registry. Its node is the mapping with its keys, which may lie inside a wrapper."""

    dialect = "cleveragents"

    @property
    def wrapper(self) -> Node | None:
        return self.node if self.node.path else None

    @cached_property
    def code(self) -> Snippet:
        return Snippet(self.node["code"])

    @property
    def wrapped_name(self) -> str | None:
        return None


class Tool(Entry):
    kind = "tool"

    def validate(self) -> Validation:
        return shapes.TOOL.check(self.node)


class ValidationTool(Entry):
    """A tool that reports pass or fail, and never writes."""

    kind = "validation"

    def validate(self) -> Validation:
        return shapes.VALIDATION.check(self.node)

    @cached_property
    def transform(self) -> Snippet:
        return Snippet(self.node["transform"])

    @property
    def wrapped_name(self) -> str | None:
        return self.node["wraps"].text


def load(file: File) -> Entry:
    root = file.read(SYNTAX).root
    body, folder = body_of(root), kind_of_folder(file)
    is_marked = any(key in body or key in root for key in _VALIDATION_MARKS)
    if body.key == "tool":
        is_tool = "wraps" not in body and not (is_marked and folder == "validations")
    else:
        is_tool = folder == "tools" and not is_marked
    return Tool(body) if is_tool else ValidationTool(body)
