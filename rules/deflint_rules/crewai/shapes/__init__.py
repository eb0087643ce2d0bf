"""The keys of an agent and of a task in CrewAI 1.15."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.data import AGENTS, REQUIRED, TASKS, vendor

NAME_KEYS = {
    AGENTS: {"step_callback": "callback", "cache_handler": "cache_handler"},
    TASKS: {"agent": "agent", "output_json": "output_json", "output_pydantic": "output_pydantic"},
}
"""The keys that name one member of the class, with the mark that the member needs."""
NAME_LIST_KEYS = {AGENTS: {"tools": "tool"}, TASKS: {"context": "task", "tools": "tool", "callbacks": "callback"}}
MODEL_KEYS = ("llm", "function_calling_llm")
TIME_KEYS = ("start_time", "end_time")
MODEL_NAME_KEYS = ("model", "model_name", "deployment_name")
MODEL_SETTINGS = ("temperature", "top_p", "base_url", "api_base", "api_key", "provider", "timeout")
STATE_LISTS = ("agent_hidden_state", "agent_readonly_state", "external_editable_state")

_INTEGER = s.integer()
_FILLED: Shape = {"type": "string", "minLength": 1}
_FAILURE_POLICY = s.choice("ignore", "warn", "raise")
_NO_ID: Shape = {"not": {}, "x-message": "is set by CrewAI itself", "x-help": "remove it"}
_IN_PYTHON = "pass it in Python, as a keyword of the constructor"
_CALLBACK = s.pattern(r"\.", "must be a dotted path to a function") | {
    "x-help": {"pattern": f"this key is not matched to methods; {_IN_PYTHON}"}
}
_SECURITY = s.mapping({"fingerprint?": s.either(s.pattern(r"\S", "must not be blank"), s.OBJECT)}, unknown="report")

_MODEL = s.either(
    _FILLED,
    s.mapping(
        {**dict.fromkeys(MODEL_NAME_KEYS, s.ANYTHING), "temperature?": s.number(), "base_url?": s.STRING},
        {
            "if": {
                "type": "object",
                "not": {"anyOf": [{"required": [key]} for key in (*MODEL_NAME_KEYS[1:], "llm_type")]},
            },
            "then": s.needs(
                "model", _FILLED, 'a model\'s settings lack "model"', "add a line such as: model: openai/gpt-6-luna"
            ),
        },
        unknown="allow",
    ),
)
_PLANNING = s.mapping(
    {
        "reasoning_effort": s.choice("low", "medium", "high"),
        "observe_steps?": s.BOOLEAN,
        "max_attempts?": _INTEGER,
        "max_steps": s.integer(1),
        "max_replans": s.integer(0),
        "max_step_iterations": s.integer(1),
        "step_timeout?": _INTEGER,
        **dict.fromkeys(("system_prompt?", "plan_prompt?", "refine_prompt?"), s.STRING),
        "llm?": {keyword: value for keyword, value in _MODEL.items() if keyword != "minLength"},
    },
    unknown="report",
)


def _embedder_string(key: str, *providers: str) -> Shape:
    return s.when("provider", s.choice(*providers), {"properties": {"config": {"properties": {key: s.STRING}}}})


_EMBEDDERS_WITH_CONFIG = ("google-generativeai", "openclip", "roboflow", "sentence-transformer", "text2vec", "voyageai")
_EMBEDDER = s.mapping(
    {
        "provider*": s.choice(
            *vendor.EMBEDDERS,
            aliases={
                **dict.fromkeys(("google", "gemini"), "google-generativeai"),
                "vertexai": "google-vertex",
                "bedrock": "amazon-bedrock",
                "watson": "watsonx",
                "azure_openai": "azure",
            },
        ),
        "config": s.OBJECT,
    },
    s.when(
        "provider", s.choice(*_EMBEDDERS_WITH_CONFIG), s.needs("config", s.ANYTHING, 'this provider needs "config"')
    ),
    _embedder_string(
        "api_key", "azure", "cohere", "huggingface", "jina", "openai", "openrouter", "voyageai", "watsonx"
    ),
    _embedder_string(
        "model_name",
        *("amazon-bedrock", "azure", "cohere", "huggingface", "instructor", "jina", "ollama", "openai"),
        *("openclip", "openrouter", "sentence-transformer", "text2vec"),
    ),
    unknown="report",
)
FILE_SOURCES = ("text_file", "pdf", "csv", "excel", "json")
_PATHS = s.needs("file_paths", s.either(_FILLED, s.list_of(_FILLED, 1)), 'this source needs "file_paths"')
_KNOWLEDGE_SOURCE = s.mapping(
    {"source_type*": s.choice("string", "docling", "csv", "excel", "json", "pdf", "text_file")},
    s.when("source_type", {"const": "string"}, s.needs("content", s.STRING, 'a string source needs "content"')),
    s.when("source_type", s.choice(*FILE_SOURCES), {"if": {"required": ["file_path"]}, "else": _PATHS}),
    unknown="allow",
) | {"x-help": {"type": 'a file name is not enough; build the source in Python and pass "knowledge_sources=" to Agent'}}
_MCP_SERVER = s.either(
    s.pattern(
        r"^(https://|(crewai-amp:)?[a-zA-Z0-9][a-zA-Z0-9_-]*(#[\p{L}\p{N}_-]+)?\n?$)",
        'must be an https:// URL or a name such as "notion#search"',
    ),
    {
        "type": "object",
        "if": {"type": "object", "required": ["url"]},
        "then": {"properties": {"url": s.STRING, "headers": s.nullable(s.map_of(s.STRING))}},
        "else": {
            "properties": {"command": s.STRING, "args": s.STRINGS, "env": s.nullable(s.map_of(s.STRING))},
            "required": ["command"],
            "x-message": {"required": 'an MCP server needs "command" or "url"'},
        },
    },
)
_MEMORY = s.mapping(
    {
        **dict.fromkeys(
            ("recency_weight", "semantic_weight", "importance_weight", "default_importance"), s.number(0, 1)
        ),
        **dict.fromkeys(("consolidation_threshold", "complex_query_threshold"), s.number(0, 1)),
        **dict.fromkeys(("confidence_threshold_high", "confidence_threshold_low"), s.number(0, 1)),
        **dict.fromkeys(("recency_half_life_days", "consolidation_limit"), s.integer(1)),
        **dict.fromkeys(("exploration_budget", "query_analysis_threshold"), s.integer(0)),
        "read_only": s.BOOLEAN,
        "root_scope?": s.STRING,
    },
    unknown="allow",
)
_CHECKPOINT = s.mapping(
    {
        "location": s.STRING,
        "on_events": s.STRINGS,
        "provider": s.ANYTHING,
        "max_checkpoints?": _INTEGER,
        "restore_from?": s.STRING,
    },
    unknown="report",
)
_JSON_TYPE = s.choice("string", "integer", "number", "boolean", "array", "object", "null")
SCHEMA_FIELD = s.mapping(
    {"type": {"if": {"type": "array"}, "then": s.list_of(_JSON_TYPE), "else": s.nullable(_JSON_TYPE)}}, unknown="allow"
)
_STATE = s.mapping({"properties": {"additionalProperties": SCHEMA_FIELD}}, unknown="allow") | {
    "x-help": {"type": 'write a JSON Schema, with a field for each name under "properties"'}
}

_AGENT = s.mapping(
    {
        **dict.fromkeys(("role*", "goal*", "backstory*", "date_format"), s.STRING),
        "llm?": _MODEL,
        "function_calling_llm?": _PLANNING["properties"]["llm"] | {"type": ["string", "object"]},
        "router_llm?": _MODEL,
        "state_token_budget": s.integer(1),
        "tools?": s.STRINGS,
        "step_callback?": _FILLED,
        "cache_handler?": s.either(_FILLED, s.OBJECT),
        **dict.fromkeys(("verbose", "allow_delegation", "cache", "respect_context_window", "inject_date"), s.BOOLEAN),
        **dict.fromkeys(("use_better_compaction", "planning", "conversational", "artifacts"), s.BOOLEAN),
        "use_system_prompt?": s.BOOLEAN,
        **dict.fromkeys(("max_iter", "max_retry_limit", "guardrail_max_retries"), _INTEGER),
        **dict.fromkeys(("max_rpm?", "max_tokens?", "max_execution_time?"), _INTEGER),
        **dict.fromkeys(("system_template?", "prompt_template?", "response_template?"), s.STRING),
        **dict.fromkeys(("guardrail?", "from_repository?"), s.STRING),
        "memory?": s.either(s.BOOLEAN, _MEMORY),
        "checkpoint?": s.either(s.BOOLEAN, _CHECKPOINT),
        "tool_failure_policy?": _FAILURE_POLICY,
        "planning_config?": _PLANNING,
        "embedder?": _EMBEDDER,
        "knowledge_config?": s.mapping({"results_limit": _INTEGER, "score_threshold": s.number()}, unknown="report"),
        "security_config": _SECURITY,
        "knowledge_sources?": s.list_of(_KNOWLEDGE_SOURCE),
        "skills?": s.list_of(
            s.either(s.STRING, s.mapping({"frontmatter*": s.OBJECT, "path*": s.STRING}, unknown="allow")), 1
        ),
        "apps?": s.list_of(s.pattern(r"^[^/]*/?[^/]*$", 'must be "app" or "app/action"')),
        "mcps?": s.list_of(_MCP_SERVER),
        "a2a?": s.either(s.OBJECT, s.list_of(s.OBJECT)),
        "callbacks": s.list_of(_CALLBACK | {"type": ["string", "null"]}),
        "executor_class": s.choice("AgentExecutor", aliases={"CrewAgentExecutor": "AgentExecutor"}),
        **dict.fromkeys(("reasoning", "multimodal", "allow_code_execution?"), s.BOOLEAN),
        "max_reasoning_attempts?": _INTEGER,
        "code_execution_mode": s.choice("safe", "unsafe"),
        "i18n": s.OBJECT,
        "state?": _STATE,
        **dict.fromkeys((*STATE_LISTS, "tools_requiring_approval"), s.STRINGS),
    },
    unknown="report",
    aliases={
        **dict.fromkeys(("model", "model_name", "llm_model", "llm_config"), "llm"),
        **dict.fromkeys(("max_iterations", "max_iters", "iterations"), "max_iter"),
        **dict.fromkeys(("background", "story", "persona"), "backstory"),
        **dict.fromkeys(("objective", "purpose"), "goal"),
        **dict.fromkeys(("delegation", "can_delegate"), "allow_delegation"),
        **dict.fromkeys(("max_retries", "retries"), "max_retry_limit"),
    },
    hints={
        **dict.fromkeys(MODEL_SETTINGS, 'make "llm" a mapping with "model", and move this key into it'),
        "name": 'remove it; an agent goes by its entry\'s key and its "role"',
        **dict.fromkeys(("rules", "instructions", "constraints", "description"), 'move the text into "backstory"'),
        **dict.fromkeys(("expected_output", "output_file", "context"), "move it to a task"),
    },
)

_FILE_ARTIFACTS = ("image", "file")
_NEEDS_FILE = s.needs("file_path", _FILLED, 'this kind of artifact needs "file_path"')
_ARTIFACT = s.mapping(
    {
        "identifier*": s.pattern(
            r"^[a-z0-9][a-z0-9_.-]{0,63}$", 'must be a lower-case name of up to 64 characters, such as "weekly-report"'
        ),
        "title*": s.STRING,
        "kind*": s.choice("markdown", "html", "svg", "json", "a2ui", "text", "csv", "image", "pdf", "file"),
        "file_path?": s.STRING,
    },
    s.when("kind", s.choice(*_FILE_ARTIFACTS), _NEEDS_FILE),
    unknown="report",
)
_TASK = s.mapping(
    {
        **dict.fromkeys(("description*", "expected_output*", "name?", "output_file?", "guardrail?"), s.STRING),
        "agent?": _FILLED,
        **dict.fromkeys(("context?", "tools?"), s.STRINGS),
        **dict.fromkeys(("output_json", "output_pydantic", "callbacks", "response_model", "converter_cls"), s.ANYTHING),
        **dict.fromkeys(("async_execution?", "human_input?", "markdown?", "create_directory?"), s.BOOLEAN),
        "allow_crewai_trigger_context?": s.BOOLEAN,
        "guardrails?": s.either(s.STRING, s.STRINGS),
        "guardrail_max_retries": _INTEGER,
        "max_retries?": _INTEGER,
        "callback?": _CALLBACK,
        "tool_failure_policy?": _FAILURE_POLICY,
        "artifact?": s.either(s.BOOLEAN, _ARTIFACT),
        "input_files": s.OBJECT,
        "security_config": _SECURITY,
    },
    unknown="report",
    aliases={
        **dict.fromkeys(("depends_on", "dependencies", "requires", "after", "context_from"), "context"),
        **dict.fromkeys(("assigned_to", "assigned_agent", "agent_name"), "agent"),
        **dict.fromkeys(("expected_result", "expected"), "expected_output"),
        **dict.fromkeys(("output_path", "file"), "output_file"),
        **dict.fromkeys(("prompt", "task"), "description"),
        "async": "async_execution",
    },
    hints={
        **dict.fromkeys(("rules", "instructions", "steps", "constraints"), 'move the text into "description"'),
        **dict.fromkeys(("llm", "model", "verbose", "max_iter", "allow_delegation"), "set it on the agent"),
        "output_format": 'describe the format in "expected_output"',
        **dict.fromkeys(("input", "inputs"), 'write {name} in "description", and pass the value to kickoff'),
    },
)

_TIME = s.either(s.pattern(r"^[-+.0-9]", "must be a date and time"), s.number()) | {"x-strict": True}
_AGENT_STATE = {
    "id": _NO_ID,
    **dict.fromkeys(("agent_executor?", "tools_handler"), s.OBJECT),
    "knowledge?": s.mapping({"collection_name*": s.ANYTHING, "sources*": s.ANYTHING}, unknown="allow")
    | {"x-help": {"type": 'move the text into "backstory", or pass "knowledge_sources=" to Agent in Python'}},
    "knowledge_storage": {"const": None, "x-message": "can be set only in Python", "x-help": "remove it"},
    **dict.fromkeys(("checkpoint_kickoff_event_id?", "knowledge_search_query?"), s.STRING),
    **dict.fromkeys(("agent_knowledge_context?", "crew_knowledge_context?"), s.STRING),
    **dict.fromkeys(("execution_context?", "checkpoint_executor_state?"), s.OBJECT),
    "config": s.ANYTHING,
    "crew?": s.either(s.STRING, s.OBJECT),
    "entity_type": s.choice("agent"),
    "tools_results": s.list_of(s.OBJECT),
    "adapted_agent": s.BOOLEAN,
}
_TASK_STATE = {
    "id": _NO_ID,
    "output?": s.mapping({"description*": s.STRING, "agent*": s.STRING}, unknown="allow")
    | {"x-help": {"type": 'this key holds a finished task\'s result; use "expected_output" or "output_file"'}},
    **dict.fromkeys(("used_tools", "tools_errors", "delegations", "retry_count"), _INTEGER),
    **dict.fromkeys(("prompt_context?", "checkpoint_input_description?"), s.STRING),
    **dict.fromkeys(("checkpoint_original_description?", "checkpoint_original_expected_output?"), s.STRING),
    **dict.fromkeys(("start_time?", "end_time?"), _TIME),
    "config": s.ANYTHING,
    "processed_by_agents": s.STRINGS,
}

ENTRY = {AGENTS: Schema(_AGENT, lax.coerce), TASKS: Schema(_TASK, lax.coerce)}
STATE = {
    AGENTS: Schema(s.mapping(_AGENT_STATE, unknown="allow"), lax.coerce),
    TASKS: Schema(s.mapping(_TASK_STATE, unknown="allow"), lax.coerce),
}
"""CrewAI's own fields. They are not unknown keys, and they stand apart so that they are never suggested."""
_NOTE: Shape = {"properties": {"when": s.STRING}}
SEVERAL_MODELS = Schema(
    s.either(s.list_of({"allOf": [_MODEL, _NOTE]}, 1), s.map_of(s.either(s.STRING, s.OBJECT) | _NOTE)), lax.coerce
)
"""What `llm` is checked against where it names several."""
MODEL_CALL = Schema(
    s.mapping(
        {"model": {"minLength": 1}, **dict.fromkeys(("temperature?", "top_p?", "timeout?"), s.number())},
        unknown="allow",
    ),
    lax.coerce,
)
"""The arguments of `LLM` that every provider reads alike."""
UNRENDERED_PDF = Schema(_NEEDS_FILE)
"""What a PDF artifact needs in a release that cannot make one from text."""


def with_several_models(keys: dict[str, Shape]) -> dict[str, Shape]:
    return keys | {"llm": {"anyOf": [keys["llm"], SEVERAL_MODELS.definition]}} if "llm" in keys else keys


def for_editors(kind: str) -> Shape:
    """A whole file. No key is required, since an editor cannot see what Python supplies."""
    entry = {keyword: value for keyword, value in ENTRY[kind].definition.items() if keyword != "required"}
    entry["properties"] = with_several_models(entry["properties"])
    needed = ", ".join(REQUIRED[kind])
    return {
        "title": f"CrewAI {kind}",
        "type": "object",
        "additionalProperties": entry | {"description": f"Needs {needed}, from here or from Python."},
    }
