"""Better help for a schema's problems, where it takes HoloDeck's variables or layers to see the real mistake."""

from __future__ import annotations

import re

from deflint.api import WARNING, Node, Problem, quote, rename_key, replace_value
from deflint_rules.common.guesses import unknown_name
from deflint_rules.holodeck.analysis.layers import Inherited
from deflint_rules.holodeck.data.editions import PROVIDERS, RUNTIME

_MODELS_THAT_INHERIT = (("model",), ("evaluations", "model"))


def for_any_file(problem: Problem) -> Problem:
    at = problem.at
    if isinstance(at, Node) and re.match(r"\$(\{\w+[:-]|[A-Z_]+$)", at.text or ""):
        return problem._replace(help="only ${NAME} is substituted, and it takes no default", fix=None)
    if problem.tag == "unknown-key" and (problem.subject, problem.meant) == ("base_url", "endpoint"):
        return problem._replace(fix=rename_key(at.document.root.get(*at.path), "endpoint", safe=False))
    return problem


def for_agent(problem: Problem, own: Node, merged: Node, inherited: Inherited) -> Problem:
    path = problem.at.path
    if problem.at.document is not own.document:
        return problem
    if problem.tag == "unknown-key":
        return _misspelt_override(problem, own.get(*path), merged.get(*path[:-1]))
    if problem.tag == "provider":
        return _label_as_provider(problem, inherited)
    if problem.tag == "invalid-value" and path[-1:] == ("database",):
        # Once there are named stores, a blank name is just one that is not found.
        level = WARNING if inherited.sections["vectorstores"].is_set else None
        return problem._replace(level=level, because=inherited.files)
    if problem.tag == "missing-key" and path in _MODELS_THAT_INHERIT:
        if problem.subject in ("name", "endpoint") and not problem.meant:
            problem = problem._replace(help=f"{problem.help}, here or in a provider of the config beside this file")
        return problem._replace(because=inherited.files)
    if path == ("tools",) or (problem.tag == "missing-key" and path[:1] == ("deployment",)):
        return problem._replace(because=inherited.files)
    return problem


def _misspelt_override(problem: Problem, entry: Node, merged: Node) -> Problem:
    """The schema sees the intended key as already set when a config supplies it."""
    supplied = [other.key for other in merged.entries() if other.key not in entry.parent]
    return unknown_name(problem, supplied, name=entry.key, is_legal=True, is_built_in=True) if entry.exists else problem


def _label_as_provider(problem: Problem, inherited: Inherited) -> Problem:
    at = problem.at
    if not isinstance(at, Node) or at.path[:-1] not in _MODELS_THAT_INHERIT:
        return problem
    meant = inherited.sections["providers"].get(at.text, "provider").text
    if meant not in PROVIDERS[RUNTIME]:
        return problem
    help = f"{at.shown} is only the label of an entry in the config; write {quote(meant)}"
    return problem._replace(help=help, fix=replace_value(at, meant, safe=False))
