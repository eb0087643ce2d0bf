"""Where an agent or a team of Agno keeps its parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import Definition, File, Part, Tool
from deflint_rules.common.python.agents import PythonAgent
from deflint_rules.common.python.framework import Framework, PythonDefinition, PythonFile, definitions_in
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import mcp_parts, model_parts, prompt_parts, tool_part

_IN_FRONT = {name: f"{name}:" for name in ("openai", "anthropic", "google", "groq")}


class _Agno(PythonDefinition):
    dialect = "agno"
    framework = Framework("Agno", ("agno",))


class Module(_Agno, PythonFile):
    pass


class Agent(_Agno, PythonAgent):
    def models(self) -> Iterator[Part]:
        if not (models := self.values("model")):
            # A member without a model gets its team's.
            is_member = any(
                use.how == "passed" and use.name in ("members", 0) and use.is_inside for use in self.call.uses
            )
            yield self.default() if is_member else self.default_of("agno", "3.1", "openai/gpt-5.4")
        for model in models:
            # The module of a model's class names its provider.
            provider = model.name.split(".")[2] if model.name.startswith("agno.models.") else None
            clients = [model[key] for key in ("client", "async_client", "client_params")]
            yield from model_parts(
                model,
                "" if provider == "litellm" else provider,
                clients=clients,
                providers=_IN_FRONT if model.text else None,
            )

    def prompts(self) -> Iterator[Part]:
        for key in ("instructions", "description", "role", "system_message", "expected_output"):
            yield from prompt_parts(self.given(key), placeholders="other")

    def servers(self) -> Iterator[Part]:
        return (part for tool in self.listed("tools") if _is_server(tool) for part in mcp_parts(tool))

    def tools(self) -> Iterator[Tool]:
        return (tool_part(tool, "name") for tool in self.listed("tools") if not _is_server(tool))


class Team(Agent):
    positional = ("members",)

    def members(self) -> Iterable[PythonNode]:
        return self.listed("members")


def _is_server(tool: PythonNode) -> bool:
    return tool.name.startswith("agno.tools.mcp.")


def load(file: File) -> list[Definition]:
    agents = dict.fromkeys(("agno.agent.Agent", "agno.agent.agent.Agent"), Agent)
    return definitions_in(file, Module, {**agents, "agno.team.Team": Team, "agno.team.team.Team": Team})
