"""Caxton: configuration agents, one to a TOML file."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import BuiltIn


class Caxton(BuiltIn):
    name = "caxton"
    title = "Caxton"
    suffixes = (".toml",)

    def recognise(self, file: File) -> bool:
        if "capabilities" not in file.text and "system_prompt" not in file.text:
            return False
        from deflint_rules.caxton.recognition import is_agent

        return is_agent(file)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.caxton.shapes import AGENT

        return {"caxton": AGENT}


DIALECT = Caxton()
