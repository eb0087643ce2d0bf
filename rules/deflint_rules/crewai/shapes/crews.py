"""The keys of a JSON crew, its tasks and its agents. A Python reference is taken out before these are applied."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.data import AGENTS, CREW, TASKS, vendor
from deflint_rules.crewai.shapes import ENTRY, MODEL_SETTINGS, SCHEMA_FIELD, STATE

OBJECT, CALLABLE, CALLABLES = "object", "callable", "callables"
MODEL_CLASS = "BaseModel"
OUTPUT_KEYS = ("output_json", "output_pydantic", "response_model")
CREW_MODEL_KEYS = ("manager_llm", "planning_llm", "chat_llm")
_OBJECTS = (
    "checkpoint",
    "embedder",
    "function_calling_llm",
    "knowledge_sources",
    "memory",
    "security_config",
    "skills",
)
REFERENCE_KEYS = {
    AGENTS: {
        **dict.fromkeys((*_OBJECTS, "agent_executor", "i18n", "knowledge_config", "llm", "planning_config"), OBJECT),
        "router_llm": OBJECT,
        **dict.fromkeys(("guardrail", "step_callback"), CALLABLE),
        "callbacks": CALLABLES,
        "executor_class": "class",
        "type": "Agent",
        "response_format": MODEL_CLASS,
    },
    TASKS: {
        **dict.fromkeys(("callback", "condition", "guardrail"), CALLABLE),
        **dict.fromkeys(OUTPUT_KEYS, MODEL_CLASS),
        "guardrails": CALLABLES,
        "converter_cls": "Converter",
        "security_config": OBJECT,
        "type": "Task",
    },
    CREW: {
        **dict.fromkeys((*_OBJECTS, *CREW_MODEL_KEYS, "knowledge", "manager_agent"), OBJECT),
        **dict.fromkeys(("step_callback", "task_callback"), CALLABLE),
        **dict.fromkeys(("before_kickoff_callbacks", "after_kickoff_callbacks"), CALLABLES),
    },
}
"""What `{"python": ...}` must name under each key. A name with a capital is the base of a class."""

FILLED: Shape = {"type": "string", "minLength": 1}
_DOTTED = s.pattern(r"^\s*[\p{L}_][\p{L}\p{N}_]*(\.[\p{L}_][\p{L}\p{N}_]*)+\s*$", 'must be like "module.name"')
_REFERENCE = s.mapping({"python*": _DOTTED | {"x-help": 'use dots alone: "a.b.name" for a name in a/b.py'}})
REFERENCE = Schema(_REFERENCE)
FORMAT_REFERENCE = Schema(s.mapping({"python*": _REFERENCE["properties"]["python"]}, unknown="report"))
"""That of `response_format`, whose other keys a flow drops."""
_WRITE_ONE = 'write {"python": "module.name"}'
_NO_REFERENCE: Shape = {"x-message": "must be a Python reference", "x-help": _WRITE_ONE}
ONLY_A_REFERENCE: Shape = {**_NO_REFERENCE, "not": {"not": {"type": "null"}}}
_CALLBACK: Shape = {**_NO_REFERENCE, "not": {"not": {"type": ["string", "null"], "pattern": r"\."}}}
_TOOL = s.either(s.STRING, {"type": "object"} | s.needs("tool_type", s.STRING, 'a tool as a mapping needs "tool_type"'))
_TOOL["x-help"] = {"required": 'write a string instead: "custom:file" for tools/file.py, or "module:Class"'}
_SCHEMA_DEPTH = 2
_BY_CREWAI = "remove it; only CrewAI itself sets it"


def _inherited(kind: str) -> dict[str, Shape]:
    """The keys of a YAML entry, less those that only a running crew has."""
    keys = ENTRY[kind].definition["properties"] | STATE[kind].definition["properties"]
    return {key: shape for key, shape in keys.items() if key not in vendor.RUNTIME_KEYS[kind]}


def _strict(kind: str, keys: dict[str, Shape], **hints: str) -> Shape:
    like = ENTRY[kind].definition if kind in ENTRY else {"x-aliases": {}, "x-hints": {}}
    hints = {**dict.fromkeys(vendor.RUNTIME_KEYS[kind], _BY_CREWAI), "$schema": "remove it", **like["x-hints"], **hints}
    return s.mapping(keys, aliases=like["x-aliases"], hints=hints)


def _type(*names: str) -> Shape:
    return s.choice(*names) | {"x-message": f'must be "{names[0]}" or a Python reference to a subclass'}


def _with_fields(depth: int) -> Shape:
    """A JSON Schema, as far as CrewAI needs it to be one to make a model of it."""
    inner = (
        [
            s.when("type", {"const": "object"}, _with_fields(depth - 1)),
            s.when("type", {"const": "array"}, {"properties": {"items": _with_fields(depth - 1)}}),
        ]
        if depth
        else []
    )
    field = SCHEMA_FIELD | {"allOf": inner} if inner else SCHEMA_FIELD
    help = {"type": 'write a schema for each field, such as {"type": "string"}'}
    fields = s.map_of(field | {"x-help": help}) | {"x-help": help}
    return {"properties": {"properties": {"if": {"enum": [None, "", [], False, 0]}, "else": fields}}}


_YAML_AGENT = _inherited(AGENTS)
_SOURCES = s.list_of(
    _YAML_AGENT["knowledge_sources"]["items"]
    | {"x-help": {"type": 'write {"source_type": "text_file", "file_paths": ["name.txt"]}, for a file in knowledge/'}}
)
_TOOL_FILTER = s.mapping(
    {"type*": s.choice("static"), "allowed_tool_names?": s.STRINGS, "blocked_tool_names?": s.STRINGS}, unknown="allow"
)
_SERVER = _YAML_AGENT["mcps"]["items"] | {"properties": {"tool_filter": s.nullable(_TOOL_FILTER)}}
_SETTINGS = _YAML_AGENT | {
    "tools?": s.list_of(_TOOL),
    "step_callback": _CALLBACK,
    "callbacks": s.list_of(_CALLBACK),
    "knowledge_sources?": _SOURCES,
    "mcps?": s.list_of(_SERVER),
}
_AGENT_HINTS = {
    "name": 'remove it; an agent goes by its file\'s name and its "role"',
    "knowledge": 'use "knowledge_sources"',
}
AGENT_KEYS = {
    **_SETTINGS,
    **dict.fromkeys(("role*", "goal*", "backstory*"), s.STRING),
    "type?": _type(*vendor.AGENT_TYPES),
    "settings?": _strict(AGENTS, _SETTINGS, **_AGENT_HINTS),
}
_TASK_KEYS = {
    **{key: shape for key, shape in _inherited(TASKS).items() if key != "callbacks"},
    **dict.fromkeys(("description*", "expected_output*"), s.STRING),
    "type?": s.choice(*vendor.TASK_TYPES, *vendor.CONDITIONAL_TYPES)
    | {"x-message": 'must be "Task", "ConditionalTask" or a Python reference to a subclass'},
    "tools?": s.list_of(_TOOL),
    "callback": _CALLBACK,
    "condition": s.ANYTHING,
    "converter_cls": {**_NO_REFERENCE, "not": s.STRING},
    **dict.fromkeys(OUTPUT_KEYS, _with_fields(_SCHEMA_DEPTH)),
    "config?": s.OBJECT,
}
CREW_KEYS = {
    "agents*": s.list_of(FILLED | {"x-help": 'write the name of a file in agents/, without ".jsonc"'}, 1),
    "tasks*": s.list_of(s.OBJECT, 1),
    "process": s.choice(*vendor.PROCESSES),
    "inputs": {"if": {"enum": [None, "", [], False]}, "else": s.OBJECT},
    "manager_agent?": FILLED,
    **dict.fromkeys(CREW_MODEL_KEYS, _YAML_AGENT["function_calling_llm"]),
    "function_calling_llm": _YAML_AGENT["function_calling_llm"],
    **dict.fromkeys(("name?", "prompt_file?", "trained_agents_file?"), s.STRING),
    **dict.fromkeys(("verbose", "cache", "stream", "artifacts", "planning?", "tracing?", "share_crew?"), s.BOOLEAN),
    "output_log_file?": s.either(s.BOOLEAN, s.STRING),
    **{key: _YAML_AGENT[key] for key in ("max_rpm", "memory", "checkpoint", "embedder", "tool_failure_policy")},
    "security_config": _YAML_AGENT["security_config"],
    "knowledge_sources?": _SOURCES,
    "knowledge": STATE[AGENTS].definition["properties"]["knowledge"] | {"x-help": {"type": 'use "knowledge_sources"'}},
    "skills?": s.list_of(_YAML_AGENT["skills"]["items"]),
    **dict.fromkeys(("step_callback", "task_callback"), _CALLBACK),
    **dict.fromkeys(("before_kickoff_callbacks", "after_kickoff_callbacks"), s.list_of(_CALLBACK)),
    "config?": s.either(s.OBJECT, s.STRING),
    "entity_type": s.choice("crew"),
}


def agent_schema(keys: dict[str, Shape]) -> Schema:
    return Schema(_strict(AGENTS, keys, **_AGENT_HINTS), lax.coerce)


def crew_schema(keys: dict[str, Shape]) -> Schema:
    on_agents = dict.fromkeys(("llm", "model", "tools", "max_iter", *MODEL_SETTINGS), "set it on each agent")
    return Schema(_strict(CREW, keys, description="make it a comment", **on_agents), lax.coerce)


AGENT_FILE = agent_schema(AGENT_KEYS)
CREW_FILE = crew_schema(CREW_KEYS)
TASK = Schema(
    _strict(TASKS, _TASK_KEYS, id='write "name"', callbacks='write "callback", with one function'), lax.coerce
)
