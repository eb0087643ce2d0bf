"""What an agent runs, once its configs are merged in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import AgentFacts, Endpoint, Model, Node, Part, Tool
from deflint_rules.common.agents import agent_facts, name_of, unknown_model
from deflint_rules.common.launchers import command_in

_ALIASES = ("sonnet", "opus", "haiku")


def facts_of(merged: Node, main: Sequence[Node], parts: Sequence[Part]) -> Iterator[AgentFacts]:
    """The agent, then its Claude subagents."""
    name, models = merged["name"], [*map(_model, main)]
    subagents = merged["claude"]["agents"].entries()
    names = [name_of(one, str(one.key)) for one in subagents]
    yield agent_facts(name_of(name, merged.file.parent.name), name, models, parts, names)
    for subagent, called in zip(subagents, names, strict=True):
        tools = map(Tool, subagent["tools"].items())
        yield agent_facts(called, subagent.key_place, _alias(subagent["model"], merged) or models, tools)


def parts_in_force(merged: Node, models: Sequence[Node]) -> Iterator[Part]:
    provider, tools = merged["model"]["provider"], merged["tools"].items()
    for model in models:
        yield from (_model(model), Endpoint(model["endpoint"]), Endpoint(model["base_url"]))
    for fallback in (merged[backend]["fallback_model"] for backend in ("claude", "openai")):
        yield from _alias(fallback, merged) or [Model(fallback, provider=provider)] * fallback.exists
    yield from (model for one in merged["claude"]["agents"].entries() for model in _alias(one["model"], merged))
    embedder = merged["embedding_provider"]["provider"]
    for tool in tools:
        kind = tool["type"].text
        if kind == "mcp":
            yield from (Endpoint(tool["url"], serves="server"), command_in(tool))
        elif tool.is_mapping:
            yield from (
                Tool(tool["name"]),
                Model(tool["embedding_model"], provider=embedder if embedder.exists else provider),
            )
        if kind == "prompt" and (own := tool["model"]).is_mapping:
            yield Model(own["name"], provider=own["provider"] if "provider" in own else provider)
            yield Endpoint(own["endpoint"])


def _model(model: Node) -> Model:
    if model.text:
        return Model(model)
    return Model(model["name"], provider=model["provider"]) if model["name"].exists else unknown_model(model)


def _alias(node: Node, merged: Node) -> list[Model]:
    """Claude's SDK takes the name of a family for its newest model."""
    family = Node(node.document, node.path, f"claude-{node.text}")
    return [Model(family, provider=merged["model"]["provider"])] if node.text in _ALIASES else []
