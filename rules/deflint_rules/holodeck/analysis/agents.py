"""What an agent runs, once its configs are merged in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from deflint.api import AgentFacts, Endpoint, Fact, Model, Node, Part, Prompt, Tool
from deflint_rules.common.agents import agent_facts, name_of, unknown_model
from deflint_rules.common.launchers import command_in

_ALIASES = ("sonnet", "opus", "haiku")
_DIRECT = (None, "api_key", "oauth_token")
_PROVIDERS = {"openai": "openai", "anthropic": "anthropic"}
"""The others need an endpoint."""


def facts_of(
    merged: Node, main: Sequence[Node], parts: Sequence[Part], prompts: Sequence[Prompt]
) -> Iterator[AgentFacts]:
    """The agent, then its Claude subagents."""
    name, models = merged["name"], [*map(_model, main)]
    subagents = merged["claude"]["agents"].entries()
    names = [name_of(one, str(one.key)) for one in subagents]

    keys: dict[str, Any] = {}
    if (auth := merged["model"]["auth_provider"]).text == "oauth_token":
        keys = {"variables": [Fact("CLAUDE_CODE_OAUTH_TOKEN", auth)], "reads_provider_keys": False}

    def prompts_of(holder: Node) -> list[Prompt]:
        return [one for one in prompts if (one.named_by or one.node).path[: len(holder.path)] == holder.path]

    own = [*parts, *prompts_of(merged["instructions"]), *prompts_of(merged["tools"])]
    yield agent_facts(name_of(name, merged.file.parent.name), name, models, own, names, written=[merged], **keys)
    for subagent, called in zip(subagents, names, strict=True):
        own = [*map(Tool, subagent["tools"].items()), *prompts_of(subagent)]
        yield agent_facts(
            called, subagent.key_place, _alias(subagent["model"], merged) or models, own, written=[subagent], **keys
        )


def is_rerouted(model: Node) -> bool:
    has_gateway = "auth_provider" in model and model["auth_provider"].value not in _DIRECT
    return has_gateway or any(key in model and model[key].value for key in ("endpoint", "base_url"))


def parts_in_force(merged: Node, models: Sequence[Node]) -> Iterator[Part]:
    provider, tools = merged["model"]["provider"], merged["tools"].items()
    elsewhere = any(map(is_rerouted, models[:1]))
    for model in models:
        yield from (_model(model), Endpoint(model["endpoint"]), Endpoint(model["base_url"]))
    for fallback in (merged[backend]["fallback_model"] for backend in ("claude", "openai")):
        yield from _alias(fallback, merged) or (
            [Model(fallback, provider=provider, is_rerouted=elsewhere)] if fallback.exists else []
        )
    yield from (model for one in merged["claude"]["agents"].entries() for model in _alias(one["model"], merged))
    embedder = merged["embedding_provider" if merged["embedding_provider"]["provider"].exists else "model"]
    for tool in tools:
        kind = tool["type"].text
        if kind == "mcp":
            yield from (Endpoint(tool["url"], serves="server"), command_in(tool))
        elif tool.is_mapping:
            yield from (
                Tool(tool["name"]),
                Model(tool["embedding_model"], provider=embedder["provider"], is_rerouted=is_rerouted(embedder)),
            )
        if kind == "prompt" and (own := tool["model"]).is_mapping:
            yield _model(own) if "provider" in own else Model(own["name"], provider=provider, is_rerouted=elsewhere)
            yield Endpoint(own["endpoint"])


def _model(model: Node) -> Model:
    if model.text:
        return Model(model)
    if not model["name"].exists:
        return unknown_model(model)
    return Model(
        model["name"],
        provider=model["provider"],
        is_rerouted=is_rerouted(model),
        providers=_PROVIDERS,
        settings=[model],
        # Claude's SDK is not passed the settings.
        exempt_from=["common/model-setting"] if model["provider"].text == "anthropic" else (),
    )


def _alias(node: Node, merged: Node) -> list[Model]:
    """Claude's SDK takes the name of a family for its newest model."""
    family = Node(node.document, node.path, f"claude-{node.text}")
    model = Model(family, provider=merged["model"]["provider"], exempt_from=["common/unknown-model"])
    return [model] if node.text in _ALIASES else []
