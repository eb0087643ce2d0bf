"""The shape of each kind of definition, in each era.

`x-removed` on a mapping lists keys that it once had. `settling.py` takes those out before the schema sees them.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from deflint.api import Schema
from deflint_rules.common.shapes import (
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    choice,
    either,
    integer,
    list_of,
    mapping,
    number,
    owned,
    pattern,
    when,
)
from deflint_rules.objectstack.data import hints as advice
from deflint_rules.objectstack.data.eras import Era
from deflint_rules.objectstack.data.hints import Removal, aliases


def _snake_case(regex: str, expectation: str) -> Shape:
    return owned(pattern(regex, expectation), "snake-case", keywords=["pattern"])


def _count(least: int) -> Shape:
    return integer(least) | {"allOf": [{"maximum": 2**53 - 1}]}


def _map_of(value: Shape) -> Shape:
    """Keys need not be strings, since JavaScript makes strings of them."""
    return {"type": "object", "additionalProperties": value}


def _with_type_help(shape: Shape, help: str) -> Shape:
    return shape | {"x-help": {**shape.get("x-help", {}), "type": help}}


_ID = _snake_case(r"^[a-z_][a-z0-9_]*$", "must be snake_case")
_TOOL_NAME = _snake_case(r"^[a-z_][a-z0-9_]*\*?$", 'must be snake_case, with "*" at the end at most')
_MACHINE_ID = _snake_case(
    r"^[a-z][a-z0-9_]+$", "must be snake_case, start with a letter and have two characters or more"
)
_PROVIDER = owned(
    choice(
        "openai",
        "azure_openai",
        "anthropic",
        "local",
        aliases=aliases(azure_openai="azure", anthropic="claude", openai="gpt chatgpt", local="ollama vllm lmstudio"),
    ),
    "provider",
)
_LOCK = choice("none", "no-overlay", "no-delete", "full")
_PROTECTION_KEYS = {
    "protection": mapping({"lock*": _LOCK, "reason*": STRING | {"minLength": 1, "maxLength": 500}, "docsUrl": STRING}),
    "_lock": _LOCK,
    "_lockReason": STRING | {"maxLength": 500},
    "_lockSource": choice("artifact", "package", "env-forced"),
    "_provenance": choice("package", "org", "env-forced"),
    **dict.fromkeys(("_packageId", "_packageVersion", "_lockDocsUrl"), STRING),
}
_CONDITION = mapping(
    {
        "field*": STRING,
        "operator*": choice(
            "eq",
            "neq",
            "in",
            "not_in",
            "contains",
            aliases=aliases(eq="equals == =", neq="ne not_equals !=", not_in="nin", contains="includes"),
        ),
        "value*": either(STRING, STRINGS),
    },
    when(
        "operator",
        {"enum": ["eq", "neq"]},
        {
            "properties": {
                "value": _with_type_help(STRING, 'to match one of several values, use the operator "in" or "not_in"')
            }
        },
    ),
    when("operator", {"enum": ["in", "not_in"]}, {"properties": {"value": {"type": "array"}}}),
    unknown="report",
)
_STATES = _map_of({"$ref": "#/$defs/state"})


class _Shapes:
    def __init__(self, era: Era) -> None:
        self._era = era
        self._is_narrowed = era == Era.NARROWED

    def _closed(
        self,
        keys: Mapping[str, Shape],
        spellings: Mapping[str, str] | None = None,
        hints: Mapping[str, str] | None = None,
        removed: Mapping[str, Removal] | None = None,
    ) -> Shape:
        gone = {key: removal._asdict() for key, removal in (removed or {}).items()}
        kept = {key: shape for key, shape in keys.items() if key not in gone}
        shape = mapping(kept, unknown="report" if self._era == Era.LENIENT else "error", aliases=spellings, hints=hints)
        if "_lock" in keys:  # A list of the unused keys would recommend the loader's own.
            shape["x-help"] = {"additionalProperties": "remove it"}
        return shape | {"x-removed": gone}

    def _choice(
        self, kept: list[str], dropped: list[str], instead: str, spellings: Mapping[str, str] | None = None
    ) -> Shape:
        if self._is_narrowed:
            return choice(
                *kept, aliases=spellings, hints=dict.fromkeys(dropped, f"this was removed in 17.7; {instead}")
            )
        return choice(*kept, *dropped, aliases=spellings)

    def format(self) -> Shape:
        return self._choice(
            ["json_object", "json_schema"],
            ["regex", "grammar", "xml"],
            'use "json_schema" with a "schema"',
            {"json": "json_object"},
        )

    def step(self) -> Shape:
        return self._choice(["trim", "parse_json", "validate"], ["coerce_types"], "delete the step")

    def model(self) -> Shape:
        keys = {
            "provider": _PROVIDER,
            "model*": STRING,
            "temperature": number(0, 2),
            "maxTokens": number(),
            "topP": number(),
        }
        return _with_type_help(
            self._closed(keys, advice.MODEL_ALIASES), 'write a mapping such as { provider: "openai", model: "gpt-4o" }'
        )

    def output(self) -> Shape:
        keys = {
            "format*": self.format(),
            "schema": OBJECT,
            "strict": BOOLEAN,
            "retryOnValidationFailure": BOOLEAN,
            "maxRetries": _count(0),
            "fallbackFormat": self.format(),
            "transformPipeline": list_of(self.step()),
        }
        return self._closed(keys, advice.OUTPUT_ALIASES)

    def condition(self) -> Shape:
        return _CONDITION

    def _memory(self) -> Shape:
        long_term = self._closed(
            {"enabled": BOOLEAN, "store": choice("vector", "database", "redis"), "maxEntries": _count(1)},
            advice.LONG_TERM_ALIASES,
            removed={"store": advice.STORE_REMOVAL} if self._is_narrowed else None,
        )
        keys = {"longTerm": long_term, "reflectionInterval": _count(1)}
        return self._closed(keys, advice.MEMORY_ALIASES, removed=advice.REMOVED_FROM_MEMORY)

    def _lifecycle(self) -> tuple[Shape, Shape]:
        """The machine, and a state."""
        reference = either(STRING, self._closed({"type*": STRING, "params": OBJECT}))
        transition = self._closed(
            {"target": STRING, "cond": reference, "actions": list_of(reference), "description": STRING},
            {"guard": "cond", "to": "target"},
        )
        transitions = list_of(_with_type_help(transition, 'write a transition such as { target: "done" }'))
        events = _map_of(either(STRING, transition, transitions))
        state = {
            "type": choice("atomic", "compound", "parallel", "final", "history"),
            "entry": list_of(reference),
            "exit": list_of(reference),
            "on": events,
            "always": _with_type_help(transitions, 'write a list such as [{ target: "done" }]'),
            "initial": STRING,
            "states": _STATES,
            "meta": self._closed(dict.fromkeys(("label", "description", "color", "aiInstructions"), STRING)),
        }
        machine = {
            "id*": _MACHINE_ID,
            "description": STRING,
            "contextSchema": OBJECT,
            "initial*": STRING,
            "states*": _STATES,
            "on": events,
        }
        return self._closed(machine, hints=advice.MACHINE_HINTS), self._closed(state, hints=advice.STATE_HINTS)

    def agent(self) -> Shape:
        machine, state = self._lifecycle()
        guardrails = {"maxTokensPerInvocation": _count(1), "maxExecutionTimeSec": _count(1), "blockedTopics": STRINGS}
        keys = {
            "name*": _ID,
            "label*": STRING,
            "role*": STRING,
            "instructions*": STRING,
            "avatar": STRING,
            "surface": choice("ask", "build", hints={"both": 'only a skill can serve both; write "ask" or "build"'}),
            "skills": list_of(_ID),
            "active": BOOLEAN,
            "access": STRINGS,
            "permissions": STRINGS,
            "model": self.model(),
            "planning": self._closed(
                {"maxIterations": integer(1, 100)}, advice.PLANNING_ALIASES, removed=advice.REMOVED_FROM_PLANNING
            ),
            "memory": self._memory(),
            "guardrails": self._closed(guardrails, advice.GUARDRAIL_ALIASES, advice.GUARDRAIL_HINTS),
            "structuredOutput": self.output(),
            "lifecycle": machine,
            **_PROTECTION_KEYS,
        }
        removed = advice.REMOVED_FROM_AGENT | ({"lifecycle": advice.LIFECYCLE_REMOVAL} if self._is_narrowed else {})
        return self._closed(keys, advice.AGENT_ALIASES, advice.AGENT_HINTS, removed) | {"$defs": {"state": state}}

    def skill(self) -> Shape:
        keys = {
            "name*": _ID,
            "label*": STRING,
            "tools*": list_of(_TOOL_NAME),
            "description": STRING,
            "instructions": STRING,
            "surface": choice("ask", "build", "both"),
            "active": BOOLEAN,
            "triggerConditions": list_of(_CONDITION),
            **({"mcpPrompt": {}} if self._era >= Era.NEWER else {}),
            **_PROTECTION_KEYS,
        }
        return self._closed(keys, advice.SKILL_ALIASES, advice.SKILL_HINTS, advice.REMOVED_FROM_SKILL)

    def tool(self) -> Shape:
        keys = {
            "name*": _ID,
            "label*": STRING,
            "description*": STRING,
            "parameters*": OBJECT,
            "outputSchema": OBJECT,
            "objectName": _ID,
            **_PROTECTION_KEYS,
        }
        return self._closed(keys, advice.TOOL_ALIASES, advice.TOOL_HINTS, advice.REMOVED_FROM_TOOL)

    def stack(self) -> Shape:
        """Only the three collections. Each member is a definition of its own."""
        only_a_list = _with_type_help(
            list_of(OBJECT), 'write a list; of these collections only "agents" may be a mapping'
        )
        agents = {
            "if": {"type": "object", "required": ["role"], "properties": {"role": STRING}},
            "then": {"type": "array", "x-help": {"type": "put the agent in a list"}},
            "else": either(list_of(OBJECT), _map_of(OBJECT)),
        }
        shape = mapping({"agents": agents, "skills": only_a_list, "tools": only_a_list}, unknown="near-miss")
        level = "warning" if self._era == Era.LENIENT else None
        return owned(shape, "unknown-key", level=level, keywords=["additionalProperties"])


@cache
def schema_for(shape: str, era: Era) -> Schema:
    """`shape` names a public method of `_Shapes`."""
    return Schema(getattr(_Shapes(era), shape)())
