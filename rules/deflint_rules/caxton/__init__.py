"""Caxton: configuration agents, one to a TOML file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deflint.api import Definition, Dialect, File, JsonSchema, Rule


class Caxton(Dialect):
    name = "caxton"
    title = "Caxton"
    suffixes = (".toml",)

    def recognise(self, file: File) -> bool:
        if "capabilities" not in file.text and "system_prompt" not in file.text:
            return False
        from deflint_rules.caxton.recognition import is_agent

        return is_agent(file)

    def load(self, file: File) -> Iterable[Definition]:
        from deflint_rules.caxton.agents import Agent

        return [file.real.derive(Agent)]

    def rules(self) -> Sequence[Rule]:
        from deflint_rules.caxton.rules import RULES

        return RULES

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.caxton.shapes import AGENT

        return {"caxton": AGENT}


DIALECT = Caxton()
