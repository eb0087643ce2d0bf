"""Dify: an app's DSL file, as it is imported, built and run."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import BuiltIn

_WORTH_A_LOOK = frozenset(("app", "workflow", "model_config", "agent_packages", "data"))


class Dify(BuiltIn):
    name = "dify"
    title = "Dify"
    suffixes = (".yaml", ".yml")
    kinds = ("app",)

    def recognise(self, file: File) -> bool:
        if _WORTH_A_LOOK.isdisjoint(file.top_keys):
            return False
        from deflint_rules.dify.recognition import is_app

        return is_app(file)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.dify.shapes.app import editor_schema

        return {"dify": editor_schema()}


DIALECT = Dify()
