"""Written by `python -m conformance.facts` from google-adk[mcp]==2.17.1. Do not edit."""

# fmt: off
COMMON_KEYS = ("agent_class", "name", "description", "sub_agents", "before_agent_callbacks", "after_agent_callbacks")
AGENT_KEYS = {"BaseAgent": (), "LlmAgent": ("model", "model_code", "instruction", "static_instruction",
    "disallow_transfer_to_parent", "disallow_transfer_to_peers", "input_schema", "output_schema", "output_key",
    "include_contents", "tools", "before_model_callbacks", "after_model_callbacks", "before_tool_callbacks",
    "after_tool_callbacks", "generate_content_config"), "LoopAgent": ("max_iterations",), "ManagedAgent": (),
    "ParallelAgent": (), "SequentialAgent": ()}
AGENT_MODULES = {"BaseAgent": "base_agent", "LlmAgent": "llm_agent", "LoopAgent": "loop_agent",
    "ManagedAgent": "_managed_agent", "ParallelAgent": "parallel_agent", "SequentialAgent": "sequential_agent"}
MANAGED_AGENT_FIELDS = ("agent_id", "environment", "agent_config", "instruction", "tools", "mode")
LLM_FIELDS_IN_PYTHON_ONLY = ("rerun_on_resume", "wait_for_output", "retry_config", "timeout", "state_schema",
    "parent_agent", "before_agent_callback", "after_agent_callback", "global_instruction", "mode", "parallel_worker",
    "max_parallel_workers", "planner", "code_executor", "before_model_callback", "after_model_callback",
    "on_model_error_callback", "before_tool_callback", "after_tool_callback", "on_tool_error_callback")
BASE_NODE_FIELDS = ("name", "description", "rerun_on_resume", "wait_for_output", "retry_config", "timeout",
    "input_schema", "output_schema", "state_schema")
NODE_FIELDS = {"BaseNode": (), "FunctionNode": ("auth_config", "require_confirmation", "parameter_binding"),
    "JoinNode": (), "Node": ("parallel_worker", "max_parallel_workers"), "Workflow": ("edges", "max_concurrency",
    "graph")}
TOOL_INSTANCES = ("enterprise_web_search", "get_user_choice", "google_maps_grounding", "google_search",
    "load_artifacts", "load_memory", "preload_memory", "request_input", "url_context")
TOOL_FUNCTIONS = ("exit_loop", "transfer_to_agent")
TOOL_CLASSES = ("APIHubToolset", "AgentTool", "ApiRegistry", "AuthToolArguments", "BaseTool",
    "DiscoveryEngineSearchTool", "ExampleTool", "FunctionTool", "LongRunningFunctionTool", "MCPToolset", "McpToolset",
    "ModelConsultContextConfig", "ModelConsultTool", "RemoteMcpServer", "SearchResultMode", "ToolContext",
    "TransferToAgentTool", "VertexAiLoadProfilesTool", "VertexAiSearchTool")
BLOCKED_MODULES = ("_testcapi", "_testinternalcapi", "anyio", "click", "commands", "dotenv", "graphviz", "ruamel",
    "test", "uvicorn", "watchdog", "yaml")
BLOCKED_PREFIXES = ("google.adk.cli", "pydantic._internal", "pydantic.v1")
