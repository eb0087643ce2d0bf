"""The models, tools and MCP servers that an app uses. Settings that are switched off do not count."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import chain

from deflint.api import AgentFacts, Command, Endpoint, Fact, Model, Node, Part, Tool, Wiring
from deflint_rules.common import agents
from deflint_rules.common.lax import as_bool
from deflint_rules.dify.analysis.flow import Flow, FlowEdge
from deflint_rules.dify.analysis.parts import config_prompts, model_in, name_in, soul_prompt, step_prompts
from deflint_rules.dify.analysis.shared import chosen_model, environment_of, package_ref, soul_of
from deflint_rules.dify.analysis.sites import each
from deflint_rules.dify.analysis.steps import Step

_SETTINGS = (
    *("tool_parameters.*", "tool_configurations.*", "agent_parameters.*", "runtime_parameters.*"),
    *("agent_parameters.tools.value.*.settings.*", "agent_parameters.tools.value.*.parameters.*"),
)
_SERVER_KEYS = ("mcp_server", "mcp_servers_config", "servers_config")


def facts_of(root: Node, config: Node, soul: Node, flow: Flow) -> AgentFacts:
    """An app as one agent. Its model is the one that all its `llm` and `agent` nodes share."""
    souls = [soul, *(soul_of(package_ref(step)) for step in flow.steps)]
    holders = [config["model"], *(one["model"] for one in souls)]
    holders += (chosen_model(step) for step in flow.steps if step.kind == "llm")
    holders += (model for step in flow.steps for model in each(step.data, "agent_parameters.model.value"))
    prompts = chain(config_prompts(config), map(soul_prompt, souls), *map(step_prompts, flow.steps))
    variables = [*environment_of(root).values(), *(variable for one in souls for variable in each(one, "env.*.*"))]
    name = agents.name_of(root["app"]["name"])
    return agents.agent_facts(
        name,
        name.node,
        (model for holder in holders for model in model_in(holder)),
        [*parts_in_force(config, soul, flow.steps), *prompts],
        variables=[agents.name_of(written) for written in map(name_in, variables) if written.text],
        wirings=[_wiring(name, flow)] if flow.steps else [],
        reads_provider_keys=False,
    )


def _wiring(name: Fact, flow: Flow) -> Wiring:
    steps = {
        id: agents.step(
            Fact(step.title or step.kind or id, step.data["title"]),
            [*_of_step(step), *step_prompts(step), soul_prompt(soul_of(package_ref(step)))],
        )
        for id, step in flow.by_id.items()
    }
    edges = [(_id(edge.source), _id(edge.target), _condition(edge)) for edge in flow.edges]
    edges += ((id, _id(first), "each round") for id, step in flow.by_id.items() if (first := flow.body_start(step)))
    return Wiring(name, steps, edges)


def _id(step: Step | None) -> str:
    return (step and step.id) or agents.AT_RUN_TIME


def _condition(edge: FlowEdge) -> str:
    """The label of an edge. A class has a name, while the id of a case is random, so a case is given by position."""
    source, handle = edge.source, edge.handle
    if not source or not source.has_choice or handle == "source":
        return ""
    declaration = (source.handles or {}).get(handle)
    if declaration is None or handle == "fail-branch":
        return handle
    if source.kind == "question-classifier":
        return declaration.parent["name"].text or handle
    position = declaration.parent.key if declaration.key == "case_id" else 0
    return "else" if handle == "false" else f"elif {position}" if position else "if"


def parts_in_force(config: Node, soul: Node, steps: Sequence[Step]) -> Iterator[Part]:
    yield from model_in(config["model"])
    yield from _retrieval(config["dataset_configs"], config["dataset_configs"], "retrieval_model")
    if as_bool(config["annotation_reply"]["enabled"].value):
        yield from model_in(config["annotation_reply"]["embedding_model"])
    for tool in each(config, "agent_mode.tools.*"):
        yield from _tool(tool)
        yield from _settings(tool)
    yield from _of_soul(soul)
    for step in steps:
        yield from _of_step(step)


def _of_step(step: Step) -> Iterator[Part]:
    data = step.data
    yield from model_in(chosen_model(step), data["model"])
    yield from _settings(data)
    yield from _retrieval(data, data["multiple_retrieval_config"], "retrieval_mode")
    for tool in [data] if step.kind == "tool" else each(data, "agent_parameters.tools.value.*"):
        yield from _tool(tool)
    if step.is_packaged:
        yield from _of_soul(soul_of(package_ref(step)))


def _of_soul(soul: Node) -> Iterator[Part]:
    yield from model_in(soul["model"])
    for tool in filter(_is_enabled, each(soul, "tools.dify_tools.*")):
        provider = next((tool[key] for key in ("provider_id", "provider_name") if tool[key].text), tool["provider"])
        # Without a tool's name, it stands for all of its provider's tools.
        yield Tool(tool["tool_name"] if tool["tool_name"].text else provider)
        if tool["provider_type"].text == "mcp":
            yield Endpoint(provider, serves="server")
        yield from _settings(tool)
    yield from (Tool(name_in(tool)) for tool in filter(_is_enabled, each(soul, "tools.cli_tools.*")))
    for knowledge in each(soul, "knowledge.sets.*"):
        if knowledge["metadata_filtering"]["mode"].text == "automatic":
            yield from model_in(knowledge["metadata_filtering"]["model_config"])
        retrieval = knowledge["retrieval"]
        yield from model_in(retrieval["model"]) if retrieval["mode"].text == "single" else _ranking(retrieval)


def _retrieval(data: Node, ranking: Node, mode_key: str) -> Iterator[Model]:
    if data["metadata_filtering_mode"].text == "automatic":
        yield from model_in(data["metadata_model_config"])
    is_single = data[mode_key].text == "single"
    yield from model_in(data["single_retrieval_config"]["model"]) if is_single else _ranking(ranking)


def _ranking(ranking: Node) -> list[Model]:
    if ranking["reranking_mode"].text == "weighted_score":
        return model_in(ranking["weights"]["vector_setting"])
    return [] if ranking["reranking_enable"].value is False else model_in(ranking["reranking_model"])


def _is_enabled(tool: Node) -> bool:
    return tool["enabled"].value is not False


def _tool(tool: Node) -> Iterator[Part]:
    if _is_enabled(tool):
        yield Tool(tool["tool_name"])
        if "mcp" in (tool["provider_type"].text, tool["type"].text):  # The workspace holds its address.
            yield Endpoint(tool["provider_name"], serves="server")


def _settings(data: Node) -> Iterator[Part]:
    for setting in (setting for path in _SETTINGS for setting in each(data, path)):
        value = setting
        while "value" in value:
            value = value["value"]
        yield from model_in(value)
        if setting.key in _SERVER_KEYS and value.text:
            yield from _servers(value)


def _servers(text: Node) -> Iterator[Part]:
    """The MCP servers in a plug-in's setting, which is a URL, or JSON with an entry for each server."""

    def here(value: object) -> Node:
        return Node(text.document, text.path, value)

    try:
        listed = Node(text.document, (), json.loads(str(text.value)))
    except (ValueError, RecursionError):
        urls = [word for word in str(text.value).split('"') if "://" in word] or [str(text.value)]
        yield from (Endpoint(here(url), serves="server") for url in urls)
        return
    for server in listed.walk():
        yield Endpoint(here(server["url"].value), serves="server")
        yield Command(here(server["command"].value), args=[here(one.value) for one in server["args"].items()])
