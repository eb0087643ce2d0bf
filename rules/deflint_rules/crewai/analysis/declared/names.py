"""The names by which a declared crew's tasks refer to its agents and to each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import Node, Problem, quote, quote_all, suggest
from deflint_rules.common.guesses import corrected, did_you_mean
from deflint_rules.crewai.analysis.declared.crews import DeclaredCrew
from deflint_rules.crewai.data import AGENTS
from deflint_rules.crewai.recognition.declarations import json_file

_MAX_LISTED = 8


def unknown_names(crew: DeclaredCrew) -> Iterator[Problem]:
    if (agents := crew.names) is not None:
        known = set(agents)
        uses = [
            *(task["agent"] for task in crew.steps),
            *([crew.node["manager_agent"]] if crew.entry.is_inline else ()),
        ]
        unknown = (node for node in uses if node.text and node.text not in known)
        yield from filter(None, (_unknown_agent(crew, node, agents) for node in unknown))
    names = [step.node["name"] for step in crew.steps]
    if all(name.text is not None or not name.is_set for name in names):
        tasks = [name.text for name in names if name.text]
        for task, item in crew.unknown_contexts:
            problem = Problem(item, f"no task is named {quote(item.text)}", 'give an earlier task that "name"')
            yield _with_guess(problem, item.text or "", [name for name in tasks if name != task.name])


def _unknown_agent(crew: DeclaredCrew, node: Node, agents: Sequence[str]) -> Problem | None:
    name = node.text or ""
    problem = Problem(node, f'{node.shown} is not one of the crew\'s "agents"', "add it there")
    if not crew.entry.is_inline:
        is_sound = all(listed in crew.files for listed in agents)
        if json_file(crew.root.join(AGENTS), name):
            return problem if is_sound else None  # Else the slip is most likely in the list.
        if not is_sound and suggest(name, [listed for listed in agents if listed not in crew.files]):
            return None
    roles = {(agent.node["role"].text or "").strip(): key for key, agent in crew.by_name.items()}
    if key := roles.get(name.strip()):
        problem = corrected(problem, key)
        return problem._replace(help=f"that is a role; write the agent's name, {quote(key)}")
    return _with_guess(problem, name, agents)


def _with_guess(problem: Problem, name: str, known: Sequence[str]) -> Problem:
    if guess := suggest(name, known):
        return did_you_mean(problem, guess)
    return problem._replace(help=f"use {quote_all(known)}") if 0 < len(known) <= _MAX_LISTED else problem
