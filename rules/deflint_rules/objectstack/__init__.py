"""ObjectStack: agents, skills and tools, in TypeScript, JSON or YAML."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from deflint.api import Definition, Dialect, File, JsonSchema, Rule
from deflint_rules.objectstack import recognition


class ObjectStack(Dialect):
    name = "objectstack"
    title = "ObjectStack"
    suffixes = (*recognition.TYPESCRIPT_SUFFIXES, ".json", ".yaml", ".yml")
    kinds = ("agent", "skill", "tool", "stack", "part")
    options = MappingProxyType(
        {
            "target": {
                "type": "string",
                "pattern": r"^(auto|[0-9]{1,4}(\.[0-9]{1,4}){0,2})$",
                "x-message": 'must be "auto" or a version such as "17.4"',
                "description": "The version of @objectstack/spec. By default, the one in the nearest package.json.",
            }
        }
    )

    def recognise(self, file: File) -> bool:
        return recognition.is_ours(file)

    def load(self, file: File) -> Iterable[Definition]:
        from deflint_rules.objectstack.loading import load

        return file.derive(load)

    def dependents(self, file: File) -> Iterable[File]:
        if file.name != "package.json" or recognition.SPEC not in file.text:
            return ()
        return [other for other in file.project.search(self.name) if file.parent in other.ancestors()]

    def rules(self) -> Sequence[Rule]:
        from deflint_rules.objectstack.rules import RULES

        return RULES

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.objectstack.shapes import schema_for
        from deflint_rules.objectstack.versions import Era

        names = {"objectstack": "agent", "objectstack-skill": "skill", "objectstack-tool": "tool"}
        return {name: schema_for(shape, Era.BASELINE).definition for name, shape in names.items()}


DIALECT = ObjectStack()
