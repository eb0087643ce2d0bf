"""Agno: the parts of its agents and teams, for the common rules, the policy and the inventory."""

from deflint_rules.common.dialect import OnlyPython


class Agno(OnlyPython):
    name = "agno"
    title = "Agno"
    modules = ("agno",)
    packages = ("agno",)


DIALECT = Agno()
