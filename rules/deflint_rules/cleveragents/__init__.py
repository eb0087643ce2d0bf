"""CleverAgents: validations and tools, one to a YAML file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deflint.api import Definition, Dialect, File, JsonSchema, Rule
from deflint_rules.cleveragents.recognition import is_definition


class CleverAgents(Dialect):
    name = "cleveragents"
    title = "CleverAgents"
    suffixes = (".yaml", ".yml")
    kinds = ("validation", "tool")

    def recognise(self, file: File) -> bool:
        return is_definition(file)

    def load(self, file: File) -> Iterable[Definition]:
        from deflint_rules.cleveragents.definitions import load

        return [file.real.derive(load)]

    def rules(self) -> Sequence[Rule]:
        from deflint_rules.cleveragents.rules import RULES

        return RULES

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.cleveragents.shapes import TOOL, VALIDATION

        return {"cleveragents": VALIDATION.definition, "cleveragents-tool": TOOL.definition}


DIALECT = CleverAgents()
