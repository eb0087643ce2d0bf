"""The keys of a declarative flow. Its inline agents and crews have schemas of their own, and its conditions a rule."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.data import AGENTS, CALLS, CREW, TASKS, vendor
from deflint_rules.crewai.shapes import ENTRY
from deflint_rules.crewai.shapes.crews import AGENT_KEYS, CREW_KEYS, FILLED, ONLY_A_REFERENCE, agent_schema, crew_schema

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
CHECKED_AT_LOAD = {
    AGENTS: (
        *("role", "goal", "backstory", "type", "from_repository", "settings", "llm", "planning_config", "tools"),
        *("allow_delegation", "max_iter", "max_rpm", "max_execution_time", "apps", "mcps"),
        *("input", "response_format", "input_files", "artifact"),
    ),
    TASKS: ("description", "expected_output", "name", "agent", "context", "type"),
    CREW: ("agents", "tasks", "inputs", "manager_agent"),
}
"""The keys whose types the flow itself checks. The others are read only when their step runs."""

_TASK = ENTRY[TASKS].definition["properties"]
_NAMED_MODEL = AGENT_KEYS["llm"] | {
    "allOf": [{"properties": {"max_tokens": s.nullable(s.integer())}}],
    **s.needs("model", FILLED, 'a model\'s settings lack "model"', "add a line such as: model: openai/gpt-6-luna"),
}
_NAMED_MODEL["properties"] |= AGENT_KEYS["llm"]["properties"] | {"model": FILLED}
_SAVED_FILE = s.mapping({"artifact*": _TASK["artifact"]["properties"]["identifier"], "version?": s.integer(1)})
CREW_AGENT = agent_schema(AGENT_KEYS | {"llm": _NAMED_MODEL})
STEP_AGENT = agent_schema(
    AGENT_KEYS
    | {
        "llm": _NAMED_MODEL,
        "input*": s.either(s.STRING, s.list_of(s.OBJECT)),
        "response_format": ONLY_A_REFERENCE,
        "input_files?": s.map_of(_SAVED_FILE),
        "artifact": _TASK["artifact"],
    }
)
STEP_CREW = crew_schema(
    CREW_KEYS | {"agents*": s.either(s.map_of(s.OBJECT, 1), s.list_of(s.OBJECT, 1)), "inputs?": s.OBJECT}
)

_DATA = s.map_of(s.ANYTHING)
_ACTIONS = {
    "expression": {"expr*": s.STRING},
    "agent": {"with*": s.OBJECT},
    "crew": {"with?": s.OBJECT, "from_declaration?": s.STRING, "inputs?": _DATA},
    "code": {"ref*": s.STRING, "with?": _DATA},
    "tool": {"ref*": s.STRING, "with?": _DATA},
    "script": {"code*": s.STRING, "language": s.choice("python")},
}
_ALIASES = {"args": "with", "params": "with", "expression": "expr", "path": "from_declaration", "steps": "do"}
_BRANCHES = {call: s.mapping({"call": s.ANYTHING, **keys}, aliases=_ALIASES) for call, keys in _ACTIONS.items()}
_STEP = s.mapping(
    {
        "name*": s.pattern(f"^{NAME}$", "must have only letters, digits and underscores, and start with no digit"),
        "if?": s.STRING,
        "action*": s.tagged("call", _BRANCHES),
    },
    aliases={"do": "action", "when": "if"},
)
_BRANCHES["each"] = s.mapping({"call": s.ANYTHING, "in*": s.STRING, "do*": s.list_of(_STEP, 1)}, aliases=_ALIASES)
_ACTION: Shape = {
    "if": {"type": "object", "required": ["ref"], "not": {"required": ["call"]}},
    "then": _BRANCHES["code"],
    "else": s.tagged("call", _BRANCHES, s.choice(*CALLS)),
}

_PERSIST = s.mapping({"enabled": s.BOOLEAN, "verbose": s.BOOLEAN, "persistence": s.ANYTHING}, unknown="report")
_FEEDBACK = s.mapping(
    {
        "message*": s.STRING,
        "emit?": s.STRINGS,
        "default_outcome?": s.STRING,
        "metadata?": _DATA,
        "learn_source": s.STRING,
        **dict.fromkeys(("llm", "provider"), s.ANYTHING),
        **dict.fromkeys(("learn", "learn_strict", "answer_in_chat"), s.BOOLEAN),
    },
    unknown="report",
)
_CONDITION = s.either(s.STRING, s.OBJECT) | {"x-help": {"type": "write one name, {or: [a, b]} or {and: [a, b]}"}}
_METHOD = s.mapping(
    {
        "description?": s.STRING,
        "do*": _ACTION,
        "start?": s.either(s.BOOLEAN, _CONDITION),
        "listen?": _CONDITION,
        "router": s.BOOLEAN,
        "emit?": s.STRINGS,
        "human_feedback?": _FEEDBACK,
        "persist?": _PERSIST,
    },
    unknown="report",
    aliases={"action": "do", "emits": "emit", **dict.fromkeys(("after", "depends_on", "trigger"), "listen")},
)
_STATES = {
    "dict": {},
    "json_schema": {"json_schema*": _DATA},
    "pydantic": {"ref?": s.STRING, "json_schema?": _DATA},
    "unknown": {"ref?": s.STRING},
}
_STATE = s.tagged(
    "type", {t: s.mapping({"type": s.ANYTHING, "default?": _DATA, **keys}) for t, keys in _STATES.items()}
)
_CONFIG = s.mapping(
    {
        **dict.fromkeys(("stream", "tracing?", "suppress_flow_events", "defer_trace_finalization"), s.BOOLEAN),
        "max_method_calls": s.integer(),
        "memory?": AGENT_KEYS["memory"] | {"type": "object"},
        "checkpoint": AGENT_KEYS["checkpoint"],
        "input_provider?": s.pattern("[:.]", 'must be like "module:name"'),
    },
    unknown="report",
)
_ROUTER = s.mapping(
    {
        **dict.fromkeys(("prompt?", "default_intent?", "fallback_intent?", "intent_field"), s.STRING),
        "response_format?": s.mapping({"python*": s.pattern(r"\.", 'must be like "module.name"')}, unknown="report"),
        "llm": s.ANYTHING,
        "routes?": s.STRINGS,
        "route_descriptions?": s.map_of(s.STRING),
    },
    unknown="report",
)
_CONVERSATION = s.mapping(
    {
        **dict.fromkeys(("enabled", "respect_context_window", "defer_trace_finalization"), s.BOOLEAN),
        **dict.fromkeys(("system_prompt?", "answer_from_history_prompt?"), s.STRING),
        **dict.fromkeys(("llm", "intent_llm", "answer_from_history_llm"), s.ANYTHING),
        **dict.fromkeys(("default_intents?", "builtin_routes", "internal_routes"), s.STRINGS),
        "router?": _ROUTER,
        "visible_agent_outputs?": s.either(s.pattern("^all$", 'must be "all" or a list of names'), s.STRINGS),
        "trace_scope?": s.choice("turn", "session"),
        "external_editable_state": s.list_of(
            s.STRING | {"not": {"enum": [*vendor.CONVERSATION_FIELDS]}, "x-message": {"not": "is CrewAI's own field"}}
        ),
    },
    unknown="report",
)
FLOW_FILE = Schema(
    s.mapping(
        {
            "schema": s.choice("crewai.flow/v1"),
            "name*": s.STRING,
            "description?": s.STRING,
            "state?": _STATE,
            "config": _CONFIG,
            "persist?": _PERSIST,
            "conversational?": _CONVERSATION,
            "methods": s.map_of(_METHOD),
        },
        unknown="report",
        aliases={"steps": "methods"},
        hints={"inputs": 'put the values under "default" in "state"'},
    ),
    lax.coerce,
)
