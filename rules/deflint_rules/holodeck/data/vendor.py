"""Written by `python -m conformance.facts` from holodeck-ai==0.7.1. Do not edit."""

# fmt: off
AGENT_KEYS = ("name", "description", "author", "model", "instructions", "response_format", "tools", "evaluations",
    "test_cases", "execution", "observability", "deployment", "embedding_provider", "claude", "openai")
CONFIG_KEYS = ("providers", "vectorstores", "execution", "deployment", "mcp_servers")
MODEL_KEYS = ("provider", "name", "temperature", "max_tokens", "top_p", "endpoint", "api_key", "api_version",
    "auth_provider")
PROVIDERS = ("openai", "azure_openai", "anthropic", "ollama")
STORES = ("postgres", "azure-ai-search", "qdrant", "weaviate", "chromadb", "faiss", "azure-cosmos-mongo",
    "azure-cosmos-nosql", "sql-server", "pinecone", "in-memory")
TOOL_TYPES = ("vectorstore", "function", "mcp", "prompt", "hierarchical_document")
SCHEMA_KEYWORDS = ("additionalProperties", "default", "description", "enum", "items", "maximum", "minimum",
    "properties", "required", "type")
