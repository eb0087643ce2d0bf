"""What the SDK's calls take, and what to say about the usual mistakes."""

from pathlib import Path

from deflint_rules.common.python.releases import Table

TABLE = Table(Path(__file__).with_name("openai-agents.txt"), "openai-agents", roots=("agents",))

AGENT, FUNCTION_TOOL, HANDOFF = "agents.Agent", "agents.function_tool", "agents.handoff"
CLONE, AS_TOOL = f"{AGENT}.clone", f"{AGENT}.as_tool"
SETTINGS = "agents.ModelSettings"
CONTEXTS = ("agents.RunContextWrapper", "agents.tool_context.ToolContext")
RUNS = tuple(f"agents.Runner.{name}" for name in ("run", "run_sync", "run_streamed"))
SERVERS = tuple(f"agents.mcp.MCPServer{name}" for name in ("Stdio", "Sse", "StreamableHttp"))
HOSTED_TOOLS = tuple(
    f"agents.{name}Tool"
    for name in (
        *("ApplyPatch", "CodeInterpreter", "Computer", "Custom", "FileSearch", "HostedMCP", "ImageGeneration"),
        *("LocalShell", "ProgrammaticToolCalling", "Shell", "ToolSearch", "WebSearch"),
    )
)
LITELLM = "agents.extensions.models.litellm_model.LitellmModel"
ANY_LLM = "agents.extensions.models.any_llm_model.AnyLLMModel"
CHAT_MODELS = ("agents.OpenAIChatCompletionsModel", LITELLM)
PROVIDERS = {
    **dict.fromkeys((CHAT_MODELS[0], "agents.OpenAIResponsesModel", "agents.OpenAIResponsesWSModel"), "openai"),
    **dict.fromkeys((LITELLM, ANY_LLM), ""),
}
"""For each class of model. It is empty where the name decides."""
LIBRARIES = {"litellm": ("0.0.12", "litellm"), "any-llm": ("0.13.1", "any-llm-sdk")}
"""For each prefix but `openai`, which is also the name of an extra: its first release, and its package."""
DEFAULT_MODELS = {"0.20": "gpt-5.6-luna", "0.16": "gpt-5.4-mini", "0.2.9": "gpt-4.1", "0": "gpt-4o"}
"""By the first release that has each."""
CHECKS_TYPES = "0.2.7"
"""From this release, `Agent` checks its arguments."""
BEHAVIOURS = ("run_llm_again", "stop_on_first_tool")

RESULTS = {
    CLONE: AGENT,
    AS_TOOL: "agents.FunctionTool",
    FUNCTION_TOOL: "agents.FunctionTool",
    HANDOFF: "agents.Handoff",
    "agents.input_guardrail": "agents.InputGuardrail",
    "agents.output_guardrail": "agents.OutputGuardrail",
}
HINTS = {
    AGENT: {
        **{
            key: f"give it as model_settings=ModelSettings({key}=...)"
            for key in ("temperature", "top_p", "max_tokens", "tool_choice", "parallel_tool_calls", "reasoning")
        },
        **dict.fromkeys(("system_prompt", "system_message", "instruction"), "instructions"),
        **dict.fromkeys(("response_format", "result_type", "output_schema"), "output_type"),
        **dict.fromkeys(("context", "max_turns", "session", "run_config"), "give it to Runner.run"),
        **dict.fromkeys(("api_key", "base_url"), "give it to the client of an OpenAIChatCompletionsModel"),
        "description": "handoff_description",
        "functions": "tools",
        "llm": "model",
        "guardrails": "write input_guardrails or output_guardrails",
    },
    **{
        name: dict.fromkeys(("command", "args", "env", "url", "headers"), "put it into params={...}")
        for name in SERVERS
    },
    FUNCTION_TOOL: {"name": "name_override", "description": "description_override", "strict": "strict_mode"},
    AS_TOOL: {"name": "tool_name", "description": "tool_description"},
    HANDOFF: {"name": "tool_name_override", "description": "tool_description_override"},
}
