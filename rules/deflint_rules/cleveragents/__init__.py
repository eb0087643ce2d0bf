"""CleverAgents: validations and tools, one to a YAML file."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.api import File, JsonSchema
from deflint_rules.cleveragents.recognition import is_definition, is_worth_parsing
from deflint_rules.common.dialect import BuiltIn


class CleverAgents(BuiltIn):
    name = "cleveragents"
    title = "CleverAgents"
    suffixes = (".yaml", ".yml")
    kinds = ("validation", "tool")

    def may_recognise(self, file: File) -> bool:
        return is_worth_parsing(file)

    def recognise(self, file: File) -> bool:
        return is_definition(file)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.cleveragents.shapes import TOOL, VALIDATION

        return {"cleveragents": VALIDATION.definition, "cleveragents-tool": TOOL.definition}


DIALECT = CleverAgents()
