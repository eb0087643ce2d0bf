"""A folded Mermaid picture, in Markdown, of each agent that a change wires anew."""

from __future__ import annotations

import html
from collections.abc import Sequence

from deflint.base.values import counted, join_words
from deflint.engine.agents import Agent, AgentChange
from deflint.report.common import printable
from deflint.report.mermaid import is_drawable, mermaid

_ROOM_FOR_THE_CUT = 100


def pictures(changes: Sequence[AgentChange], everyone: Sequence[Agent], most_bytes: int | None = None) -> str:
    """Agents that share a crew share a picture, with the others of that crew among `everyone`."""
    groups: dict[object, list[Agent]] = {}
    for agent in (change.agent for change in changes if change.is_rewired):
        groups.setdefault(_picture_key(agent), []).append(agent)
    members: dict[object, list[Agent]] = {}
    for agent in everyone:
        members.setdefault(_picture_key(agent), []).append(agent)
    room, blocks = float("inf") if most_bytes is None else most_bytes - _ROOM_FOR_THE_CUT, []
    for key, agents in groups.items():
        chart = mermaid(members.get(key, agents))
        title = html.escape(printable(join_words([agent.name for agent in agents], "and")))
        block = (
            f"\n<details><summary>Wiring of <code>{title}</code></summary>\n\n```mermaid\n{chart}```\n\n</details>\n"
        )
        if is_drawable(chart) and (size := len(block.encode())) <= room:
            room -= size
            blocks.append(block)
    if left_out := len(groups) - len(blocks):
        blocks.append(f"\n{counted(left_out, 'picture')} did not fit here.\n")
    return "".join(blocks)


def _picture_key(agent: Agent) -> object:
    return agent.flows[0].location if agent.flows else (agent.location, agent.name)
