"""Tools and validations. To CleverAgents the command decides which a file is, so here its content and folder do."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from deflint.api import Code, Definition, Endpoint, Node, Part, Problem, Prompt, Safeguard, Validation, near_miss
from deflint_rules.cleveragents import shapes
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.python.snippets import Snippet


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

    def parts(self) -> Iterator[Part]:
        yield from (Prompt(self.node["description"]), Code(self.node["code"]), Code(self.node["transform"]))
        if (unsafe := self.node["capability"]["unsafe"]).value is True:
            yield Safeguard(unsafe, effect="the tool may do what a safe one may not")
        if "://" in (self.node["mcp_server"].text or ""):
            yield Endpoint(self.node["mcp_server"], serves="server")


class Tool(Entry):
    kind = "tool"

    def validate(self) -> Validation:
        validation = shapes.TOOL.check(self.node)
        if (wrapper := self.wrapper) and wrapper.key != "tool":
            message = f'the tool has no "name", because its keys are under {wrapper.label}'
            problem = Problem(wrapper.key_place, message, tag="missing-key")
            validation.problems.append(
                did_you_mean(problem, near_miss(wrapper.key, ["tool"]) or "tool", is_built_in=True)
            )
        return validation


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
