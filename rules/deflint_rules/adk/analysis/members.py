"""One agent, the same to every rule whether it is written in YAML or in Python."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from deflint.api import File, Model, Node, Part, Prompt
from deflint_rules.adk.analysis.outline import Role
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import INSTRUCTIONS
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import prompt_parts

_REFUSED_PREFIXES = {"google": "", "models": "", "claude": "anthropic", "aws": "bedrock", "azure_openai": "azure"}


Find = Callable[[File | Call | PythonNode], "Member | None"]
"""Gives the agent of a YAML file, a call or a value."""


class Child(NamedTuple):
    """An agent that another one runs."""

    node: Node
    """Where it is listed."""
    role: Role
    member: Member | None
    """None if it cannot be seen."""
    is_certain: bool = True
    """False if it is only one of several possibilities."""
    identity: Hashable = None
    """For an object, which is the same wherever it is listed. A YAML file is loaded afresh each time."""


class ListedTool(NamedTuple):
    name: Node
    """What it is called, where it is listed."""
    built_in: str | None
    args: Node
    is_function: bool = False
    """Whether it is one of the project's functions."""
    is_certain: bool = True


class Member:
    node: Node
    """Its keys or arguments."""
    kind: str | None
    """The built-in class that it is or extends. None if that is not known."""
    is_built_in: bool
    call: Call | None = None
    """The call that makes it, if it is Python."""
    file: File

    @property
    def site(self) -> Member:
        """The agent as it is written, of which a factory makes several."""
        return self

    @cached_property
    def children(self) -> list[Child]:
        raise NotImplementedError

    @cached_property
    def tools(self) -> list[ListedTool]:
        raise NotImplementedError

    @cached_property
    def own_model(self) -> list[Part]:
        """The models that it names, with their addresses. Empty if it inherits one."""
        raise NotImplementedError

    def callbacks(self) -> Iterator[tuple[str, Node, PythonNode]]:
        """Each with its key in Python, and the place where it is given."""
        raise NotImplementedError

    @property
    def class_node(self) -> Node:
        """Where its class is named."""
        return self.node

    @property
    def config(self) -> Node:
        return self.node["generate_content_config"]

    @property
    def sub_agents(self) -> list[Child]:
        return [child for child in self.children if child.role == "sub-agent"]

    @cached_property
    def instructions(self) -> Sequence[Prompt]:
        """The texts whose placeholders are filled."""
        keys = () if self.kind != "LlmAgent" else INSTRUCTIONS if self.call else INSTRUCTIONS[:1]
        values = (self.node[key] for key in keys if key in self.node and not self.node[key].is_list)
        return [part for value in values for part in prompt_parts(value) if part.text]

    def named_model(self, name: Node) -> Model:
        """A model that is given as text, which ADK looks up itself."""
        own_rule = ["common/model-id"] if adk.gemini_meant(name.text or "") not in (None, name.text) else []
        return Model(
            name,
            prefixes="lower case",
            refused_prefixes=_REFUSED_PREFIXES,
            exempt_from=own_rule,
            settings=[self.config],
        )
