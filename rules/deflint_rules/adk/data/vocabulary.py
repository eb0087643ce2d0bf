"""The classes, keys and tools of ADK, as its loader makes them of the vendor's tables."""

from __future__ import annotations

import re

from deflint.api import Node, Suggestion, Yaml, near_miss, suggest
from deflint_rules.adk.data import vendor

SYNTAX = Yaml("1.1")
ROOT_NAME = "root_agent.yaml"
STDIO_VARIABLE = "ADK_ALLOW_CONFIG_STDIO_MCP_SERVERS"
YAML_SUFFIXES = (".yaml", ".yml")

COMMON_KEYS = vendor.COMMON_KEYS
AGENT_CLASSES: dict[str, tuple[str, ...]] = {name: (*COMMON_KEYS, *keys) for name, keys in vendor.AGENT_KEYS.items()}
AGENT_CLASSES["ManagedAgent"] += tuple(key for key in vendor.MANAGED_AGENT_FIELDS if key != "tools")
LLM_KEYS = AGENT_CLASSES["LlmAgent"]
AGENT_CALLBACKS = tuple(key for key in COMMON_KEYS if key.endswith("_callbacks"))
LLM_CALLBACKS = tuple(key for key in vendor.AGENT_KEYS["LlmAgent"] if key.endswith("_callbacks"))
_UNLISTED = [key for key in vendor.LLM_FIELDS_IN_PYTHON_ONLY if f"{key}s" not in LLM_KEYS]
PYTHON_ONLY_KEYS = (*_UNLISTED, *(f"{key}s" for key in _UNLISTED if key.endswith("_callback")))
"""Fields of the LlmAgent class that its YAML form refuses."""
SCHEMA_KEYS = tuple(key for key in vendor.BASE_NODE_FIELDS if key.endswith("_schema"))
NODE_OPTIONS = tuple(key for key in vendor.BASE_NODE_FIELDS if key not in (*COMMON_KEYS, *SCHEMA_KEYS))
NODE_KEYS = ("agent_class", *vendor.BASE_NODE_FIELDS, *(f"{key}_code" for key in SCHEMA_KEYS))
NODE_CLASSES = {
    name: (*NODE_KEYS, *(key for key in keys if key != "graph")) for name, keys in vendor.NODE_FIELDS.items()
}
NODE_CLASSES["FunctionNode"] += ("func_code",)
KEYS_OF = {**AGENT_CLASSES, **NODE_CLASSES}
ALL_KEYS = tuple(dict.fromkeys(key for keys in KEYS_OF.values() for key in keys))

_CLASS_MODULES = {**vendor.AGENT_MODULES, "Agent": vendor.AGENT_MODULES["LlmAgent"]}
CLASS_SPELLINGS = {
    **{name: name for name in (*KEYS_OF, "Agent")},
    **{f"google.adk.agents.{name}": name for name in (*AGENT_CLASSES, "Agent")},
    **{f"google.adk.agents.{module}.{name}": name for name, module in _CLASS_MODULES.items() if module[0] != "_"},
    **{f"google.adk.workflow.{name}": name for name in NODE_CLASSES},
    **{f"google.adk.{name}": name for name in ("Agent", "Workflow")},
}
CLASS_SPELLINGS = {spelling: "LlmAgent" if name == "Agent" else name for spelling, name in CLASS_SPELLINGS.items()}
_CLASS_WORDS = {
    **{
        name.removesuffix("Agent").lower(): name
        for name in ("LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent", "Workflow")
    },
    "WorkflowAgent": "Workflow",
    "SequenceAgent": "SequentialAgent",
}
_TELLTALE_KEYS = {"edges": "Workflow", "max_iterations": "LoopAgent", "func_code": "FunctionNode"}

RUN_ALL = ("SequentialAgent", "ParallelAgent", "LoopAgent")
"""The classes that call no model, and run each of their sub-agents."""

MCP_TOOLSETS = ("McpToolset", "MCPToolset")
MCP_CONNECTIONS = (
    *("stdio_server_params", "stdio_connection_params"),
    *("sse_connection_params", "streamable_http_connection_params"),
)
FUNCTION_TOOLS = ("FunctionTool", "LongRunningFunctionTool")
BUILT_IN_FUNCTIONS, BUILT_IN_INSTANCES = vendor.TOOL_FUNCTIONS, vendor.TOOL_INSTANCES
BUILT_IN_TOOLS = (*BUILT_IN_INSTANCES, *BUILT_IN_FUNCTIONS, *vendor.TOOL_CLASSES)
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


def gemini_meant(model: str) -> str | None:
    """The Gemini model that a name is, or nearly is."""
    parts = re.fullmatch(r"([A-Za-z]+)[-_ ]?(\d[\w. -]*)", model)
    if parts and (parts[1] == "gemini" or near_miss(parts[1], ["gemini"])):
        return "gemini-" + re.sub("[_ ]", "-", parts[2].lower())
    return None


def class_entry(body: Node) -> Node:
    """The `agent_class` of a definition, or the entry that is a misspelling of it."""
    if "agent_class" not in body:
        for entry in body.entries():
            is_synonym = entry.key in ("class", "type", "agent_type") and (
                entry.text in CLASS_SPELLINGS or entry.text in _CLASS_WORDS
            )
            if is_synonym or (entry.key not in ALL_KEYS and near_miss(entry.key, ["agent_class"])):
                return entry
    return body["agent_class"]


def guess_class(written: str) -> Suggestion | None:
    module = written.rpartition(".")[0]
    spellings = [spelling for spelling in CLASS_SPELLINGS if spelling.rpartition(".")[0] == module]
    return suggest(written, spellings, _CLASS_WORDS)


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
