"""The two editions of the format: what sets them apart."""

from __future__ import annotations

from deflint.api import Yaml
from deflint_rules.holodeck.data import vendor

AUTO, CONTRACT, RUNTIME = "auto", "contract-1.0", "0.7"
PACKAGE, NEWEST_KNOWN = "holodeck-ai", "0.7.1"

VARIABLE = r"\$\{[A-Za-z_][A-Za-z0-9_]*\}"
SYNTAX = {RUNTIME: Yaml("1.1", variables=VARIABLE), CONTRACT: Yaml("1.2", variables=VARIABLE)}

USER_FOLDER = "~/.holodeck"
CONFIG_NAMES = ("config.yml", "config.yaml")
"""In order of preference."""

SHARED_AGENT_KEYS = ("name", "description", "model", "tools", "response_format")
CONTRACT_AGENT_KEYS = ("inherit_global", "providers")
RUNTIME_AGENT_KEYS = (*(key for key in vendor.AGENT_KEYS if key not in SHARED_AGENT_KEYS), "test_cases_file")
CONFIG_KEYS = vendor.CONFIG_KEYS
OWN_MODEL_KEYS = {RUNTIME: ("top_p", "endpoint", "api_version", "auth_provider"), CONTRACT: ("base_url",)}

PROVIDERS = {RUNTIME: vendor.PROVIDERS, CONTRACT: ("openai", "anthropic", "azure_openai", "custom")}
STORES = {RUNTIME: vendor.STORES, CONTRACT: ("postgres", "redis", "pinecone", "weaviate", "milvus")}
TOOL_TYPES = {RUNTIME: vendor.TOOL_TYPES, CONTRACT: ("vectorstore", "function", "mcp", "prompt", "plugin")}
SCHEMA_KEYWORDS = {
    RUNTIME: vendor.SCHEMA_KEYWORDS,
    CONTRACT: ("type", "properties", "required", "additionalProperties"),
}


def other(edition: str) -> str:
    return CONTRACT if edition == RUNTIME else RUNTIME


def only_in(edition: str) -> str:
    """The help for something that is legal in this edition alone."""
    return f'this exists only in HoloDeck {edition}; if that is your version, set target = "{edition}" under [holodeck]'
