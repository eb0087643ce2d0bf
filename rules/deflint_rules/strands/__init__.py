"""Strands Agents: the parts of its agents, for the common rules, the policy and the inventory."""

from deflint_rules.common.dialect import OnlyPython


class Strands(OnlyPython):
    name = "strands"
    title = "Strands Agents"
    modules = ("strands",)
    packages = ("strands-agents",)


DIALECT = Strands()
