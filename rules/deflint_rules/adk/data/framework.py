"""ADK as the Python reader knows it. Classes go by their canonical names."""

from pathlib import Path

from deflint_rules.adk.data.releases import GENAI, PACKAGE
from deflint_rules.common.python.framework import Framework
from deflint_rules.common.python.releases import Table

TABLE = Table(Path(__file__).with_name("google-adk.txt"), PACKAGE, roots=("google.adk",))
FRAMEWORK = Framework(
    "Google ADK",
    ("google.adk", "google.genai"),
    (TABLE, Table(Path(__file__).with_name("google-genai.txt"), GENAI, roots=("google.genai",))),
    replaced={
        "google.adk.tools.built_in_code_execution": "give the agent code_executor=BuiltInCodeExecutor()",
        "google.adk.tools.mcp_tool.mcp_toolset.SseServerParams": "google.adk.tools.mcp_tool.SseConnectionParams",
    },
)

AGENT, NODE, APP = "google.adk.agents.BaseAgent", "google.adk.workflow.BaseNode", "google.adk.apps.App"
KINDS = {
    **{f"google.adk.agents.{name}": name for name in ("LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent")},
    "google.adk.Workflow": "Workflow",
    AGENT: "BaseAgent",
}
"""The classes of agent, each before its base."""
LITE_LLM, MCP_TOOLSETS = "google.adk.models.LiteLlm", ("google.adk.tools.McpToolset", "google.adk.tools.MCPToolset")

_AGENT_HOOK, _TOOL_HOOK = ("callback_context",), ("tool", "args", "tool_context")
CALLBACKS = {
    "before_agent_callback": _AGENT_HOOK,
    "after_agent_callback": _AGENT_HOOK,
    "before_model_callback": (*_AGENT_HOOK, "llm_request"),
    "after_model_callback": (*_AGENT_HOOK, "llm_response"),
    "on_model_error_callback": (*_AGENT_HOOK, "llm_request", "error"),
    "before_tool_callback": _TOOL_HOOK,
    "after_tool_callback": (*_TOOL_HOOK, "tool_response"),
    "on_tool_error_callback": (*_TOOL_HOOK, "error"),
}
"""What each is called with."""
INSTRUCTIONS = ("instruction", "global_instruction")
"""The texts whose placeholders are filled."""
