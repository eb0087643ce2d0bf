"""The two editions of the format: what sets them apart."""

from __future__ import annotations

from deflint.api import Yaml

AUTO, CONTRACT, RUNTIME = "auto", "contract-1.0", "0.7"

VARIABLE = r"\$\{[A-Za-z_][A-Za-z0-9_]*\}"
SYNTAX = {RUNTIME: Yaml("1.1", variables=VARIABLE), CONTRACT: Yaml("1.2", variables=VARIABLE)}

USER_FOLDER = "~/.holodeck"
CONFIG_NAMES = ("config.yml", "config.yaml")
"""In order of preference."""

SHARED_AGENT_KEYS = ("name", "description", "model", "tools", "response_format")
CONTRACT_AGENT_KEYS = ("inherit_global", "providers")
RUNTIME_AGENT_KEYS = (
    *("instructions", "author", "embedding_provider", "evaluations", "test_cases", "test_cases_file"),
    *("execution", "observability", "deployment", "claude", "openai"),
)
CONFIG_KEYS = ("providers", "vectorstores", "execution", "deployment", "mcp_servers")

PROVIDERS = {
    RUNTIME: ("openai", "azure_openai", "anthropic", "ollama"),
    CONTRACT: ("openai", "anthropic", "azure_openai", "custom"),
}
STORES = {
    RUNTIME: (
        *("postgres", "azure-ai-search", "qdrant", "weaviate", "chromadb", "faiss", "azure-cosmos-mongo"),
        *("azure-cosmos-nosql", "sql-server", "pinecone", "in-memory"),
    ),
    CONTRACT: ("postgres", "redis", "pinecone", "weaviate", "milvus"),
}
TOOL_TYPES = {
    RUNTIME: ("vectorstore", "function", "mcp", "prompt", "hierarchical_document"),
    CONTRACT: ("vectorstore", "function", "mcp", "prompt", "plugin"),
}
_CONTRACT_KEYWORDS = ("type", "properties", "required", "additionalProperties")
SCHEMA_KEYWORDS = {
    RUNTIME: (*_CONTRACT_KEYWORDS, "items", "enum", "default", "description", "minimum", "maximum"),
    CONTRACT: _CONTRACT_KEYWORDS,
}


def other(edition: str) -> str:
    return CONTRACT if edition == RUNTIME else RUNTIME


def only_in(edition: str) -> str:
    """The help for something that is legal in this edition alone."""
    return f'this exists only in HoloDeck {edition}; if that is your version, set target = "{edition}" under [holodeck]'
