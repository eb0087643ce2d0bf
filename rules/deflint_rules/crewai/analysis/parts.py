"""The parts of one entry."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from deflint.api import Command, Endpoint, Model, Node, Part, Prompt, Tool
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.crewai.data import REQUIRED

ADVICE = 'CrewAI does not expand "${NAME}": use the provider\'s own environment variable, or set this in Python'
_TEMPLATES = ("system_template", "prompt_template", "response_template")
_ADDRESSES = ("base_url", "api_base")


def parts_of(entry: Node, kind: str, inputs: Collection[object], is_model: Callable[[Node], bool]) -> Iterator[Part]:
    """`is_model` tells whether the value of a key such as `llm` reaches CrewAI as a model."""
    yield from (Prompt(entry[key], placeholders="{x}", variables=inputs) for key in REQUIRED[kind])
    yield from map(Prompt, (entry["guardrail"], *entry["guardrails"].items()))
    yield from (Prompt(entry[key], exempt_from=["common/template-balance"]) for key in _TEMPLATES if key in entry)
    yield from map(Tool, entry["tools"].items())
    for model in (entry["llm"], entry["function_calling_llm"], entry["planning_config"]["llm"]):
        if model.is_set:
            yield from model_parts(model, () if is_model(model) else ["common/model-id", "common/model-provider"])
    for server in entry["mcps"].items():
        yield Endpoint(server["url"] if server.is_mapping else server)
        yield Command(server["command"], args=server["args"].items())
        yield from credentials_among(server["args"].items(), advice=ADVICE)
    for peer in entry["a2a"].items() or [entry["a2a"]]:
        yield from (Endpoint(peer["endpoint"]), *credentials_in(peer["auth"], advice=ADVICE))
    yield Endpoint(entry.get("embedder", "config", "api_base"))
    yield from credentials_in(entry["mcps"], entry["embedder"]["config"], advice=ADVICE)


def model_parts(model: Node, exempt_from: Collection[str] = ()) -> Iterator[Part]:
    endpoints = [model[key] for key in _ADDRESSES if model[key].is_set]
    name, provider = (model["model"], model["provider"]) if model.is_mapping else (model, None)
    yield Model(name, provider=provider, is_rerouted=bool(endpoints), prefixes="any case", exempt_from=exempt_from)
    yield from (*map(Endpoint, endpoints), *credentials_in(model, advice=ADVICE))
