"""The names of the environment variables that an agent reads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from deflint.api import Command, Fact, Model, Node, Part, Unknown
from deflint_rules.common.models import assumed, has_own_key, has_setting, model_name, provider_named, settings_of

_PROVIDER_KEYS = {
    "anthropic": "ANTHROPIC_API_KEY",
    "deepseek": "DEEPSEEK_API_KEY",
    "google": "GOOGLE_API_KEY",
    "groq": "GROQ_API_KEY",
    "mistral": "MISTRAL_API_KEY",
    "openai": "OPENAI_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
    "xai": "XAI_API_KEY",
}
"""The clouds are left out: they have several ways to sign in."""


def variables_of(parts: Sequence[Part], written: Iterable[Node], *, reads_provider_keys: bool) -> Iterator[Fact]:
    models = [part for part in parts if isinstance(part, Model)]
    holders = [*written, *(part.node for part in parts)]
    holders += (argument for part in parts if isinstance(part, Command) for argument in part.args)
    holders += (node for model in models for node in (model.provider, *settings_of(model).values()) if node)
    for node in (node for holder in holders for node in holder.walk()):
        if isinstance(node.value, Unknown):
            yield from (Fact(name, node) for name in re.findall(r"\$\{([A-Za-z_]\w*)\}", node.value.text))
    given = {_provider(model) for model in models if has_own_key(model)}
    for model in models if reads_provider_keys else ():
        # OpenAI's client sends the same key to any address. Other ways round a provider have keys of their own.
        is_usual = not model.is_rerouted or (_provider(model) == "openai" and has_setting(model, "endpoint|base"))
        if is_usual and _provider(model) in _PROVIDER_KEYS.keys() - given:
            yield Fact(_PROVIDER_KEYS[_provider(model)], model.node)


def _provider(model: Model) -> str:
    named = model_name(assumed(model))
    return named.provider if named else provider_named((model.provider and model.provider.text) or "")
