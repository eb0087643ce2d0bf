"""Pydantic AI's providers, and what to say about the usual mistakes."""

from pathlib import Path

from deflint_rules.common.python.releases import Table

TABLE = Table(
    Path(__file__).with_name("pydantic-ai-slim.txt"), "pydantic-ai", "pydantic-ai-slim", roots=("pydantic_ai",)
)

AGENT, TOOL, TOOLSET, CONTEXT = (f"pydantic_ai.{name}" for name in ("Agent", "Tool", "FunctionToolset", "RunContext"))
SETTINGS = "pydantic_ai.ModelSettings"
RUNS = ("run", "run_sync", "run_stream", "run_stream_sync", "run_stream_events", "iter")
ADDING_TOOLS = ("tool", "tool_plain", "add_function", "add_tool")
ADDING_PROMPTS = ("instructions", "system_prompt")
WRAPPING = ("prefixed", "renamed", "filtered", "prepared", "approval_required", "defer_loading", "with_metadata")
"""The methods that give a toolset around another."""
RESULTS = {
    f"{owner}.{name}": "pydantic_ai.WrapperToolset"
    for owner in (TOOLSET, "pydantic_ai.mcp.MCPToolset")
    for name in WRAPPING
}

BARE_NAMES = ("gpt", "o1", "o3", "claude", "gemini")
"""Before 2.0, a name that starts so needs no provider."""
RENAMED_PROVIDERS = {
    **dict.fromkeys(("gemini", "google-gla", "google-genai"), "google"),
    **dict.fromkeys(("google-vertex", "vertexai"), "google-cloud"),
    "grok": "xai",
    "claude": "anthropic",
}
PACKAGES = {
    "anthropic": "anthropic",
    "bedrock": "boto3",
    "cohere": "cohere",
    "google": "google-genai",
    "groq": "groq",
    "huggingface": "huggingface-hub",
    "mistral": "mistralai",
    "openai": "openai",
    "xai": "xai-sdk",
}
"""By the extra that brings each."""
EXTRAS = {
    **{name: name for name in PACKAGES},
    "google_cloud": "google",
    **dict.fromkeys(
        (
            *("alibaba", "azure", "cerebras", "deepseek", "fireworks", "github", "grok", "heroku", "litellm"),
            *(
                "moonshotai",
                "nebius",
                "ollama",
                "openrouter",
                "ovhcloud",
                "sambanova",
                "together",
                "vercel",
                "vllm",
                "zai",
            ),
        ),
        "openai",
    ),
}
"""By the module of a provider."""
IN_FULL_PACKAGE = ("openai", "anthropic", "google")
"""The extras that `pydantic-ai` brings from 2.0. Before, it brought them all."""

_TOOLSET = "use pydantic_ai.mcp.MCPToolset, and list it under toolsets"
REPLACED = {
    "pydantic_ai.models.openai.OpenAIModel": "pydantic_ai.models.openai.OpenAIChatModel",
    "pydantic_ai.models.openai.OpenAIModelSettings": "pydantic_ai.models.openai.OpenAIChatModelSettings",
    **dict.fromkeys(
        ("pydantic_ai.models.gemini", "pydantic_ai.models.vertexai"), "pydantic_ai.models.google.GoogleModel"
    ),
    "pydantic_ai.providers.google_gla": "pydantic_ai.providers.google.GoogleProvider",
    "pydantic_ai.providers.google_vertex": "pydantic_ai.providers.google_cloud.GoogleCloudProvider",
    "pydantic_ai.providers.grok": "pydantic_ai.providers.xai.XaiProvider",
    **{f"pydantic_ai.mcp.MCPServer{name}": _TOOLSET for name in ("", "Stdio", "SSE", "StreamableHTTP", "HTTP")},
    "pydantic_ai.mcp.load_mcp_servers": "pydantic_ai.mcp.load_mcp_toolsets",
    "pydantic_ai.usage.Usage": "pydantic_ai.usage.RunUsage",
    "pydantic_ai.ag_ui": "import from pydantic_ai.ui.ag_ui",
    "pydantic_ai.builtin_tools": "import from pydantic_ai.native_tools",
    "pydantic_ai.Agent.run_mcp_servers": "write `async with agent:`",
}
_RENAMED = {"result_type": "output_type", "response_model": "output_type", "response_format": "output_type"}
_IN_PROVIDER = {
    key: f"give it to the provider, as in provider=OpenAIProvider({key}=...)"
    for key in ("base_url", "api_key", "openai_client", "http_client")
}
HINTS = {
    AGENT: {
        **_RENAMED,
        **{key: f'give it as model_settings={{"{key}": ...}}' for key in ("temperature", "top_p", "max_tokens")},
        "result_retries": 'write retries={"output": ...}, or before 2.0 output_retries=',
        "output_retries": 'write retries={"output": ...}',
        **{
            key: f"write capabilities=[{name}(...)], from pydantic_ai.capabilities"
            for key, name in {
                "instrument": "Instrumentation",
                "history_processors": "ProcessHistory",
                "builtin_tools": "NativeTool",
                "prepare_tools": "PrepareTools",
                "event_stream_handler": "ProcessEventStream",
            }.items()
        },
        **dict.fromkeys(("api_key", "base_url"), "give it to the provider of the model"),
        "mcp_servers": "toolsets",
        "deps": "give it to the run, and its class here as deps_type",
        "llm": "model",
    },
    **{f"{AGENT}.{name}": _RENAMED for name in RUNS},
    **{f"pydantic_ai.models.openai.OpenAI{name}Model": _IN_PROVIDER for name in ("", "Chat", "Responses")},
}
