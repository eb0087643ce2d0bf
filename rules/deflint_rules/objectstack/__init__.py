"""ObjectStack: agents, skills and tools, in TypeScript, JSON or YAML."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import BuiltIn
from deflint_rules.objectstack import recognition


class ObjectStack(BuiltIn):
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
                "description": "The version of @objectstack/spec. By default, that of the lock file or package.json.",
            }
        }
    )

    def may_recognise(self, file: File) -> bool:
        return recognition.named_kind(file) is not None or recognition.may_be_ours(file)

    def recognise(self, file: File) -> bool:
        if not recognition.may_be_ours(file):
            return False
        from deflint_rules.objectstack.loading import holds_definitions

        return holds_definitions(file)

    def dependents(self, file: File) -> Iterable[File]:
        if not recognition.may_set_version(file):
            return ()
        return recognition.files_below(file.parent)

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.objectstack.data.eras import Era
        from deflint_rules.objectstack.shapes import schema_for

        names = {"objectstack": "agent", "objectstack-skill": "skill", "objectstack-tool": "tool"}
        return {name: schema_for(shape, Era.BASELINE).definition for name, shape in names.items()}


DIALECT = ObjectStack()
