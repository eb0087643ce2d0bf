"""The parts of one entry."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator

from deflint.api import Command, Endpoint, Node, Part, Prompt, Tool
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import prompt_parts
from deflint_rules.crewai.analysis.agents import models_in
from deflint_rules.crewai.data import REQUIRED
from deflint_rules.crewai.shapes import MODEL_KEYS
from deflint_rules.crewai.shapes.crews import CREW_MODEL_KEYS

ADVICE = 'CrewAI does not expand "${NAME}": use the provider\'s own environment variable, or set this in Python'
_TEMPLATES = ("system_template", "prompt_template", "response_template")
_MODELS = (*MODEL_KEYS, "router_llm", *CREW_MODEL_KEYS)


def parts_of(entry: Node, kind: str, inputs: Collection[object], is_model: Callable[[Node], bool]) -> Iterator[Part]:
    """`is_model` tells whether the value of a key such as `llm` reaches CrewAI as a model."""
    yield from (
        part for key in REQUIRED[kind] for part in prompt_parts(entry[key], placeholders="{x}", variables=inputs)
    )
    yield from map(Prompt, (entry["guardrail"], *entry["guardrails"].items()))
    yield from (Prompt(entry[key], exempt_from=["common/template-balance"]) for key in _TEMPLATES if key in entry)
    yield from map(Tool, entry["tools"].items())
    for model in (*(entry[key] for key in _MODELS if key in entry), entry["planning_config"]["llm"]):
        if model.is_set:
            yield from model_parts(model, () if is_model(model) else ["common/model-id", "common/model-provider"])
    for server in entry["mcps"].items():
        yield Endpoint(server["url"] if server.is_mapping else server)
        yield Command(server["command"], args=server["args"].items())
        yield from credentials_among(server["args"].items(), advice=ADVICE)
    for peer in entry["a2a"].items() or [entry["a2a"]] if "a2a" in entry else ():
        yield from (Endpoint(peer["endpoint"]), *_credentials(peer["auth"]))
    if "embedder" in entry or "mcps" in entry:
        yield Endpoint(entry.get("embedder", "config", "api_base"))
        yield from _credentials(entry["mcps"], entry["embedder"]["config"])


def model_parts(model: Node, exempt_from: Collection[str] = ()) -> Iterator[Part]:
    yield from models_in(model, exempt_from=exempt_from)
    yield from _credentials(model)


def _credentials(*nodes: Node) -> Iterable[Part]:
    """Those in Python are found for the whole module."""
    return credentials_in(*(node for node in nodes if not isinstance(node, PythonNode)), advice=ADVICE)
