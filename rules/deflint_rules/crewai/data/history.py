"""What changed between CrewAI's releases. Each number is the first release that has the change."""

from deflint_rules.crewai.data import AGENTS, CREW, TASKS

NEWEST = "1.15.56"
"""The newest that we know. What it adds to the release behind `vendor` is written by hand, from its source."""
RESOLVES_NAMES = "0.51"
"""Also the first in which a crew's `verbose` is a boolean, not a level."""
TAKES_MODEL_NAMES = {"llm": "0.60", "function_calling_llm": "0.114"}
REFUSES_MANAGER_TOOLS = "0.60"
CHECKS_OUTPUT_FILE = "0.95"
"""Also the first that fills the placeholders in it."""
LEAVES_STR_FORMAT = dict.fromkeys(("role", "goal", "backstory", "description"), "0.114") | {"expected_output": "0.95"}
NEEDS_CREW_BASE = "0.80"
NEEDS_EVERY_INPUT = "0.114"
TAKES_WORDED_GUARDRAIL = "0.118"
# The releases just before these were not examined, and get the benefit of the doubt.
MAY_TAKE_MODEL_MAPPING, TAKES_MODEL_MAPPING = "1.15.31", "1.15.44"
MAY_TAKE_DOTS_IN_NAMES = MAY_RENDER_PDF = "1.15.45"
UNEXAMINED_BEFORE = {"1.15.44": "1.15.31", "1.15.52": "1.15.45", "1.15.55": "1.15.54"}
MAY_TAKE_SEVERAL_MODELS = "1.15.54"

REFUSES_MANAGER_AMONG_AGENTS, NEEDS_AGENTS = "0.30", "0.36"
CHECKS_ORDER = HAS_RAW_OUTPUT = "0.41"
USES_LITELLM, DROPS_LITELLM, SERVES_COMPATIBLE_PROVIDERS = "0.60", "1.0", "1.12"
CHECKS_MODEL_SETTINGS = "1.13"
REFUSES_SELF_LISTENING = "1.15.2"
CHECKS_OBJECTS = {
    "tools": "0.105",
    "guardrail": "0.118",
    **dict.fromkeys(("llm", "manager_llm"), "1.11.1"),
    **dict.fromkeys(("function_calling_llm", "planning_llm", "chat_llm"), "1.13"),
}
"""An earlier release takes other objects under these keywords, such as LangChain's."""
MODEL_VARIABLES = ("MODEL", "MODEL_NAME", "OPENAI_MODEL_NAME")
READS_MODEL = "0.79.4"
"""Earlier releases read only the last of them."""
DEFAULT_MODELS = {
    "1.15.31": "openai/gpt-6-luna",
    "1.2": "openai/gpt-4.1-mini",
    "0.63": "openai/gpt-4o-mini",
    "0.32": "openai/gpt-4o",
    "0": "openai/gpt-4",
}
"""That of an agent which names none, the newest first."""

MAY_READ_DECLARATIONS, READS_DECLARATIONS = "1.14.8", "1.15.0"
"""JSON crews and flows. The first is for its pre-releases."""
NEEDS_DEFINITION = "1.15.1"
FILLS_INSIDE_TEXT = "1.15.2"
"""Before it, `${...}` in a flow counts only as a whole value."""
HAS_NOW, TAKES_PLATFORM_TOOLS, TAKES_APP_ACTIONS = "1.15.19", "1.15.22", "1.15.29"
TAKES_BOM = RUNS_ONE_AGENT = "1.15.44"
TAKES_MCP_AUTH = "1.15.52"

_NEW_KEYS: dict[str, dict[str, tuple[str, ...]]] = {
    CREW: {"1.15.9": ("tool_failure_policy",), "1.15.44": ("artifacts",)},
    AGENTS: {
        "0.60": ("respect_context_window", "use_system_prompt"),
        "0.76": ("code_execution_mode",),
        "0.85": ("knowledge_sources",),
        "0.95": ("multimodal",),
        "0.100": ("embedder", "knowledge", "knowledge_storage"),
        "0.108": ("security_config",),
        "0.114": ("callbacks",),
        "0.117": ("knowledge_config", "adapted_agent", "agent_knowledge_context", "crew_knowledge_context"),
        "0.120": ("from_repository", "knowledge_search_query"),
        "0.121": ("reasoning", "max_reasoning_attempts", "inject_date", "date_format"),
        "0.130": ("guardrail", "guardrail_max_retries"),
        "1.0": ("apps", "mcps"),
        "1.3": ("a2a",),
        "1.8": ("executor_class",),
        "1.10": ("memory",),
        "1.11": ("planning", "planning_config"),
        "1.12": ("skills",),
        "1.13": ("entity_type", "execution_context"),
        "1.14": ("checkpoint", "checkpoint_kickoff_event_id"),
        "1.15.9": ("tool_failure_policy",),
        "1.15.29": ("use_better_compaction",),
        "1.15.44": ("artifacts", "conversational"),
        "1.15.52": (
            *("state", "agent_hidden_state", "agent_readonly_state", "external_editable_state"),
            *("tools_requiring_approval", "checkpoint_executor_state"),
        ),
        "1.15.55": ("router_llm", "state_token_budget"),
    },
    TASKS: {
        "0.95": ("guardrail", "max_retries", "retry_count", "start_time", "end_time"),
        "0.108": ("security_config",),
        "0.121": ("markdown",),
        "0.148": ("create_directory",),
        "0.165": ("allow_crewai_trigger_context",),
        "0.175": ("guardrail_max_retries",),
        "1.0": ("guardrails",),
        "1.3": ("response_model",),
        "1.9": ("input_files",),
        "1.14": ("checkpoint_original_description", "checkpoint_original_expected_output"),
        "1.15.9": ("tool_failure_policy",),
        "1.15.44": ("artifact", "checkpoint_input_description"),
    },
}
FIRST_RELEASE = {kind: {key: at for at, keys in new.items() for key in keys} for kind, new in _NEW_KEYS.items()}
"""An earlier release drops the key, whatever its value."""
CHECKED_SINCE: dict[str, dict[str, str]] = {
    AGENTS: {
        "use_stop_words": "0.65",
        "embedder_config": "0.100",
        "embedder": "1.0",
        **dict.fromkeys(
            ("memory", "crew", "agent_executor", "tools_handler", "tools_results", "knowledge_storage"), "1.14"
        ),
    },
    TASKS: {},
    CREW: {"embedder": "1.0"},
}
"""An earlier release has the key, with other values than ours."""

_NO_CODE = "remove it; CrewAI no longer runs code itself"
DEPRECATIONS = {
    AGENTS: {
        "reasoning": ("1.11", 'use "planning" or "planning_config"'),
        "max_reasoning_attempts": ("1.11", 'set "max_attempts" under "planning_config"'),
        "multimodal": ("1.9", 'remove it, and pass files to the task as "input_files"'),
        "allow_code_execution": ("1.14", _NO_CODE),
        "code_execution_mode": ("1.14", _NO_CODE),
        "function_calling_llm": ("1.14.5", 'remove it; "llm" calls the tools'),
        "i18n": ("1.14.4", "remove it"),
    },
    CREW: {"function_calling_llm": ("1.14.5", 'remove it; each agent\'s "llm" calls the tools')},
    TASKS: {"max_retries": ("0.175", 'rename it to "guardrail_max_retries"')},
}
"""Since when, and what to do instead."""
