"""The keys of each built-in class."""

from __future__ import annotations

from functools import cache

from deflint.api import JsonSchema, Schema, quote
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.references import AGENT, CODE, explained
from deflint_rules.adk.shapes.tools import TOOL
from deflint_rules.common import shapes as s
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import Shape

_COMMON = {
    "agent_class": s.STRING,
    "name*": s.STRING,
    "description": s.STRING,
    "sub_agents": s.list_of(AGENT),
    **{f"{key}?": s.list_of(CODE) for key in adk.AGENT_CALLBACKS},
}
_LLM = {
    **_COMMON,
    "instruction*": s.STRING,
    "model": explained(s.STRING, 'write the name of a model; for a model object, use "model_code"'),
    "model_code": CODE,
    "static_instruction?": genai.ANY_CONTENT,
    "tools": s.list_of(TOOL),
    "output_key?": s.STRING,
    "input_schema?": CODE,
    "output_schema?": CODE,
    "include_contents": s.choice("default", "none"),
    "disallow_transfer_to_parent": s.BOOLEAN,
    "disallow_transfer_to_peers": s.BOOLEAN,
    **{f"{key}?": s.list_of(CODE) for key in adk.LLM_CALLBACKS},
    "generate_content_config?": genai.GENERATION,
}
_RETRY = {
    "max_attempts?": s.integer(),
    **{f"{key}?": s.number() for key in ("initial_delay", "max_delay", "backoff_factor", "jitter")},
    "exceptions?": s.either(s.STRING, s.STRINGS, s.OBJECT),  # The loader iterates over whatever it is given.
}
_ANY_CODE = s.either(s.STRING, s.mapping({"name*": s.STRING}))
_ANY_SCHEMA = {**s.either(s.STRING, s.OBJECT), **s.when("name", s.ANYTHING, s.mapping({"name": s.STRING}))}
_NODE = {
    "agent_class": s.STRING,
    "name*": s.STRING,
    "description": s.STRING,
    "timeout?": s.number(),
    "retry_config?": s.mapping(_RETRY, unknown="report"),
    "rerun_on_resume": s.BOOLEAN,
    "wait_for_output": s.BOOLEAN,
    "input_schema?": _ANY_SCHEMA,
    "output_schema?": _ANY_SCHEMA,
    "state_schema?": _ANY_CODE,
    **{f"{key}_code": _ANY_CODE for key in adk.SCHEMA_KEYS},
}
_FUNCTION_NODE = {
    **{key: shape for key, shape in _NODE.items() if key != "name*"},
    "name?": s.STRING,
    "func_code*": _ANY_CODE,
    "auth_config?": s.OBJECT,
    "require_confirmation": s.either(s.BOOLEAN, _ANY_CODE),
    "parameter_binding": s.choice("state", "node_input"),
}
_UNCHECKED_FIELDS = dict.fromkeys(
    (*adk.NODE_OPTIONS, *adk.SCHEMA_KEYS, "before_agent_callback", "after_agent_callback"), s.ANYTHING
)
_MANAGED = {
    "agent_id*": s.STRING,
    "instruction": s.STRING,
    **dict.fromkeys(("environment", "agent_config", "tools", "mode"), s.ANYTHING),
}
_KEYS: dict[str, dict[str, Shape]] = {
    "LlmAgent": _LLM,
    "SequentialAgent": _COMMON,
    "ParallelAgent": _COMMON,
    "LoopAgent": {**_COMMON, "max_iterations?": s.integer()},
    "BaseAgent": {**_COMMON, **_UNCHECKED_FIELDS},
    "ManagedAgent": {**_COMMON, **_UNCHECKED_FIELDS, **_MANAGED},
    "Workflow": {**_NODE, "edges": s.list_of(s.ANYTHING), "max_concurrency?": s.integer()},
    "FunctionNode": _FUNCTION_NODE,
    "JoinNode": _NODE,
    "Node": {**_NODE, "parallel_worker": s.BOOLEAN, "max_parallel_workers?": s.integer()},
    "BaseNode": _NODE,
}
_STRICT = ("LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent")
ALIASES = {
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
    """The help for each key that is right in another class."""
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
        return s.mapping(_KEYS[name], aliases=ALIASES, hints=_hints(name))
    shape = s.mapping(_KEYS[name], unknown="allow" if is_custom else "report", aliases=ALIASES, hints=_hints(name))
    return {**shape, "x-string-keys": True}


@cache
def schema_of(name: str | None, is_custom: bool = False) -> Schema:
    """The schema of a built-in class or of a subclass of it. None gives what holds for any class."""
    return Schema(_shape(name, is_custom) if name else s.mapping({"agent_class": s.STRING}, unknown="allow"), coerce)


def editor_schema() -> JsonSchema:
    branches = []
    for name in _KEYS:
        spellings = [spelling for spelling, meant in adk.CLASS_SPELLINGS.items() if meant == name]
        branches.append(s.when("agent_class", {"enum": spellings}, _shape(name), by_default=name == "LlmAgent"))
    return s.mapping({"agent_class": {**s.STRING, "examples": list(_KEYS)}}, *branches, unknown="allow")
