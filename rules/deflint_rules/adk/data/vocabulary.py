"""The classes, keys and tools that google-adk 2.17 has."""

from __future__ import annotations

from deflint.api import Node, Suggestion, Yaml, near_miss, suggest

SYNTAX = Yaml("1.1")
ROOT_NAME = "root_agent.yaml"
YAML_SUFFIXES = (".yaml", ".yml")

AGENT_CALLBACKS = ("before_agent_callbacks", "after_agent_callbacks")
LLM_CALLBACKS = ("before_model_callbacks", "after_model_callbacks", "before_tool_callbacks", "after_tool_callbacks")
COMMON_KEYS = ("agent_class", "name", "description", "sub_agents", *AGENT_CALLBACKS)
LLM_KEYS = (
    *COMMON_KEYS,
    *("instruction", "model", "model_code", "static_instruction", "tools", "output_key", "include_contents"),
    *("input_schema", "output_schema", "disallow_transfer_to_parent", "disallow_transfer_to_peers"),
    *("generate_content_config", *LLM_CALLBACKS),
)
SCHEMA_KEYS = ("input_schema", "output_schema", "state_schema")
NODE_OPTIONS = ("timeout", "retry_config", "rerun_on_resume", "wait_for_output")
NODE_KEYS = ("agent_class", "name", "description", *NODE_OPTIONS, *SCHEMA_KEYS, *(f"{key}_code" for key in SCHEMA_KEYS))
PYTHON_ONLY_KEYS = (
    *("global_instruction", "planner", "code_executor", "mode", "parallel_worker", "max_parallel_workers"),
    *("on_model_error_callback", "on_tool_error_callback", "on_model_error_callbacks", "on_tool_error_callbacks"),
    *("parent_agent", "state_schema", *NODE_OPTIONS),
)
"""Fields of the LlmAgent class that its YAML form refuses."""

AGENT_CLASSES = {
    "LlmAgent": LLM_KEYS,
    "SequentialAgent": COMMON_KEYS,
    "ParallelAgent": COMMON_KEYS,
    "LoopAgent": (*COMMON_KEYS, "max_iterations"),
    "BaseAgent": COMMON_KEYS,
    "ManagedAgent": (*COMMON_KEYS, "agent_id", "environment", "agent_config", "instruction", "mode"),
}
NODE_CLASSES = {
    "Workflow": (*NODE_KEYS, "edges", "max_concurrency"),
    "FunctionNode": (*NODE_KEYS, "func_code", "auth_config", "require_confirmation", "parameter_binding"),
    "JoinNode": NODE_KEYS,
    "Node": (*NODE_KEYS, "parallel_worker", "max_parallel_workers"),
    "BaseNode": NODE_KEYS,
}
KEYS_OF = {**AGENT_CLASSES, **NODE_CLASSES}
ALL_KEYS = tuple(dict.fromkeys(key for keys in KEYS_OF.values() for key in keys))

_CLASS_MODULES = {
    "Agent": "llm_agent",
    "LlmAgent": "llm_agent",
    "SequentialAgent": "sequential_agent",
    "ParallelAgent": "parallel_agent",
    "LoopAgent": "loop_agent",
    "BaseAgent": "base_agent",
}
CLASS_SPELLINGS = {
    **{name: name for name in (*KEYS_OF, "Agent")},
    **{f"google.adk.agents.{name}": name for name in (*AGENT_CLASSES, "Agent")},
    **{f"google.adk.agents.{module}.{name}": name for name, module in _CLASS_MODULES.items()},
    **{f"google.adk.workflow.{name}": name for name in NODE_CLASSES},
    **{f"google.adk.{name}": name for name in ("Agent", "Workflow")},
}
CLASS_SPELLINGS = {spelling: "LlmAgent" if name == "Agent" else name for spelling, name in CLASS_SPELLINGS.items()}
_TELLTALE_KEYS = {"edges": "Workflow", "max_iterations": "LoopAgent", "func_code": "FunctionNode"}

