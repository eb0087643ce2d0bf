"""Where an agent of Strands keeps its parts, and the graphs and swarms that join agents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from deflint.api import Definition, File, Part, Tool
from deflint_rules.common.python.agents import PythonAgent, calls_by
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.framework import Framework, PythonDefinition, PythonFile, definitions_in
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.parts import mcp_parts, model_parts, prompt_parts, tool_part
from deflint_rules.common.python.reach import calls_behind

_AGENTS = ("strands.Agent", "strands.agent.Agent", "strands.agent.agent.Agent")
_GROUPS = ("GraphBuilder", "graph.GraphBuilder", "Swarm", "swarm.Swarm")
_PROVIDERS = {
    **{f"{name}Model": name.lower() for name in ("Anthropic", "Bedrock", "Gemini", "Mistral", "Ollama", "OpenAI")},
    "OpenAIResponsesModel": "openai",
    "LiteLLMModel": "",
}


class _Strands(PythonDefinition):
    dialect = "strands"
    framework = Framework("Strands Agents", ("strands",))


class Module(_Strands, PythonFile):
    pass


class Agent(_Strands, PythonAgent):
    positional = ("model", "messages", "tools", "system_prompt")

    def models(self) -> Iterator[Part]:
        if not (models := self.values("model")):
            yield self.default_of("strands-agents", "1.70", "bedrock/global.anthropic.claude-sonnet-4-6")
        for model in models:
            provider = _PROVIDERS.get(model.name.rpartition(".")[2])
            fields: dict[str, Any] = {
                "settings": [model["params"]],
                "is_rerouted": "bedrock_mantle_config" in model.arguments,
            }
            clients = [model["client_args"], model["client"]]
            yield from model_parts(model, provider, clients=clients, default_provider="bedrock", **fields)

    def prompts(self) -> Iterable[Part]:
        return prompt_parts(self.given("system_prompt"))

    def servers(self) -> Iterator[Part]:
        """A client is listed itself, or its tools are. One that a tool uses for itself is left out."""
        inner = calls_behind(tool for tool in self.listed("tools") if not _is_client(tool) and calls_by(tool))
        for call in calls_behind([self.given("tools")]):
            if _is_client(call.result) and call not in inner:
                yield from mcp_parts(call.result)

    def tools(self) -> Iterator[Tool]:
        return (tool_part(each, "name") for each in self.listed("tools") if not _is_client(each))

    def members(self) -> Iterator[PythonNode]:
        """Those that are listed as tools, and those that a tool calls."""
        for tool in self.listed("tools"):
            call = call_of(tool)
            used = (one for each in (call, *calls_by(tool)) if each for one in (each.callee, each.receiver) if one)
            yield from (each for each in (tool, *used) if each.kind == "instance" and each.name in _AGENTS)


class Group(_Strands, PythonAgent):
    """A graph or a swarm, which has no model of its own."""

    positional = ("nodes",)

    def members(self) -> Iterator[PythonNode]:
        yield from possible_items(self.node["nodes"])
        for use in self.call.uses:
            if use.call and use.name == "add_node":
                yield from possible_nodes(use.call.bind("executor")["executor"])


def _is_client(value: PythonNode) -> bool:
    return value.name.endswith(".MCPClient")


def load(file: File) -> list[Definition]:
    groups = {f"strands.multiagent.{name}": Group for name in _GROUPS}
    return definitions_in(file, Module, {**dict.fromkeys(_AGENTS, Agent), **groups})
