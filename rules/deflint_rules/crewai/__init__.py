"""CrewAI: YAML crews with their `@CrewBase` class, JSON crews, single agents and declarative flows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import BuiltIn
from deflint_rules.common.targets import target_option
from deflint_rules.crewai import recognition
from deflint_rules.crewai.recognition.declarations import declarations_around, declared_kind


class CrewAI(BuiltIn):
    name = "crewai"
    title = "CrewAI"
    suffixes = (".yaml", ".yml", ".py", ".jsonc", ".json", ".toml")
    kinds = ("agents", "tasks", "crew", "agent", "flow", "project")
    options = target_option(name, "crewai")

    def recognise(self, file: File) -> bool:
        if file.suffix == ".py":
            return recognition.holds_crew(file)
        return bool(declared_kind(file) or (file.suffix in (".yaml", ".yml") and recognition.kind_of(file)))

    def dependents(self, file: File) -> Iterable[File]:
        declarations = declarations_around(file)
        if not recognition.may_affect_a_crew(file):
            return declarations
        from deflint_rules.crewai.loading import dependents

        return [*declarations, *dependents(file)]

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.crewai.shapes import for_editors
        from deflint_rules.crewai.shapes.editors import DECLARATIONS

        return {"crewai": for_editors("agents"), "crewai-tasks": for_editors("tasks"), **DECLARATIONS}


DIALECT = CrewAI()
