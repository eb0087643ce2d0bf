"""ADK's rules, and what softens all of them."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, Definition, Problem, Rule, near_miss
from deflint_rules.adk.analysis.releases import unless_newer
from deflint_rules.common.doubt import unless_in_doubt

_FOR_ANY_LOADER = ("adk/syntax", "adk/limit", "adk/duplicate-key")
_LIMITS = (
    *("agent-name", "blocked-module", "key-combination", "misplaced-setting", "node-schema", "not-an-agent"),
    *("path-outside-folder", "search-tool", "second-parent", "tool-args", "workflow-graph", "wrong-attribute"),
    "wrong-root",
)
"""The rules whose errors a later release could make legal, beside those on keys, values and names."""


def softened(rule: Rule) -> Rule:
    is_limit = rule.id.removeprefix("adk/") in _LIMITS

    def check(definition: Definition) -> Iterator[Problem]:
        for problem in rule.check(definition):
            if (
                rule.id not in _FOR_ANY_LOADER
                and getattr(definition, "has_own_loader", False)
                and not _is_slip(problem)
            ):
                continue  # The project's own code decides what a key or a path means.
            is_error = (problem.level or rule.level) == ERROR
            yield unless_newer(problem, definition.file) if is_limit and is_error else problem

    return unless_in_doubt(rule._replace(check=check))


def _is_slip(problem: Problem) -> bool:
    return problem.tag == "unknown-key" and bool(near_miss(problem.at.path[-1], [problem.meant]))
