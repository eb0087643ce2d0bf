"""HoloDeck: agents, the configs beside them, and the schema and test-case files that they name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from deflint.api import File, Flag, JsonSchema, Rule
from deflint_rules.common.dialect import BuiltIn
from deflint_rules.holodeck import recognition
from deflint_rules.holodeck.data.editions import AUTO, CONTRACT, RUNTIME, USER_FOLDER


class HoloDeck(BuiltIn):
    name = "holodeck"
    title = "HoloDeck"
    suffixes = (".yaml", ".yml")
    kinds = ("agent", "config", "response-format", "test-cases")
    options = MappingProxyType(
        {
            "target": {"enum": [AUTO, CONTRACT, RUNTIME], "description": "The edition to check against."},
            "allow-keywords": {
                "type": "array",
                "items": {"type": "string"},
                "description": "JSON Schema keywords to accept in response_format, beyond the edition's list.",
            },
        }
    )
    flags = (Flag("user-config", "[FILE]", "Also read HoloDeck's user config. Default: in ~/.holodeck.", USER_FOLDER),)
    commands = MappingProxyType({"resolve": "deflint_rules.holodeck.commands.resolve:resolve"})

    def may_recognise(self, file: File) -> bool:
        return recognition.is_worth_parsing(file)

    def recognise(self, file: File) -> bool:
        return recognition.kind_of(file) is not None

    def dependents(self, file: File) -> Iterable[File]:
        return recognition.agents_that_may_load(file)

    def rules(self) -> Sequence[Rule]:
        from deflint_rules.holodeck.rules import RULES

        return RULES

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.holodeck.shapes import contract, runtime

        return {
            "holodeck": runtime.EDITOR_AGENT,
            "holodeck-config": runtime.CONFIG.definition,
            "holodeck-contract": contract.AGENT.definition,
            "holodeck-contract-config": contract.CONFIG.definition,
        }


DIALECT = HoloDeck()
