"""The names of the environment variables that an agent reads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from deflint.api import Command, Fact, Model, Node, Part, Unknown
from deflint_rules.common.models import DefaultModel, model_name, spelt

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
    holders = [*written, *(part.node for part in parts)]
    for part in parts:
        if isinstance(part, Command):
            holders += part.args
        elif isinstance(part, Model):
            holders += filter(None, (part.provider, *part.settings))
            if reads_provider_keys and (key := _provider_key(part)):
                yield Fact(key, part.node)
    for node in (node for holder in holders for node in holder.walk()):
        if isinstance(node.value, Unknown):
            yield from (Fact(name, node) for name in re.findall(r"\$\{([A-Za-z_]\w*)(?::?-[^}]*)?\}", node.value.text))


def _provider_key(model: Model) -> str | None:
    """The variable in which its provider's client looks for a key, unless it is given one."""
    if model.is_rerouted or any("api_key" in settings for settings in model.settings):
        return None
    name = spelt(model.name) if isinstance(model, DefaultModel) else str(model_name(model))
    return _PROVIDER_KEYS.get(name.partition("/")[0])
