"""An agent as a dialect describes it to the inventory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from deflint.model.nodes import Node
from deflint.model.problems import Place


class Fact(NamedTuple):
    """A text to list, and the value that it is taken from, so that it can be masked."""

    text: str
    node: Node


class AgentFacts(NamedTuple):
    """One agent, after inheritance. `deflint agents` lists these."""

    name: Fact
    at: Node | Place
    model: Fact | None = None
    """As `provider/name`. None if it has none, or if that is known only at run time."""
    other_models: Sequence[Fact] = ()
    """Those that it falls back on, embeds with or is graded by."""
    model_hosts: Sequence[Fact] = ()
    tools: Sequence[Fact] = ()
    mcp_servers: Sequence[Fact] = ()
    sub_agents: Sequence[Fact] = ()
    variables: Sequence[Fact] = ()
    """The names of the environment variables that it reads."""
    prompts: Sequence[Fact] = ()
    """They are compared, and never shown."""
    wirings: Sequence[Wiring] = ()
    """The graph that it is, or the crews that it works in."""
    model_source: Literal["written", "default", "run time", "several", "none"] | None = None
    """Where its model comes from. Unless given, `written` if it has one and otherwise `run time`."""
    default_model: Fact | None = None
    """What it gets unless its surroundings name another: its framework's default, or a variable's.

    For the framework's, `model_source` is `default`."""
    model_ends: Mapping[str, str] = MappingProxyType({})
    """The day on which each of its models ends, if one has been set, such as `2027-01-14`."""
    server_kinds: Mapping[str, str] = MappingProxyType({})
    """What each of its MCP servers is: `npm`, `pypi`, `image`, `program` or `remote`."""


class Wiring(NamedTuple):
    """Steps and the ways between them: a graph's nodes and edges, or a crew's tasks in order."""

    name: Fact
    steps: Mapping[str, AgentFacts]
    """By id. A step is described as an agent is, and its `sub_agents` are those who carry it out."""
    edges: Sequence[tuple[str, str, str]]
    """The ids of a source and a target, and the condition, which is empty if there is none."""
