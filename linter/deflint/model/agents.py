"""An agent as a dialect describes it to the inventory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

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
