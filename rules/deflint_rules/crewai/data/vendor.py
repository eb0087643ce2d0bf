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
    "checkpoint_original_expected_output", "checkpoint_input_description")}
REQUIRED = {"agents": ("role", "goal", "backstory"), "tasks": ("description", "expected_output")}
DEPRECATED = {"agents": ("i18n", "function_calling_llm", "allow_code_execution", "multimodal", "code_execution_mode",
    "reasoning", "max_reasoning_attempts"), "tasks": ("max_retries",)}
PROCESSES = ("sequential", "hierarchical")
EMBEDDERS = ("amazon-bedrock", "azure", "cohere", "custom", "google-generativeai", "google-vertex", "huggingface",
    "instructor", "jina", "ollama", "onnx", "openai", "openclip", "openrouter", "oracle", "roboflow",
    "sentence-transformer", "text2vec", "voyageai", "watsonx")
CONVERSATION_FIELDS = ("id", "messages", "current_user_message", "last_user_message", "last_intent", "ended", "events",
    "agent_threads", "session_ready")
