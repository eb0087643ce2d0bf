"""Written by `python -m conformance.facts` from langgraph-cli[inmem]==0.4.40. Do not edit."""

# fmt: off
CLI_RELEASE = "0.4.40"
SERVER_RELEASE = "0.16.7"
KEYS = ("_INTERNAL_docker_tag", "api_version", "auth", "base_image", "checkpointer", "dependencies", "dockerfile_lines",
    "encryption", "env", "graphs", "http", "image_distro", "keep_pkg_tools", "node_version", "package",
    "pip_config_file", "pip_installer", "priority", "project_root", "python_version", "source", "store", "ui",
    "ui_config", "webhooks")
MIN_PYTHON = "3.11"
MIN_NODE = "20"
API_VERSION = "^(?P<major>\\d+)(?:\\.(?P<minor>\\d+))?(?:\\.(?P<patch>\\d+))?(?:(?:\\.|)(?:[A-Za-z][0-9A-Za-z]*))?$"
API_RANGE = "^(?P<operator>~=|>~=)\\s*(?P<version>.+)$"
DISTROS = ("debian", "wolfi", "bookworm")
INSTALLERS = ("auto", "pip", "uv")
BUILD_TOOLS = ("pip", "setuptools", "wheel")
RESERVED_FOLDERS = ("fastapi", "httpx", "langchain-core", "langchain_core", "langgraph", "langgraph-api",
    "langgraph_api", "langsmith", "orjson", "psycopg", "pydantic", "src", "uvicorn")
JS_SUFFIXES = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")
EMBEDDING_PROVIDERS = ("azure_ai", "azure_openai", "bedrock", "cohere", "google_genai", "google_vertexai",
    "huggingface", "mistralai", "ollama", "openai")
CHAT_PACKAGES = {
    "anthropic": "langchain-anthropic",
    "anthropic_bedrock": "langchain-aws",
    "azure_ai": "langchain-azure-ai",
    "azure_openai": "langchain-openai",
    "baseten": "langchain-baseten",
    "bedrock": "langchain-aws",
    "bedrock_converse": "langchain-aws",
    "bedrock_mantle_anthropic": "langchain-aws",
    "bedrock_mantle_openai": "langchain-aws",
    "cohere": "langchain-cohere",
    "deepseek": "langchain-deepseek",
    "fireworks": "langchain-fireworks",
    "google_anthropic_vertex": "langchain-google-vertexai",
    "google_genai": "langchain-google-genai",
    "google_vertexai": "langchain-google-vertexai",
    "groq": "langchain-groq",
    "huggingface": "langchain-huggingface",
    "ibm": "langchain-ibm",
    "langsmith": "langchain-openai",
    "litellm": "langchain-litellm",
    "meta": "langchain-meta",
    "mistralai": "langchain-mistralai",
    "nvidia": "langchain-nvidia-ai-endpoints",
    "ollama": "langchain-ollama",
    "openai": "langchain-openai",
    "openrouter": "langchain-openrouter",
    "perplexity": "langchain-perplexity",
    "together": "langchain-together",
    "upstage": "langchain-upstage",
    "xai": "langchain-xai",
}
NAME_STARTS = {"openai": ("gpt-", "o1", "o3", "chatgpt", "text-davinci"), "anthropic": ("claude",),
    "cohere": ("command",), "fireworks": ("accounts/fireworks",), "google_vertexai": ("gemini",), "bedrock": ("amazon.",
    "anthropic.", "meta."), "mistralai": ("mistral", "mixtral"), "deepseek": ("deepseek",), "xai": ("grok",),
    "perplexity": ("sonar",), "upstage": ("solar",)}
LEAST_LIBRARY = "0.4.10"
WEBHOOK_FIELDS = ("assistant_id", "created_at", "error", "kwargs", "metadata", "multitask_strategy", "run_ended_at",
    "run_id", "run_started_at", "status", "thread_id", "updated_at", "values", "webhook_sent_at")
GRAPH = {"path": "string", "description?": "string"}
SOURCE = {"kind": ("choice", "uv"), "root": "string", "package": "string"}
SECTIONS = {"auth": {"path": "string", "disable_studio_auth": "boolean", "allow_langsmith_api_keys": "boolean",
    "openapi": {"securitySchemes": "object", "security": "array", "paths": ("map", ("map", "array"))},
    "cache?": {"cache_keys": ("list", "string"), "ttl_seconds": "integer", "max_size": "integer"}},
    "checkpointer": {"backend": ("choice", "mongo", "custom", "default"), "uri": "string",
    "ttl?": {"strategy": ("choice", "delete", "keep_latest"), "default_ttl?": "number",
    "sweep_interval_minutes?": "integer", "sweep_limit?": "integer"}, "path": "string",
    "serde?": {"allowed_json_modules?": ("either", ("list", ("list", "string")), "boolean"),
    "allowed_msgpack_modules?": ("either", ("list", ("list", "string")), "boolean"), "pickle_fallback": "boolean"}},
    "encryption": {"path": "string"}, "http": {"app": "string", "disable_assistants": "boolean",
    "disable_threads": "boolean", "disable_runs": "boolean", "disable_store": "boolean", "disable_meta": "boolean",
    "disable_webhooks": "boolean", "cors?": {"allow_origins": ("list", "string"), "allow_methods": ("list", "string"),
    "allow_headers": ("list", "string"), "allow_credentials": "boolean", "allow_origin_regex": "string",
    "expose_headers": ("list", "string"), "max_age": "integer"}, "disable_ui": "boolean", "disable_mcp": "boolean",
    "disable_a2a": "boolean", "mount_prefix": "string", "configurable_headers?": {"includes?": ("list", "string"),
    "excludes?": ("list", "string"), "include?": ("list", "string"), "exclude?": ("list", "string")},
    "logging_headers?": {"includes?": ("list", "string"), "excludes?": ("list", "string"), "include?": ("list",
    "string"), "exclude?": ("list", "string")}, "enable_custom_route_auth": "boolean", "middleware_order?": ("choice",
    "auth_first", "middleware_first")}, "priority": {"path": "string"}, "store": {"path": "string",
    "index": {"dims": "integer", "embed": "string", "fields?": ("list", "string")},
    "ttl": {"refresh_on_read": "boolean", "default_ttl?": "number", "sweep_interval_minutes?": "integer"}},
    "webhooks": {"env_prefix": "string", "url": {"require_https": "boolean", "allowed_domains": ("list", "string"),
    "allowed_ports": ("list", "integer"), "max_url_length": "integer", "disable_loopback": "boolean",
    "disable_private_ips": "boolean"}, "headers": ("map", "string"), "allowed_fields?": ("list", "string")}}
