"""The parts of a model that is given as a name, as a mapping, or as a call of a client's class."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Endpoint, Model, Node, Part, Unknown
from deflint_rules.common.python.values import CALLEE

_PROVIDER_OF = {
    "": "LLM LiteLlm LiteLLM ChatLiteLLM init_chat_model",
    "anthropic": "ChatAnthropic AnthropicLlm Claude AnthropicCompletion",
    "azure": "AzureChatOpenAI AzureOpenAI AzureCompletion",
    "bedrock": "ChatBedrock ChatBedrockConverse BedrockChat Bedrock BedrockLLM BedrockCompletion",
    "cohere": "ChatCohere",
    "deepseek": "ChatDeepSeek",
    "fireworks_ai": "ChatFireworks",
    "google": "ChatGoogleGenerativeAI GoogleGenerativeAI Gemini Gemma GeminiCompletion",
    "groq": "ChatGroq",
    "mistral": "ChatMistralAI",
    "nvidia_nim": "ChatNVIDIA",
    "ollama": "ChatOllama Ollama OllamaLLM",
    "openai": "ChatOpenAI OpenAI OpenAILlm OpenAICompletion",
    "together_ai": "ChatTogether",
    "vertex_ai": "ChatVertexAI VertexAI",
    "xai": "ChatXAI",
}
CLIENTS = {name: provider for provider, names in _PROVIDER_OF.items() for name in names.split()}
"""Each class with the provider that it calls, which is empty if the model's name decides."""
_NAME_KEYS = ("model", "model_name", "model_id", "deployment_name", "azure_deployment", 0)
_ADDRESS_KEYS = ("base_url", "api_base", "endpoint", "azure_endpoint", "openai_api_base")


def model_parts(value: Node, default_provider: str = "", *, takes_prefix: bool = False) -> Iterator[Part]:
    """The model first. With `takes_prefix`, a prefix in the name wins over the class, as when only the name is used."""
    if not value.is_mapping:
        yield Model(value, default_provider=default_provider)
        return
    callee, unknown = value[CALLEE], Node(value.document, value.path, Unknown())
    name = next((value[key] for key in _NAME_KEYS if value[key].value is not None and key in value), unknown)
    if callee.exists and callee.text not in CLIENTS:
        name = unknown  # What a class of the project's own does with a name cannot be told.
    provider = next((value[key] for key in ("provider", "model_provider", "custom_llm_provider") if key in value), None)
    if value["llm_type"].text not in (None, "base", "litellm"):  # CrewAI's name for a provider's own class.
        provider = value["llm_type"]
    if (implied := CLIENTS.get(callee.text or "")) and not (takes_prefix and "/" in (name.text or "")):
        provider = Node(callee.document, callee.path, implied)
    yield Model(name, provider=provider, default_provider=default_provider)
    yield from (Endpoint(value[key]) for key in _ADDRESS_KEYS)
