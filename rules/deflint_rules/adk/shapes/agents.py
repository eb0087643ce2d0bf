"""The keys of each built-in class."""

from __future__ import annotations

from functools import cache

from deflint.api import JsonSchema, Schema, quote
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.references import AGENT, CODE, explained
from deflint_rules.adk.shapes.tools import TOOL
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import (
    ANYTHING,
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
    when,
)

_COMMON = {
    "agent_class": STRING,
    "name*": STRING,
    "description": STRING,
    "sub_agents": list_of(AGENT),
    **{f"{key}?": list_of(CODE) for key in adk.AGENT_CALLBACKS},
}
_LLM = {
    **_COMMON,
    "instruction*": STRING,
    "model": explained(STRING, 'write the name of a model; for a model object, use "model_code"'),
    "model_code": CODE,
    "static_instruction?": genai.ANY_CONTENT,
    "tools": list_of(TOOL),
    "output_key?": STRING,
    "input_schema?": CODE,
    "output_schema?": CODE,
    "include_contents": choice("default", "none"),
    "disallow_transfer_to_parent": BOOLEAN,
    "disallow_transfer_to_peers": BOOLEAN,
    **{f"{key}?": list_of(CODE) for key in adk.LLM_CALLBACKS},
    "generate_content_config?": genai.GENERATION,
}
_RETRY = {
    "max_attempts?": integer(),
    **{f"{key}?": number() for key in ("initial_delay", "max_delay", "backoff_factor", "jitter")},
    "exceptions?": either(STRING, STRINGS, OBJECT),  # The loader iterates over whatever it is given.
}
_ANY_CODE = either(STRING, mapping({"name*": STRING}))
_ANY_SCHEMA = {**either(STRING, OBJECT), **when("name", ANYTHING, mapping({"name": STRING}))}
_NODE = {
    "agent_class": STRING,
    "name*": STRING,
    "description": STRING,
    "timeout?": number(),
    "retry_config?": mapping(_RETRY, unknown="report"),
    "rerun_on_resume": BOOLEAN,
    "wait_for_output": BOOLEAN,
    "input_schema?": _ANY_SCHEMA,
    "output_schema?": _ANY_SCHEMA,
    "state_schema?": _ANY_CODE,
    **{f"{key}_code": _ANY_CODE for key in adk.SCHEMA_KEYS},
}
_FUNCTION_NODE = {
    **{key: shape for key, shape in _NODE.items() if key != "name*"},
    "name?": STRING,
    "func_code*": _ANY_CODE,
    "auth_config?": OBJECT,
    "require_confirmation": either(BOOLEAN, _ANY_CODE),
    "parameter_binding": choice("state", "node_input"),
}
_UNCHECKED_FIELDS = dict.fromkeys(
    (*adk.NODE_OPTIONS, *adk.SCHEMA_KEYS, "before_agent_callback", "after_agent_callback"), ANYTHING
)
_MANAGED = {
    "agent_id*": STRING,
    "instruction": STRING,
    **dict.fromkeys(("environment", "agent_config", "tools", "mode"), ANYTHING),
}
_KEYS: dict[str, dict[str, Shape]] = {
    "LlmAgent": _LLM,
    "SequentialAgent": _COMMON,
    "ParallelAgent": _COMMON,
    "LoopAgent": {**_COMMON, "max_iterations?": integer()},
    "BaseAgent": {**_COMMON, **_UNCHECKED_FIELDS},
    "ManagedAgent": {**_COMMON, **_UNCHECKED_FIELDS, **_MANAGED},
    "Workflow": {**_NODE, "edges": list_of(ANYTHING), "max_concurrency?": integer()},
    "FunctionNode": _FUNCTION_NODE,
    "JoinNode": _NODE,
    "Node": {**_NODE, "parallel_worker": BOOLEAN, "max_parallel_workers?": integer()},
    "BaseNode": _NODE,
}
_STRICT = ("LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent")
_ALIASES = {
    **dict.fromkeys(("prompt", "system_prompt", "system_instruction"), "instruction"),
    **dict.fromkeys(("agents", "children", "steps"), "sub_agents"),
    **dict.fromkeys(("generation_config", "model_config", "model_settings"), "generate_content_config"),
    **dict.fromkeys(("func", "function"), "func_code"),
    "llm": "model",
    "model_name": "model",
    "max_loops": "max_iterations",
    "agent_name": "name",
}


def _hints(name: str) -> dict[str, str]:
    """For keys that are right elsewhere."""
    if name == "LlmAgent":
        hints = dict.fromkeys(adk.PYTHON_ONLY_KEYS, 'only Python can set it; define the agent there and use "code"')
    else:
        hints = dict.fromkeys(adk.LLM_KEYS, f"a {name} calls no model; move it to an LlmAgent")
        hints |= dict.fromkeys(adk.COMMON_KEYS, f"a {name} does not take it; remove it")
    for key, owner in (("max_iterations", "LoopAgent"), ("edges", "Workflow")):
        hints[key] = f"only a {owner} takes it; remove it, or set {quote(f'agent_class: {owner}')}"
    return {key: hint for key, hint in hints.items() if key not in adk.KEYS_OF[name]}


def _shape(name: str, is_custom: bool = False) -> Shape:
    if name in _STRICT:
        return mapping(_KEYS[name], aliases=_ALIASES, hints=_hints(name))
    shape = mapping(_KEYS[name], unknown="allow" if is_custom else "report", aliases=_ALIASES, hints=_hints(name))
    return {**shape, "x-string-keys": True}


@cache
def schema_of(name: str | None, is_custom: bool = False) -> Schema:
    """The schema of a built-in class or of a subclass of it. None gives what holds for any class."""
    return Schema(_shape(name, is_custom) if name else mapping({"agent_class": STRING}, unknown="allow"), coerce)


def editor_schema() -> JsonSchema:
    branches = []
    for name in _KEYS:
        spellings = [spelling for spelling, meant in adk.CLASS_SPELLINGS.items() if meant == name]
        branches.append(when("agent_class", {"enum": spellings}, _shape(name), by_default=name == "LlmAgent"))
    return mapping({"agent_class": {**STRING, "examples": list(_KEYS)}}, *branches, unknown="allow")
