"""The definitions in a TypeScript file. Importing this loads the grammar."""

from __future__ import annotations

import re

from deflint.api import (
    TYPESCRIPT,
    UNDEFINED,
    Evaluator,
    File,
    Imported,
    Module,
    Unknown,
    Value,
    near_miss,
    typescript_module,
)
from deflint_rules.objectstack.analysis.fingerprints import CORE_KEYS
from deflint_rules.objectstack.definitions import Agent, Metadata, class_for
from deflint_rules.objectstack.recognition import SPEC, named_kind

_FUNCTIONS = {"defineAgent": "agent", "defineSkill": "skill", "defineTool": "tool", "defineStack": "stack"}
_TYPES = {
    "Agent": "agent",
    "Skill": "skill",
    "Tool": "tool",
    "ObjectStackDefinition": "stack",
    "AIModelConfig": "model",
    "StructuredOutputConfig": "output",
    "StructuredOutputFormat": "format",
    "TransformPipelineStep": "step",
    "SkillTriggerCondition": "condition",
}
_PARSERS = ("parse", "safeParse", "parseAsync", "safeParseAsync")
_COLLECTIONS = {"agents": "agent", "skills": "skill", "tools": "tool"}


def _exported_name(name: Imported) -> tuple[str, ...]:
    """The name that the spec exports this as, if it does. Older versions also have it all under `AI`."""
    if name.module not in (SPEC, f"{SPEC}/ai"):
        return ()
    return name.names[1:] if name.names[:1] == ("AI",) else name.names


def _called_shape(name: Imported) -> str | None:
    match _exported_name(name):
        case (function,):
            return _FUNCTIONS.get(function)
        case (holder, "create") if holder in ("Agent", "Skill", "Tool"):
            return _TYPES[holder]
        case (schema, method) if schema.endswith("Schema") and method in _PARSERS:
            return _TYPES.get(schema.removesuffix("Schema"))
    return None


def _typed_shape(name: Imported) -> str | None:
    return _TYPES.get(re.sub(r"(Input|Parsed)$", "", ".".join(_exported_name(name))))


def recognised_in(file: File) -> list[Metadata]:
    module = typescript_module(file)
    if module is None:
        is_ours = SPEC in file.text and re.search(r"\bdefine(Agent|Skill|Tool)\b|spec/ai\b", file.text)
        return _unreadable(file) if is_ours or named_kind(file) else []
    finder = _Finder(module)
    finder.add_uses()
    if (kind := named_kind(file)) and not any(found.kind == kind for found in finder.definitions):
        finder.add_untyped([kind])
    return finder.definitions


def assigned_in(file: File) -> list[Metadata]:
    """The definitions in a file that the user says is ours, though nothing in it does."""
    module = typescript_module(file)
    if module is None:
        return _unreadable(file)
    finder = _Finder(module)
    finder.add_untyped(list(CORE_KEYS))
    return finder.definitions


def _unreadable(file: File) -> list[Metadata]:
    return [Agent(file.read(TYPESCRIPT), "agent")]


class _Finder:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._evaluator = Evaluator(module, lambda name: _called_shape(name) is not None)
        self._seen: set[tuple[Value, str]] = set()
        file = module.document.file
        self._is_test = bool(re.search(r"\.(test|spec)\.\w+$|(^|/)__tests__/", file.project_path))
        self.definitions: list[Metadata] = []

    def add_uses(self) -> None:
        stacks = []
        for use in self._module.uses:
            shape = _called_shape(use.name) if use.form == "call" else _typed_shape(use.name)
            # A test of validation passes faulty definitions on purpose.
            if not shape or not use.expressions or (self._is_test and use.in_function):
                continue
            value = self._evaluator.value(use.expressions[0])
            is_validated = not any(self._turns_validation_off(self._evaluator.value(e)) for e in use.expressions[1:2])
            for member in value.entries.values() if use.form == "collection" else [value]:
                if shape == "stack":
                    stacks.append((member, use.in_function, is_validated))
                else:
                    self._add(member, shape, use.in_function)
        for stack in stacks:  # Last, since a member's own `define` call is stricter than the stack.
            self._add_stack(*stack)

    def _turns_validation_off(self, options: Value) -> bool:
        return "strict" in options.entries and options.entries["strict"].data is not True

    def _add_stack(self, stack: Value, in_function: bool, is_validated: bool) -> None:
        if any(key in _COLLECTIONS or near_miss(key, _COLLECTIONS) for key in stack.entries):
            self._add(stack, "stack", in_function, is_validated, stack.origin.outline(3))
        for key, shape in _COLLECTIONS.items():
            collection = stack.entries.get(key)
            members = collection.entries if collection else {}
            if collection and not members and self._is_broken(collection.origin, shape):
                self._add(collection, shape, in_function)
            if any(isinstance(name, str) and isinstance(member.data, str) for name, member in members.items()):
                continue  # One definition without a list around it, which the stack reports.
            for name, member in members.items():
                if isinstance(member.data, dict | Unknown):
                    named = member.with_key_as("name", name) if isinstance(name, str) else None
                    self._add(member, shape, in_function, is_validated, named)

    def add_untyped(self, kinds: list[str]) -> None:
        """Exported literals that have most of a definition's keys, unless they are only spread into others."""
        values = [self._evaluator.value(expression) for expression in self._module.untyped_exports]
        taken = {entry.key for found in self._seen for entry in found[0].entries.values()}
        for value in reversed(values):
            kind = max(kinds, key=lambda kind: _likeness(value, kind))
            keys = {entry.key for entry in value.entries.values()}
            if (_likeness(value, kind) >= 3 or self._is_broken(value, kind)) and not keys & taken:
                self._add(value, kind, False)
                taken |= keys

    def _is_broken(self, value: Value, kind: str) -> bool:
        """Whether a literal does not parse, but has the required keys in its text."""
        text = self._module.document.text[value.start : value.end] if value.fault else ""
        return sum(bool(re.search(rf"\b{key}['\"]?\s*:", text)) for key in CORE_KEYS[kind]) >= 3

    def _add(
        self, value: Value, shape: str, in_function: bool, is_validated: bool = True, form: Value | None = None
    ) -> None:
        """`form` is what to check, where that is not the literal as it stands."""
        literal = value.origin
        if (literal, shape) in self._seen or (isinstance(literal.data, Unknown) and not literal.fault):
            return
        self._seen.add((literal, shape))
        document = self._evaluator.document(form or literal)
        self.definitions.append(
            class_for(shape)(
                document,
                shape,
                undefined=UNDEFINED,
                is_conditional=in_function or self._is_test,
                is_validated=is_validated,
            )
        )


def _likeness(value: Value, kind: str) -> int:
    """How many of the required keys a literal has, an agent's usual wrong ones counted."""
    stand_ins = {"label": "description", "instructions": "systemPrompt"} if kind == "agent" else {}
    keys = value.entries
    count = sum(key in keys or stand_ins.get(key, "") in keys for key in CORE_KEYS[kind])
    if kind == "skill":
        return count + ("instructions" in keys and "role" not in keys)
    is_whole = "name" in keys or any(near_miss(key, ["name"]) for key in keys)
    return count if is_whole and (kind == "agent" or "parameters" in keys) else min(count, 2)
