"""The package through which CrewAI reaches a model's provider."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from deflint.api import File, Model, Part, Problem, near_miss
from deflint_rules.common.code import Package
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.data import history

_LITELLM = ("crewai[litellm]", "litellm")
_USUAL = ("openai", "anthropic", "gemini", "ollama", "groq", "azure", "bedrock", "openrouter", "mistral", "deepseek")
_BY_NAME = {
    r"(?:anthropic/|claude/)?claude-": ("crewai[anthropic]", "anthropic", "langchain-anthropic"),
    r"(?:gemini/|google/)?(?:gemini|gemma|learnlm)-": ("crewai[google-genai]", "google-genai", "google-adk"),
    r"azure(?:_openai)?/": ("crewai[azure-ai-inference]", "azure-ai-inference"),
    r"(?:bedrock|aws)/.*\.|[^/]*anthropic\.": ("crewai[bedrock]", "crewai[aws]", "boto3", "langchain-aws"),
    r"openai/(?:gpt-|o\d|whisper-|chatgpt-|ft:|codex-)|[^/]*$": (),
}
"""The first that matches says what would do. The plain package serves OpenAI, and takes any bare name for its."""
_COMPATIBLE = r"(?:ollama|ollama_chat|openrouter|hosted_vllm|cerebras|dashscope|deepinfra|snowflake)/|deepseek/deepseek"


def packages_for(
    parts: Iterable[Part], user: File, judged: Callable[[Problem], Problem | None] | None = None
) -> Iterator[Package]:
    """For the models that CrewAI itself connects to. It loads the provider as it builds the agent or the `LLM`."""
    for model in (part for part in parts if isinstance(part, Model) and part.node.text and not part.exempt_from):
        is_certain = not isinstance(model.node, PythonNode) or model.node.is_certain
        if is_certain and not model.provider and (needed := _needed(model, user)):
            yield Package(model.node, framework="crewai", any_of=needed, user=user, judged=judged)


def _is_misspelt(prefix: str) -> bool:
    """Then `common/model-id` reports it."""
    return prefix not in _USUAL and near_miss(prefix, _USUAL) is not None


def _needed(model: Model, user: File) -> tuple[str, ...]:
    name = model.text.lower()
    needed = next((packages for form, packages in _BY_NAME.items() if re.match(form, name)), _LITELLM)
    if not needed or is_before(user, history.DROPS_LITELLM) or "{" in name or _is_misspelt(name.partition("/")[0]):
        return ()
    if any("is_litellm" in given or "custom_openai" in given for given in model.settings):
        return _LITELLM if any(given["is_litellm"].value is True for given in model.settings) else ()
    if name.startswith("openai/") and model.is_rerouted:
        return ()
    return () if re.match(_COMPATIBLE, name) and not is_before(user, history.SERVES_COMPATIBLE_PROVIDERS) else needed
