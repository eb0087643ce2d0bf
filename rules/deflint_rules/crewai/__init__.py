"""CrewAI: crews and flows in Python, YAML crews with their `@CrewBase` class, JSON crews and declarative flows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from deflint.api import Definition, File, JsonSchema, Reference
from deflint_rules.common.dialect import BuiltIn, WithPython
from deflint_rules.common.targets import target_option
from deflint_rules.crewai import recognition
from deflint_rules.crewai.recognition.declarations import declarations_around, declared_kind


class CrewAI(WithPython):
    name = "crewai"
    title = "CrewAI"
    suffixes = (".yaml", ".yml", ".py", ".jsonc", ".json", ".toml")
    kinds = ("agents", "tasks", "crew", "agent", "flow", "project", "module")
    modules = ("crewai", "crewai_tools")
    packages = ("crewai", "crewai-tools")
    options = target_option(name, "crewai")

    def may_recognise(self, file: File) -> bool:
        return super().may_recognise(file) or "CrewBase" in file.text

    def recognise(self, file: File) -> bool:
        if file.suffix == ".py":
            is_ours = super().recognise(file) or recognition.holds_crew_class(file)
            return is_ours and not recognition.is_python_template(file)
        return bool(declared_kind(file) or (file.suffix in (".yaml", ".yml") and recognition.kind_of(file)))

    def dependents(self, file: File) -> Iterable[File]:
        found = [*super().dependents(file), *declarations_around(file)]
        if not recognition.may_affect_a_crew(file):
            return found
        from deflint_rules.crewai.loading import dependents

        return [*found, *dependents(file)]

    def references(self, definition: Definition) -> Iterable[Reference]:
        return BuiltIn.references(self, definition)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.crewai.shapes import for_editors
        from deflint_rules.crewai.shapes.editors import DECLARATIONS

        return {"crewai": for_editors("agents"), "crewai-tasks": for_editors("tasks"), **DECLARATIONS}


DIALECT = CrewAI()
