"""The two editions of the format: what sets them apart, and which one a file is written for."""

from __future__ import annotations

from collections.abc import Collection

from deflint.api import File, Node, Yaml, near_miss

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


def chosen_edition(file: File) -> str | None:
    target = file.options("holodeck").get("target", AUTO)
    return None if target == AUTO else str(target)


def agent_edition(file: File) -> str:
    if chosen := chosen_edition(file):
        return chosen
    data = file.read(SYNTAX[RUNTIME]).data
    keys: Collection[object] = data if isinstance(data, dict) else file.top_keys
    if not keys or any(key in keys for key in RUNTIME_AGENT_KEYS):
        return RUNTIME
    return RUNTIME if any(near_miss(key, ["instructions"]) for key in keys) else CONTRACT


def lone_config_edition(file: File) -> str:
    """For a config with no agent beside it. One slip among several marks of 0.7 does not change its edition."""
    root = file.read(SYNTAX[RUNTIME]).root
    providers = [entry for entry in root["providers"].entries() if entry.is_mapping and entry.is_complete]
    stores = [store["provider"].text for store in root["vectorstores"].entries()]
    contract = [
        "type" in root["deployment"],
        *(entry["provider"].text == "custom" or "base_url" in entry or _is_nameless(entry) for entry in providers),
        *(store in ("redis", "milvus") for store in stores),
    ]
    runtime = [
        "execution" in root,
        "target" in root["deployment"],
        *(entry["provider"].text == "ollama" for entry in providers),
        *(store in STORES[RUNTIME] and store not in STORES[CONTRACT] for store in stores),
    ]
    return CONTRACT if any(contract) and sum(contract) >= sum(runtime) else RUNTIME


def _is_nameless(provider: Node) -> bool:
    return "name" not in provider and not any(near_miss(entry.key, ["name"]) for entry in provider.entries())
