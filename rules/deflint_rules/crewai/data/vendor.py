"""Written by `python -m conformance.facts` from crewai==1.15.44. Do not edit."""

# fmt: off
RELEASE = "1.15.44"
MARKS = ("after_kickoff", "agent", "before_kickoff", "cache_handler", "callback", "crew", "llm", "output_json",
    "output_pydantic", "task", "tool")
KEYS = {"agents": ("entity_type", "id", "role", "goal", "backstory", "config", "cache", "verbose", "max_rpm",
    "allow_delegation", "tools", "max_iter", "tool_failure_policy", "agent_executor", "i18n", "llm", "crew",
    "cache_handler", "tools_handler", "tools_results", "max_tokens", "knowledge", "knowledge_sources",
    "knowledge_storage", "security_config", "checkpoint", "callbacks", "adapted_agent", "knowledge_config", "apps",
    "mcps", "memory", "skills", "execution_context", "checkpoint_kickoff_event_id", "conversational",
    "max_execution_time", "step_callback", "use_system_prompt", "function_calling_llm", "system_template",
    "prompt_template", "response_template", "allow_code_execution", "respect_context_window", "use_better_compaction",
    "max_retry_limit", "multimodal", "artifacts", "inject_date", "date_format", "code_execution_mode",
    "planning_config", "planning", "reasoning", "max_reasoning_attempts", "embedder", "agent_knowledge_context",
    "crew_knowledge_context", "knowledge_search_query", "from_repository", "guardrail", "guardrail_max_retries", "a2a",
    "executor_class"), "tasks": ("used_tools", "tools_errors", "delegations", "name", "prompt_context", "description",
    "expected_output", "config", "callback", "agent", "context", "async_execution", "output_json", "output_pydantic",
    "response_model", "output_file", "artifact", "create_directory", "output", "tools", "input_files",
    "security_config", "id", "human_input", "markdown", "converter_cls", "processed_by_agents", "guardrail",
    "guardrails", "max_retries", "guardrail_max_retries", "retry_count", "tool_failure_policy", "start_time",
    "end_time", "allow_crewai_trigger_context", "checkpoint_original_description",
    "checkpoint_original_expected_output", "checkpoint_input_description"), "crew": ("entity_type", "name", "cache",
    "tool_failure_policy", "tasks", "agents", "process", "verbose", "memory", "artifacts", "embedder", "usage_metrics",
    "manager_llm", "manager_agent", "function_calling_llm", "config", "id", "share_crew", "step_callback",
    "task_callback", "before_kickoff_callbacks", "after_kickoff_callbacks", "stream", "max_rpm", "prompt_file",
    "trained_agents_file", "output_log_file", "planning", "planning_llm", "task_execution_output_json_files",
    "execution_logs", "knowledge_sources", "chat_llm", "knowledge", "skills", "security_config", "checkpoint",
    "token_usage", "tracing", "execution_context", "checkpoint_inputs", "checkpoint_train",
    "checkpoint_kickoff_event_id")}
REQUIRED = {"agents": ("role", "goal", "backstory"), "tasks": ("description", "expected_output"), "crew": ()}
DEPRECATED = {"agents": ("i18n", "function_calling_llm", "allow_code_execution", "multimodal", "code_execution_mode",
    "reasoning", "max_reasoning_attempts"), "tasks": ("max_retries",), "crew": ("function_calling_llm",)}
PROCESSES = ("sequential", "hierarchical")
EMBEDDERS = ("amazon-bedrock", "azure", "cohere", "custom", "google-generativeai", "google-vertex", "huggingface",
    "instructor", "jina", "ollama", "onnx", "openai", "openclip", "openrouter", "oracle", "roboflow",
    "sentence-transformer", "text2vec", "voyageai", "watsonx")
CONVERSATION_FIELDS = ("id", "messages", "current_user_message", "last_user_message", "last_intent", "ended", "events",
    "agent_threads", "session_ready")
RUNTIME_KEYS = {"agents": ("adapted_agent", "agent_knowledge_context", "cache_handler", "checkpoint_kickoff_event_id",
    "crew", "crew_knowledge_context", "execution_context", "id", "knowledge", "knowledge_search_query",
    "knowledge_storage", "tools_handler", "tools_results"), "tasks": ("checkpoint_original_description",
    "checkpoint_original_expected_output", "delegations", "end_time", "id", "output", "processed_by_agents",
    "retry_count", "start_time", "tools_errors", "used_tools"), "crew": ("checkpoint_inputs",
    "checkpoint_kickoff_event_id", "checkpoint_train", "execution_context", "execution_logs", "id",
    "task_execution_output_json_files", "token_usage", "usage_metrics")}
AGENT_TYPES = ("Agent", "agent", "crewai.Agent", "crewai.agent.core.Agent")
TASK_TYPES = ("Task", "crewai.Task", "crewai.task.Task", "task")
CONDITIONAL_TYPES = ("ConditionalTask", "conditional", "conditional_task",
    "crewai.tasks.conditional_task.ConditionalTask")
FLOW_KEYS = {"FlowConversationalDefinition": ("enabled", "system_prompt", "respect_context_window", "llm", "router",
    "answer_from_history_prompt", "default_intents", "intent_llm", "answer_from_history_llm", "visible_agent_outputs",
    "defer_trace_finalization", "trace_scope", "builtin_routes", "internal_routes"),
    "FlowConversationalRouterDefinition": ("prompt", "response_format", "llm", "routes", "route_descriptions",
    "default_intent", "fallback_intent", "intent_field"), "FlowDictStateDefinition": ("type", "default"),
    "FlowPydanticStateDefinition": ("type", "ref", "json_schema", "default"), "FlowJsonSchemaStateDefinition": ("type",
    "json_schema", "default"), "FlowUnknownStateDefinition": ("type", "ref", "default"),
    "FlowConfigDefinition": ("tracing", "stream", "memory", "input_provider", "suppress_flow_events",
    "max_method_calls", "defer_trace_finalization", "checkpoint"), "FlowPersistenceDefinition": ("enabled", "verbose",
    "persistence"), "FlowHumanFeedbackDefinition": ("message", "emit", "llm", "default_outcome", "metadata", "provider",
    "learn", "learn_source", "learn_strict"), "FlowCodeActionDefinition": ("call", "ref", "with"),
    "FlowToolActionDefinition": ("call", "ref", "with"), "FlowCrewActionDefinition": ("call", "from_declaration",
    "with", "inputs"), "FlowAgentActionDefinition": ("call", "with"), "FlowExpressionActionDefinition": ("call",
    "expr"), "FlowScriptActionDefinition": ("call", "code", "language"), "FlowEachStepDefinition": ("name", "if",
    "action"), "FlowEachActionDefinition": ("call", "in", "do"), "FlowMethodDefinition": ("description", "do", "start",
    "listen", "router", "emit", "human_feedback", "persist"), "FlowDefinition": ("schema", "name", "description",
    "state", "config", "persist", "conversational", "methods")}
CEL_FUNCTIONS = ("bool", "bytes", "contains", "double", "duration", "endsWith", "getDate", "getDayOfMonth",
    "getDayOfWeek", "getDayOfYear", "getFullYear", "getHours", "getMilliseconds", "getMinutes", "getMonth",
    "getSeconds", "int", "list", "map", "matches", "now", "null_type", "size", "startsWith", "string", "timestamp",
    "type", "uint")
