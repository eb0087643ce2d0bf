"""The released runtime's keys, providers, stores, tool types and schema keywords."""

import json
from pathlib import Path
from typing import get_args

from holodeck.config.schema import ALLOWED_KEYWORDS
from holodeck.models.agent import Agent
from holodeck.models.config import GlobalConfig
from holodeck.models.llm import LLMProvider, ProviderEnum
from holodeck.models.tool import DatabaseConfig, ToolUnion


def load(folder: Path) -> None:
    tools = [get_args(tagged)[0] for tagged in get_args(get_args(ToolUnion)[0])]
    facts = {
        "AGENT_KEYS": list(Agent.model_fields),
        "CONFIG_KEYS": list(GlobalConfig.model_fields),
        "MODEL_KEYS": list(LLMProvider.model_fields),
        "PROVIDERS": [provider.value for provider in ProviderEnum],
        "STORES": get_args(DatabaseConfig.model_fields["provider"].annotation),
        "TOOL_TYPES": [tool.model_fields["type"].default for tool in tools],
        "SCHEMA_KEYWORDS": sorted(ALLOWED_KEYWORDS),
    }
    (folder / "facts.json").write_text(json.dumps(facts))
