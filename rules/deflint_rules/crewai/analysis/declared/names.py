"""The names by which a declared crew's tasks refer to its agents and to each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import Node, Problem, quote, quote_all, suggest
from deflint_rules.common.guesses import corrected, did_you_mean
from deflint_rules.crewai.analysis.declared.teams import Team
from deflint_rules.crewai.data import AGENTS
from deflint_rules.crewai.recognition.declarations import json_file

_MAX_LISTED = 8


def unknown_names(team: Team) -> Iterator[Problem]:
    if (agents := team.names) is not None:
        known = set(agents)
        uses = [step.node["agent"] for step in team.steps] + [team.manager] * team.entry.is_inline
        unknown = (node for node in uses if node.text and node.text not in known)
        yield from filter(None, (_unknown_agent(team, node, agents) for node in unknown))
    names = [step.node["name"] for step in team.steps]
    if all(name.text is not None or not name.is_set for name in names):
        tasks = [name.text for name in names if name.text]
        for link in (link for link in team.unmet_links if link.target not in tasks):
            message = f"no task is named {quote(link.target)}"
            problem = Problem(link.at, message, 'give an earlier task that "name"')
            yield _with_guess(problem, link.target, [task for task in tasks if task != link.source])


def _unknown_agent(team: Team, node: Node, agents: Sequence[str]) -> Problem | None:
    name = node.text or ""
    problem = Problem(node, f'{node.shown} is not one of the crew\'s "agents"', "add it there")
    if not team.entry.is_inline:
        is_sound = all(listed in team.files for listed in agents)
        if json_file(team.root.join(AGENTS), name):
            return problem if is_sound else None  # Else the slip is most likely in the list.
        if not is_sound and suggest(name, [listed for listed in agents if listed not in team.files]):
            return None
    roles = {(agent.node["role"].text or "").strip(): key for key, agent in team.agents.items()}
    if key := roles.get(name.strip()):
        problem = corrected(problem, key)
        return problem._replace(help=f"that is a role; write the agent's name, {quote(key)}")
    return _with_guess(problem, name, agents)


def _with_guess(problem: Problem, name: str, known: Sequence[str]) -> Problem:
    if guess := suggest(name, known):
        return did_you_mean(problem, guess)
    return problem._replace(help=f"use {quote_all(known)}") if 0 < len(known) <= _MAX_LISTED else problem
