"""Better help for a schema's problems, where it takes HoloDeck's variables or layers to see the real mistake."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from deflint.api import WARNING, Node, Problem, near_miss, quote, rename_key, replace_value
from deflint_rules.holodeck.editions import PROVIDERS, RUNTIME

if TYPE_CHECKING:
    from deflint_rules.holodeck.agents import RuntimeAgent

_MODELS_THAT_INHERIT = (("model",), ("evaluations", "model"))


def for_any_file(problem: Problem) -> Problem:
    at = problem.at
    if isinstance(at, Node) and re.match(r"\$(\{\w+[:-]|[A-Z_]+$)", at.text or ""):
        return problem._replace(help="only ${NAME} is substituted, and it takes no default", fix=None)
    if problem.tag == "unknown-key" and at.path[-1:] == ("base_url",) and problem.help.startswith('write "endpoint"'):
        return problem._replace(fix=rename_key(at.document.root.get(*at.path), "endpoint", safe=False))
    return problem


def for_agent(agent: RuntimeAgent, problem: Problem) -> Problem:
    path = problem.at.path
    if problem.at.document is not agent.node.document:
        return problem
    if problem.tag == "unknown-key":
        return _misspelt_override(agent, problem)
    if problem.tag == "provider":
        return _label_as_provider(agent, problem)
    if problem.tag == "invalid-value" and path[-1:] == ("database",):
        # Once there are named stores, a blank name is just one that is not found.
        level = WARNING if agent.inherited.sections["vectorstores"].is_set else None
        return problem._replace(level=level, because=agent.config_files)
    if problem.tag == "missing-key" and path in _MODELS_THAT_INHERIT:
        if problem.help in ('add "name"', 'add "endpoint"'):
            problem = problem._replace(help=f"{problem.help}, here or in a provider of the config beside this file")
        return problem._replace(because=agent.config_files)
    if path == ("tools",) or (problem.tag == "missing-key" and path[:1] == ("deployment",)):
        return problem._replace(because=agent.config_files)
    return problem


def _misspelt_override(agent: RuntimeAgent, problem: Problem) -> Problem:
    """The schema sees the intended key as already set when a config supplies it."""
    entry = agent.node.get(*problem.at.path)
    merged, own = agent.merged.get(*entry.path[:-1]).value, entry.parent.value
    if not (isinstance(merged, dict) and isinstance(own, dict) and len(merged) > len(own)):
        return problem
    if guess := near_miss(entry.key, [key for key in merged if key not in own]):
        fix = rename_key(entry, guess.word, safe=guess.certain)
        return problem._replace(help=f"did you mean {quote(guess.word)}?", fix=fix)
    return problem


def _label_as_provider(agent: RuntimeAgent, problem: Problem) -> Problem:
    at = problem.at
    if not isinstance(at, Node) or at.path[:-1] not in _MODELS_THAT_INHERIT:
        return problem
    meant = agent.inherited.sections["providers"].get(at.text, "provider").text
    if meant not in PROVIDERS[RUNTIME]:
        return problem
    help = f"{at.shown} is only the label of an entry in the config; write {quote(meant)}"
    return problem._replace(help=help, fix=replace_value(at, meant, safe=False))
