"""The shape of each kind of definition, in each era.

`x-removed` on a mapping lists keys that it once had. `normalising.py` takes those out before the schema sees them.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from deflint.api import Schema
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.objectstack.data import hints as advice
from deflint_rules.objectstack.data.eras import DROPPED_FORMATS, DROPPED_STEPS, Era
from deflint_rules.objectstack.data.hints import Removal, aliases
from deflint_rules.objectstack.data.vendor import PROVIDERS


def _snake_case(regex: str, expectation: str) -> Shape:
    return s.owned(s.pattern(regex, expectation), "snake-case", keywords=["pattern"])


def _count(least: int) -> Shape:
    return s.integer(least) | {"allOf": [{"maximum": 2**53 - 1}]}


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
_PROVIDER = s.owned(
    s.choice(
        *PROVIDERS,
        aliases=aliases(azure_openai="azure", anthropic="claude", openai="gpt chatgpt", local="ollama vllm lmstudio"),
    ),
    "provider",
)
_LOCK = s.choice("none", "no-overlay", "no-delete", "full")
_PROTECTION_KEYS = {
    "protection": s.mapping(
        {"lock*": _LOCK, "reason*": s.STRING | {"minLength": 1, "maxLength": 500}, "docsUrl": s.STRING}
    ),
    "_lock": _LOCK,
    "_lockReason": s.STRING | {"maxLength": 500},
    "_lockSource": s.choice("artifact", "package", "env-forced"),
    "_provenance": s.choice("package", "org", "env-forced"),
    **dict.fromkeys(("_packageId", "_packageVersion", "_lockDocsUrl"), s.STRING),
}
_CONDITION = s.mapping(
    {
        "field*": s.STRING,
        "operator*": s.choice(
            "eq",
            "neq",
            "in",
            "not_in",
            "contains",
            aliases=aliases(eq="equals == =", neq="ne not_equals !=", not_in="nin", contains="includes"),
        ),
        "value*": s.either(s.STRING, s.STRINGS),
    },
    s.when(
        "operator",
        {"enum": ["eq", "neq"]},
        {
            "properties": {
                "value": _with_type_help(s.STRING, 'to match one of several values, use the operator "in" or "not_in"')
            }
        },
    ),
    s.when("operator", {"enum": ["in", "not_in"]}, {"properties": {"value": {"type": "array"}}}),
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
        shape = s.mapping(
            kept, unknown="report" if self._era == Era.LENIENT else "error", aliases=spellings, hints=hints
        )
        if "_lock" in keys:  # A list of the unused keys would recommend the loader's own.
            shape["x-help"] = {"additionalProperties": "remove it"}
        return shape | {"x-removed": gone}

    def _choice(
        self, kept: list[str], dropped: tuple[str, ...], instead: str, spellings: Mapping[str, str] | None = None
    ) -> Shape:
        if self._is_narrowed:
            return s.choice(
                *kept, aliases=spellings, hints=dict.fromkeys(dropped, f"this was removed in 17.7; {instead}")
            )
        return s.choice(*kept, *dropped, aliases=spellings)

    def format(self) -> Shape:
        return self._choice(
            ["json_object", "json_schema"],
            DROPPED_FORMATS,
            'use "json_schema" with a "schema"',
            {"json": "json_object"},
        )

    def step(self) -> Shape:
        return self._choice(["trim", "parse_json", "validate"], DROPPED_STEPS, "delete the step")

    def model(self) -> Shape:
        keys = {
            "provider": _PROVIDER,
            "model*": s.STRING,
            "temperature": s.number(0, 2),
            "maxTokens": s.number(),
            "topP": s.number(),
        }
        return _with_type_help(
            self._closed(keys, advice.MODEL_ALIASES),
            'write a mapping such as { provider: "openai", model: "gpt-6-luna" }',
        )

    def output(self) -> Shape:
        keys = {
            "format*": self.format(),
            "schema": s.OBJECT,
            "strict": s.BOOLEAN,
            "retryOnValidationFailure": s.BOOLEAN,
            "maxRetries": _count(0),
            "fallbackFormat": self.format(),
            "transformPipeline": s.list_of(self.step()),
        }
        return self._closed(keys, advice.OUTPUT_ALIASES)

    def condition(self) -> Shape:
        return _CONDITION

    def _memory(self) -> Shape:
        long_term = self._closed(
            {"enabled": s.BOOLEAN, "store": s.choice("vector", "database", "redis"), "maxEntries": _count(1)},
            advice.LONG_TERM_ALIASES,
            removed={"store": advice.STORE_REMOVAL} if self._is_narrowed else None,
        )
        keys = {"longTerm": long_term, "reflectionInterval": _count(1)}
        return self._closed(keys, advice.MEMORY_ALIASES, removed=advice.REMOVED_FROM_MEMORY)

    def _lifecycle(self) -> tuple[Shape, Shape]:
        """The machine, and a state."""
        reference = s.either(s.STRING, self._closed({"type*": s.STRING, "params": s.OBJECT}))
        transition = self._closed(
            {"target": s.STRING, "cond": reference, "actions": s.list_of(reference), "description": s.STRING},
            {"guard": "cond", "to": "target"},
        )
        transitions = s.list_of(_with_type_help(transition, 'write a transition such as { target: "done" }'))
        events = _map_of(s.either(s.STRING, transition, transitions))
        state = {
            "type": s.choice("atomic", "compound", "parallel", "final", "history"),
            "entry": s.list_of(reference),
            "exit": s.list_of(reference),
            "on": events,
            "always": _with_type_help(transitions, 'write a list such as [{ target: "done" }]'),
            "initial": s.STRING,
            "states": _STATES,
            "meta": self._closed(dict.fromkeys(("label", "description", "color", "aiInstructions"), s.STRING)),
        }
        machine = {
            "id*": _MACHINE_ID,
            "description": s.STRING,
            "contextSchema": s.OBJECT,
            "initial*": s.STRING,
            "states*": _STATES,
            "on": events,
        }
        return self._closed(machine, hints=advice.MACHINE_HINTS), self._closed(state, hints=advice.STATE_HINTS)

    def agent(self) -> Shape:
        machine, state = self._lifecycle()
        guardrails = {"maxTokensPerInvocation": _count(1), "maxExecutionTimeSec": _count(1), "blockedTopics": s.STRINGS}
        keys = {
            "name*": _ID,
            "label*": s.STRING,
            "role*": s.STRING,
            "instructions*": s.STRING,
            "avatar": s.STRING,
            "surface": s.choice("ask", "build", hints={"both": 'only a skill can serve both; write "ask" or "build"'}),
            "skills": s.list_of(_ID),
            "active": s.BOOLEAN,
            "access": s.STRINGS,
            "permissions": s.STRINGS,
            "model": self.model(),
            "planning": self._closed(
                {"maxIterations": s.integer(1, 100)}, advice.PLANNING_ALIASES, removed=advice.REMOVED_FROM_PLANNING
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
            "label*": s.STRING,
            "tools*": s.list_of(_TOOL_NAME),
            "description": s.STRING,
            "instructions": s.STRING,
            "surface": s.choice("ask", "build", "both"),
            "active": s.BOOLEAN,
            "triggerConditions": s.list_of(_CONDITION),
            **({"mcpPrompt": {}} if self._era >= Era.NEWER else {}),
            **_PROTECTION_KEYS,
        }
        return self._closed(keys, advice.SKILL_ALIASES, advice.SKILL_HINTS, advice.REMOVED_FROM_SKILL)

    def tool(self) -> Shape:
        keys = {
            "name*": _ID,
            "label*": s.STRING,
            "description*": s.STRING,
            "parameters*": s.OBJECT,
            "outputSchema": s.OBJECT,
            "objectName": _ID,
            **_PROTECTION_KEYS,
        }
        return self._closed(keys, advice.TOOL_ALIASES, advice.TOOL_HINTS, advice.REMOVED_FROM_TOOL)

    def stack(self) -> Shape:
        """The shape of a stack: only its three collections, since each member is a definition of its own."""
        only_a_list = _with_type_help(
            s.list_of(s.OBJECT), 'write a list; of these collections only "agents" may be a mapping'
        )
        agents = {
            "if": {"type": "object", "required": ["role"], "properties": {"role": s.STRING}},
            "then": {"type": "array", "x-help": {"type": "put the agent in a list"}},
            "else": s.either(s.list_of(s.OBJECT), _map_of(s.OBJECT)),
        }
        shape = s.mapping({"agents": agents, "skills": only_a_list, "tools": only_a_list}, unknown="near-miss")
        level = "warning" if self._era == Era.LENIENT else None
        return s.owned(shape, "unknown-key", level=level, keywords=["additionalProperties"])


@cache
def schema_for(shape: str, era: Era) -> Schema:
    """`shape` names a public method of `_Shapes`."""
    return Schema(getattr(_Shapes(era), shape)())
