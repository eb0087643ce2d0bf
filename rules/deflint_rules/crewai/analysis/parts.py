"""The parts of one entry."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Command, Endpoint, Model, Node, Part, Prompt, Tool
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.crewai.data import REQUIRED


def parts_of(entry: Node, kind: str) -> Iterator[Part]:
    yield from (Prompt(entry[key], placeholders="{x}") for key in REQUIRED[kind])
    yield from map(Prompt, (entry["guardrail"], *entry["guardrails"].items()))
    yield from map(Tool, entry["tools"].items())
    for model in (entry["llm"], entry["function_calling_llm"], entry["planning_config"]["llm"]):
        yield Model(model["model"], provider=model["provider"]) if model.is_mapping else Model(model)
        yield from (Endpoint(model["base_url"]), Endpoint(model["api_base"]), *credentials_in(model))
    for server in entry["mcps"].items():
        yield Endpoint(server["url"] if server.is_mapping else server)
        yield Command(server["command"], args=server["args"].items())
        yield from credentials_among(server["args"].items())
    for peer in entry["a2a"].items() or [entry["a2a"]]:
        yield from (Endpoint(peer["endpoint"]), *credentials_in(peer["auth"]))
    yield Endpoint(entry.get("embedder", "config", "api_base"))
    yield from credentials_in(entry["mcps"], entry["embedder"]["config"])
