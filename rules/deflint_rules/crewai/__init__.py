"""CrewAI: the agents and tasks files of a crew, and the `@CrewBase` class that loads them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import BuiltIn
from deflint_rules.crewai import recognition


class CrewAI(BuiltIn):
    name = "crewai"
    title = "CrewAI"
    suffixes = (".yaml", ".yml", ".py")
    kinds = ("agents", "tasks", "crew")

    def recognise(self, file: File) -> bool:
        return recognition.holds_crew(file) if file.suffix == ".py" else recognition.kind_of(file) is not None

    def dependents(self, file: File) -> Iterable[File]:
        if not recognition.may_affect_a_crew(file):
            return ()
        from deflint_rules.crewai.loading import dependents

        return dependents(file)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.crewai.shapes import for_editors

        return {"crewai": for_editors("agents"), "crewai-tasks": for_editors("tasks")}


DIALECT = CrewAI()
