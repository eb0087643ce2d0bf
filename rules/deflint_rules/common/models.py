"""The one spelling of a model, `provider/name`, however a framework has it written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from deflint.api import File, Model, Node
from deflint_rules.common.model_table import Row, table

_SAME_PROVIDER = {
    "aws": "bedrock",
    "azure_openai": "azure",
    "bedrock_converse": "bedrock",
    "claude": "anthropic",
    "gemini": "google",
    "google_genai": "google",
    "google_cloud": "vertex_ai",
    "google_gla": "google",
    "google_vertex": "vertex_ai",
    "google_vertexai": "vertex_ai",
    "mistralai": "mistral",
    "models": "google",
    "ollama_chat": "ollama",
    "openai_chat": "openai",
    "openai_responses": "openai",
    "vertex": "vertex_ai",
    "vertexai": "vertex_ai",
}
_FAMILIES = {
    "openai": r"gpt-(?!oss)|o\d+(-|$)|chatgpt-|text-embedding-(3|ada)-",
    "anthropic": r"claude-",
    "google": r"gemini-|gemma-|learnlm-",
}
_OWN_NAMES = {
    "azure": r"gpt-35-",
    "bedrock": r"([a-z-]+\.)?(ai21|amazon|anthropic|cohere|deepseek|meta|mistral|openai|qwen|twelvelabs)\.[a-z]",
}
"""Clouds that name other vendors' models in a way of their own."""
_BEFORE_COLON = {
    *_SAME_PROVIDER.values(),
    *_FAMILIES,
    *("cerebras", "cohere", "deepseek", "fireworks", "grok", "groq", "huggingface", "litellm", "nvidia", "openrouter"),
    *("perplexity", "together", "vercel", "xai"),
    *("alibaba", "dashscope", "deepinfra", "github", "heroku", "lmstudio", "moonshot", "moonshotai", "nebius"),
    *("ovhcloud", "sambanova", "siliconflow", "snowflake", "vllm", "zai"),
}
"""Only these make `provider:name`, since `llama3:8b` is one name."""
_LIBRARIES = re.compile(r"(litellm|any-llm|gateway)/")
"""A prefix that chooses the library which makes the call, and comes before the provider's."""


@dataclass(eq=False, repr=False, kw_only=True)
class DefaultModel(Model):
    """The model of an agent that names none. Its node is unknown, and stands where the agent does."""

    name: str = ""
    """As `provider/name`. Empty if it is not known."""
    of: str = ""
    """Whose default it is, such as `CrewAI 1.15.30`."""
    variables: Sequence[str] = ()
    """The environment variables that override it, the one to advise first."""
    because: Sequence[File] = ()
    """The files that settle the release."""


class ModelName(NamedTuple):
    provider: str
    """Empty if nothing tells."""
    name: str
    prefix: str = ""
    """The provider as it is written in front of the name, if it is."""

    def __str__(self) -> str:
        return f"{self.provider}/{self.name}" if self.provider else self.name


def provider_named(written: str) -> str:
    """The one name of a provider that frameworks know under several."""
    name = written.strip().lower()
    return _SAME_PROVIDER.get(name.replace("-", "_"), name)


def vendor_of(name: str) -> str:
    """The provider whose own family a bare name belongs to, or nothing."""
    return next((vendor for vendor, family in _FAMILIES.items() if re.match(family, name.lower())), "")


def model_name(model: Model) -> ModelName | None:
    """None if there is no model, or if it or its provider is known only at run time."""
    text, apart = (model.node.text or "").strip(), model.provider
    if not text or "{" in text or (apart and apart.is_unknown):
        return None
    return _named(text, apart.text if apart else None, model.default_provider)


def assumed(model: Model) -> Model:
    """The model with the name that it has unless the environment gives another."""
    if isinstance(model, DefaultModel) and model.name:
        return replace(model, node=Node(model.node.document, model.node.path, model.name))
    return model


def settings_of(model: Model) -> dict[str, Node]:
    """Those in force, by key. A settings object in Python has them as its arguments."""
    holders = (getattr(holder, "arguments", holder) for holder in model.settings)
    return {str(entry.key): entry for holder in holders for entry in holder.entries() if entry.value is not None}


def has_setting(model: Model, pattern: str) -> bool:
    return any(re.search(pattern, key, re.IGNORECASE) for key in settings_of(model))


def has_own_key(model: Model) -> bool:
    return has_setting(model, "api_?key$")


def address_variables(provider: str) -> tuple[str, str]:
    """How the variables end that send a provider's calls to another address."""
    name = "GEMINI" if provider == "google" else provider.upper()
    return f"{name}_API_BASE", f"{name}_BASE_URL"


def may_be_vertex(model: Model) -> bool:
    """Whether the environment decides between the Gemini API and Vertex AI."""
    named, apart = model_name(model), model.provider.text if model.provider else ""
    return bool(named and named.provider == "google" and not re.search("gemini|gla", f"{named.prefix} {apart}"))


def listed(model: Model) -> Row | None:
    """Its row of the table, if its calls go to the provider's own service. Of two services, the later end counts."""
    if model.is_rerouted or not (named := model_name(model)) or not (row := table().find(named.provider, named.name)):
        return None
    other = table().find("vertex_ai", named.name) if row.ends and may_be_vertex(model) else None
    return other if other and other.ends > row.ends else row


def successor_of(model: Model, row: Row) -> str | None:
    """One that is live wherever the model may be served."""
    name = table().live_successor(row)
    other = table().find("vertex_ai", name) if name and may_be_vertex(model) else None
    return table().live_successor(other) or name if other and not table().is_live(other) else name


def spelt(written: str) -> str:
    """A model's name, or a glob of such names, as `provider/name`."""
    return str(_named(written, None, ""))


@lru_cache(maxsize=64)  # A project has few models, and names them often.
def _named(text: str, apart: str | None, default_provider: str) -> ModelName:
    if not apart and (library := _LIBRARIES.match(text)):
        text = text[library.end() :]
    prefix, name = _split(text)
    if apart:
        provider = provider_named(apart.rpartition("/")[2])  # A plug-in's id ends in its provider.
        return ModelName(provider, name, prefix) if provider_named(prefix) == provider else ModelName(provider, text)
    cloud = next((cloud for cloud, form in _OWN_NAMES.items() if re.match(form, name)), "")
    implied = cloud or vendor_of(name) or default_provider
    return ModelName(provider_named(prefix) or implied, name, prefix)


def _split(text: str) -> tuple[str, str]:
    for mark in ":/":
        prefix, _, name = text.partition(mark)
        if prefix and name and (mark == "/" or provider_named(prefix) in _BEFORE_COLON):
            return prefix, name
    return "", text
