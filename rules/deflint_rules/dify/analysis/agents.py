"""The models and MCP servers that an app uses. Exports also keep settings that are switched off, which do not count."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from deflint.api import AgentFacts, Command, Endpoint, Model, Node, Part, Tool
from deflint_rules.common.agents import agent_facts, name_of
from deflint_rules.common.lax import as_bool
from deflint_rules.dify.analysis.sites import each
from deflint_rules.dify.analysis.steps import Step

_NAMES = (
    ("provider", "model"),
    ("provider", "name"),
    ("reranking_provider_name", "reranking_model_name"),
    ("embedding_provider_name", "embedding_model_name"),
)
_SETTINGS = (
    *("tool_parameters.*", "tool_configurations.*", "agent_parameters.*"),
    *("agent_parameters.tools.value.*.settings.*", "agent_parameters.tools.value.*.parameters.*"),
)
_SERVER_KEYS = ("mcp_server", "mcp_servers_config", "servers_config")


def facts_of(root: Node, config: Node, steps: Sequence[Step]) -> AgentFacts:
    """An app counts as one agent. Its model is the one that all its `llm` and `agent` nodes share."""
    holders = [config["model"], *(step.data["model"] for step in steps if step.kind == "llm")]
    holders += (model for step in steps for model in each(step.data, "agent_parameters.model.value"))
    name = root["app"]["name"]
    main = (model for holder in holders for model in _model(holder))
    return agent_facts(name_of(name), name, main, parts_in_force(config, steps))


def parts_in_force(config: Node, steps: Sequence[Step]) -> Iterator[Part]:
    yield from _model(config["model"])
    yield from _retrieval(config["dataset_configs"], config["dataset_configs"], "retrieval_model")
    if as_bool(config["annotation_reply"]["enabled"].value):
        yield from _model(config["annotation_reply"]["embedding_model"])
    for tool in each(config, "agent_mode.tools.*"):
        yield from _tool(tool)
        yield from _settings(tool)
    for step in steps:
        data = step.data
        yield from (*_model(data["model"]), *_settings(data))
        yield from _retrieval(data, data["multiple_retrieval_config"], "retrieval_mode")
        for tool in [data] if step.kind == "tool" else each(data, "agent_parameters.tools.value.*"):
            yield from _tool(tool)


def _model(holder: Node) -> list[Model]:
    return [Model(holder[name], provider=holder[key]) for key, name in _NAMES if holder[key].text and name in holder][
        :1
    ]


def _retrieval(data: Node, ranking: Node, mode_key: str) -> Iterator[Model]:
    if data["metadata_filtering_mode"].text == "automatic":
        yield from _model(data["metadata_model_config"])
    if data[mode_key].text == "single":
        yield from _model(data["single_retrieval_config"]["model"])
    elif ranking["reranking_mode"].text == "weighted_score":
        yield from _model(ranking["weights"]["vector_setting"])
    elif ranking["reranking_enable"].value is not False:
        yield from _model(ranking["reranking_model"])


def _tool(tool: Node) -> Iterator[Part]:
    if tool["enabled"].value is not False:
        yield Tool(tool["tool_name"])
        if "mcp" in (tool["provider_type"].text, tool["type"].text):  # The workspace holds its address.
            yield Endpoint(tool["provider_name"], serves="server")


def _settings(data: Node) -> Iterator[Part]:
    for setting in (setting for path in _SETTINGS for setting in each(data, path)):
        value = setting
        while "value" in value:
            value = value["value"]
        yield from _model(value)
        if setting.key in _SERVER_KEYS and value.text:
            yield from _servers(value)


def _servers(text: Node) -> Iterator[Part]:
    """A plug-in takes a URL, or JSON with an entry for each server."""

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