MCP_TOOLSETS = ("McpToolset", "MCPToolset")
MCP_CONNECTIONS = (
    *("stdio_server_params", "stdio_connection_params"),
    *("sse_connection_params", "streamable_http_connection_params"),
)
FUNCTION_TOOLS = ("FunctionTool", "LongRunningFunctionTool")
BUILT_IN_FUNCTIONS = ("exit_loop", "transfer_to_agent")
BUILT_IN_INSTANCES = (
    *("google_search", "url_context", "enterprise_web_search", "google_maps_grounding", "get_user_choice"),
    *("load_artifacts", "load_memory", "preload_memory", "request_input"),
)
BUILT_IN_TOOLS = (
    *BUILT_IN_INSTANCES,
    *BUILT_IN_FUNCTIONS,
    *("AgentTool", *MCP_TOOLSETS, *FUNCTION_TOOLS, "ExampleTool", "VertexAiSearchTool", "APIHubToolset"),
    *("ApiRegistry", "DiscoveryEngineSearchTool", "ModelConsultTool", "RemoteMcpServer", "TransferToAgentTool"),
    *("VertexAiLoadProfilesTool", "BaseTool", "ToolContext", "AuthToolArguments", "ModelConsultContextConfig"),
    "SearchResultMode",
)
_TOOL_MODULES = {
    "agent_tool": ("AgentTool",),
    "mcp_tool": MCP_TOOLSETS,
    "mcp_tool.mcp_toolset": MCP_TOOLSETS,
    "function_tool": ("FunctionTool",),
    "long_running_tool": ("LongRunningFunctionTool",),
    "example_tool": ("ExampleTool",),
    "vertex_ai_search_tool": ("VertexAiSearchTool",),
    "google_search_tool": ("google_search",),
    "url_context_tool": ("url_context",),
    "exit_loop_tool": ("exit_loop",),
    "load_web_page": ("load_web_page",),
}
TOOL_SPELLINGS = {
    **{f"{prefix}{name}": name for prefix in ("", "google.adk.tools.") for name in BUILT_IN_TOOLS},
    **{f"google.adk.tools.{module}.{name}": name for module, names in _TOOL_MODULES.items() for name in names},
}


def tool_of(item: Node) -> str | None:
    """The built-in tool that an item of `tools` names, however it spells it."""
    return TOOL_SPELLINGS.get(item["name"].text or "")


def class_entry(body: Node) -> Node:
    """The `agent_class` of a definition, or the entry that is a misspelling of it."""
    if "agent_class" not in body:
        for entry in body.entries():
            is_synonym = entry.key in ("class", "type", "agent_type") and entry.text in CLASS_SPELLINGS
            if is_synonym or (entry.key not in ALL_KEYS and near_miss(entry.key, ["agent_class"])):
                return entry
    return body["agent_class"]


def guess_class(written: str) -> Suggestion | None:
    module = written.rpartition(".")[0]
    spellings = [spelling for spelling in CLASS_SPELLINGS if spelling.rpartition(".")[0] == module]
    aliases = {"llm": "LlmAgent", "WorkflowAgent": "Workflow", "SequenceAgent": "SequentialAgent"}
    return suggest(written, spellings, aliases)


def implied_class(body: Node) -> str | None:
    """The class that the keys call for, where `agent_class` was forgotten."""
    if class_entry(body).exists or "instruction" in body:
        return None
    return next((name for key, name in _TELLTALE_KEYS.items() if key in body), None)


def built_in_class(body: Node) -> str | None:
    """The built-in class that a definition names or evidently means. None for any other."""
    entry = class_entry(body)
    if not entry.exists:
        return implied_class(body) or "LlmAgent"
    written = entry.text
    if not written:
        return "LlmAgent" if "instruction" in body or written == "" else None
    if written not in CLASS_SPELLINGS and is_adk_class_name(written) and (guess := guess_class(written)):
        written = guess.word
    return CLASS_SPELLINGS.get(written)


def is_adk_class_name(written: str) -> bool:
    """Whether the name is looked up where every class is known, so that any other name is wrong."""
    return (
        written.rpartition(".")[0] in ("google.adk", "google.adk.agents", "google.adk.workflow") or "." not in written
    )
