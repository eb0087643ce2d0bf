"""ADK's rules."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, Rule, rules_below
from deflint_rules.adk.definitions import Agent


def _unless_unread(rule: Rule) -> Rule:
    """The rule, with its errors lowered to warnings in a file that ADK may never read."""

    def check(agent: Agent) -> Iterator[Problem]:
        for problem in rule.check(agent):
            if (problem.level or rule.level) == ERROR and (doubt := agent.doubt):
                help = f"{problem.help} (not an error, because {doubt})".lstrip()
                fix = problem.fix._replace(safe=False) if problem.fix else None
                problem = problem._replace(level=WARNING, help=help, fix=fix)
            yield problem

    return rule._replace(check=check)


RULES = [_unless_unread(rule) for rule in rules_below(__name__)]
