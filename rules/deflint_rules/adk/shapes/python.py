"""What ADK's classes take in Python. Their keywords come from the table of releases."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.adk.data.framework import AGENT, APP, CALLBACKS, INSTRUCTIONS, NODE
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.agents import ALIASES
from deflint_rules.common import shapes as s
from deflint_rules.common.lax import coerce
from deflint_rules.common.python.checks import TEXT, Takes, list_of

_FUNCTION = Takes("a function", "function class")
_TOOLS = ("google.adk.tools.BaseTool", "google.adk.tools.base_toolset.BaseToolset", NODE)
ROOT = Takes("an agent", classes=(AGENT, NODE))
_IN_ANY_AGENT = {
    "name": TEXT,
    "description": TEXT,
    "sub_agents": list_of(Takes("an agent", classes=(AGENT,))),
    **dict.fromkeys(CALLBACKS, Takes("a function", "function class none list tuple set", items=_FUNCTION)),
}
_IN_LLM_AGENT = {
    **_IN_ANY_AGENT,
    "model": Takes("a model's name or a model", "text", ("google.adk.models.BaseLlm",), ("langchain", "openai.")),
    **dict.fromkeys(INSTRUCTIONS, Takes("text or a function", "text function class")),
    "static_instruction": Takes("text or content", "text list tuple mapping none", None),
    "tools": list_of(
        Takes("a function or a tool", "function class", _TOOLS, help="give the function or the tool itself")
    ),
    "output_key": Takes("text", "text none"),
    "input_schema": Takes("a pydantic class", "class none"),
    "output_schema": Takes("a class", "class mapping none", ("google.genai.types.Schema",)),
    "generate_content_config": Takes("a GenerateContentConfig", "mapping none", None),
    "planner": Takes("a planner", "none", ("google.adk.planners.BasePlanner",)),
    "code_executor": Takes("a code executor", "none", ("google.adk.code_executors.BaseCodeExecutor",)),
}
_PLUGINS = Takes("a plugin", classes=("google.adk.plugins.BasePlugin",))
TAKEN: dict[str, dict[str, Takes]] = {
    "google.adk.agents.LlmAgent": _IN_LLM_AGENT,
    AGENT: _IN_ANY_AGENT,
    "google.adk.Workflow": {"name": TEXT, "edges": list_of(Takes("a chain or an Edge", "tuple list", None))},
    NODE: {"name": TEXT, "description": TEXT},
    APP: {"name": TEXT, "root_agent": ROOT, "plugins": list_of(_PLUGINS)},
    "google.adk.Runner": {"agent": ROOT._replace(kinds="none")},
    "google.adk.tools.AgentTool": {"agent": ROOT},
    "google.adk.tools.FunctionTool": {"func": Takes("a function", "function class none", None)},
    "google.adk.models.BaseLlm": {"model": TEXT},
    "google.adk.planners.BuiltInPlanner": {"thinking_config": Takes("a ThinkingConfig", "mapping none", None)},
    "google.adk.tools.mcp_tool.SseConnectionParams": {"url": TEXT},
    "google.adk.tools.mcp_tool.StreamableHTTPConnectionParams": {"url": TEXT},
}
"""By class, each before its base."""

CONNECTION = {
    "connection_params": Takes(
        "the parameters of a connection", classes=None, help="give SseConnectionParams(url=...) or the like"
    )
}
"""A toolset takes anything, and fails only when it connects."""

VALUES = Schema(
    s.mapping(
        {
            "include_contents": s.choice("default", "none"),
            "mode?": s.choice("chat", "task", "single_turn"),
            "max_iterations?": s.integer(),
            "timeout?": s.number(),
            **dict.fromkeys(("disallow_transfer_to_parent", "disallow_transfer_to_peers"), s.BOOLEAN),
        },
        unknown="allow",
    ),
    coerce,
)
GENERATION = Schema(genai.GENERATION, coerce)

_IN_CONFIG = ("temperature", "top_p", "top_k", "max_output_tokens", "max_tokens", "safety_settings", "thinking_config")
HINTS = {
    **{key: meant for key, meant in ALIASES.items() if meant != "func_code"},
    **dict.fromkeys(_IN_CONFIG, "move it into generate_content_config=types.GenerateContentConfig(...)"),
    **{f"{key}s": key for key in CALLBACKS},
    "response_schema": "output_schema",
}
WORKFLOW_HINTS = {**HINTS, **dict.fromkeys(_IN_LLM_AGENT, "this agent calls no model; move it to an LlmAgent")}
