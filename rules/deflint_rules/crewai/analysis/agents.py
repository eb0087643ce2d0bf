"""What an agent gets in the end, for the policy and the inventory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from deflint.api import AgentFacts, Endpoint, Fact, Model, Node, Part, Tool, Wiring
from deflint_rules.common.agents import agent_facts, default_model, in_order, server_parts, step
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_values
from deflint_rules.common.python.parts import model_parts, prompt_parts, tool_part
from deflint_rules.crewai.analysis.code.crews import PythonPiece
from deflint_rules.crewai.analysis.crews import Crew, Piece
from deflint_rules.crewai.analysis.framework import result_of
from deflint_rules.crewai.analysis.releases import is_before, names_several_models, release_at
from deflint_rules.crewai.data import AGENTS, REQUIRED, history

ADAPTER = "MCPServerAdapter"
_OTHER_MODELS = ("function_calling_llm", "router_llm", "manager_llm", "planning_llm", "chat_llm")
_PROVIDERS = {name: f"{name}/" for name in ("openai", "anthropic", "groq", "azure", "bedrock")} | {"google": "gemini/"}


class Manager(Piece):
    """The agent that CrewAI makes from a crew's `manager_llm`."""

    def __init__(self, crew: Piece) -> None:
        super().__init__(AGENTS, f"{crew.name or 'crew'} manager", crew["manager_llm"], crew.place_of("manager_llm"))
        self._crew = crew

    def options(self, key: str) -> Sequence[Node]:
        return self._crew.options("manager_llm") if key == "llm" else ()


def managers_of(crew: Crew) -> list[Piece]:
    settings = crew.settings
    return [Manager(settings)] if settings.options("manager_llm") and not settings.options("manager_agent") else []


def models_in(value: Node, **fields: Any) -> Iterator[Part]:
    """Those of a name, a mapping or a client, or of a list or a mapping of several."""
    fields |= {"takes_prefix": True, "prefixes": "any case", "default_provider": "openai", "providers": _PROVIDERS}
    if value.is_mapping and names_several_models(value):
        for note in value.entries():
            yield from model_parts(note.overlay({"model": Node(note.document, (*note.path, None), note.key)}), **fields)
    elif value.is_unknown or (value.is_set and value.value):
        yield from (part for one in value.items() or [value] for part in model_parts(one, **fields))


def _main_models(agent: Piece) -> list[Part]:
    addresses = agent.options("base_url")
    given = [part for value in agent.options("llm") for part in models_in(value, is_rerouted=bool(addresses))]
    if not given:
        release = release_at(agent.node.file)
        name = next(name for since, name in history.DEFAULT_MODELS.items() if not is_before(agent.node.file, since))
        of = str(release) if release.ranges else f"crewai {history.NEWEST}"
        variables = history.MODEL_VARIABLES[-1 if is_before(agent.node.file, history.READS_MODEL) else 0 :]
        given.append(default := default_model(agent.node, name, of, variables=variables, because=release.files))
        default.is_rerouted = bool(addresses)
    return [*given, *map(Endpoint, addresses)]


def parts_in_force(piece: Piece) -> list[Part]:
    """The models, servers and tools of an agent, a task or a crew."""
    found = _main_models(piece) if piece.kind == AGENTS else []
    found += (part for key in _OTHER_MODELS for value in piece.options(key) for part in models_in(value))
    for value in (*piece.options("planning_config"), *piece.options("memory")):
        found += (part for one in possible_values(value["llm"]) if "llm" in _keys(value) for part in models_in(one))
        found += _embedder(value["embedder"])
    found += (part for value in piece.options("embedder") for part in _embedder(value))
    found += (part for value in piece.options("mcps") for part in servers_in(value))
    found += map(tool_part, piece.added_tools) if isinstance(piece, PythonPiece) else ()
    return found + [part for value in piece.options("tools") for part in _tools(value, piece)]


def _keys(value: Node) -> Node:
    return value.arguments if isinstance(value, PythonNode) else value


def _embedder(embedder: Node) -> Iterator[Part]:
    if embedder.is_mapping and (config := embedder["config"]).is_mapping:
        yield from (Model(config[key], provider=embedder["provider"]) for key in ("model", "model_name"))
        yield from (Endpoint(config[key]) for key in ("api_base", "base_url", "url", "api_url"))


def servers_in(value: Node) -> Iterator[Part]:
    servers = (
        one for each in possible_values(value) for item in each.items() or [each] for one in possible_values(item)
    )
    return (part for server in servers if server.value != [] for part in server_parts(_keys(server)))


def _tools(listed: Node, piece: Piece) -> Iterator[Part]:
    if not isinstance(listed, PythonNode):
        yield from (Tool(tool["tool_type"] if tool.is_mapping else tool) for tool in listed.items())
        return
    for tool in possible_items(listed) if listed.is_list else [listed]:
        call = call_of(tool) or (tool.selection and call_of(tool.selection[0]))
        if call and call.word == ADAPTER:
            yield from servers_in(call.bind("serverparams")["serverparams"])
        elif call and call.word == "get_mcp_tools" and isinstance(piece, PythonPiece) and piece.owner:
            yield from servers_in(piece.owner.code.defined.member("mcp_server_params"))
        elif listed.is_list:
            yield Tool(Node(tool.document, tool.path, tool_part(result_of(tool)).node.value))
        else:
            yield from map(tool_part, possible_items(listed))


def _prompts(piece: Piece) -> Iterator[Part]:
    return (part for key in REQUIRED[piece.kind] for value in piece.options(key) for part in prompt_parts(value))


def _identity(agent: Piece) -> object:
    """The same for an agent in each run of the function that makes it."""
    return agent.call.site if isinstance(agent, PythonPiece) and not agent.entry else (agent.node.file, agent.node.path)


class Staffing:
    """Which of some crews each agent works in, and on which tasks."""

    def __init__(self, crews: Iterable[Crew]) -> None:
        self._tasks: dict[object, list[Piece]] = {}
        self._wirings: dict[object, dict[Crew, Wiring]] = {}
        for crew in crews:
            steps = (step(_named(task), _prompts(task), _by(task)) for task in crew.known_tasks)
            wiring = in_order(_named(crew.settings), steps)
            for task in crew.known_tasks:
                self._tasks.setdefault(task.agent and _identity(task.agent), []).append(task)
            for agent in filter(None, (*crew.agents, crew.manager, *(task.agent for task in crew.known_tasks))):
                self._wirings.setdefault(_identity(agent), {})[crew] = wiring

    def facts(self, agent: Piece) -> AgentFacts:
        """An agent also gets the tools of its tasks."""
        main = (part for part in _main_models(agent) if isinstance(part, Model))
        given = (part for piece in (agent, *self._tasks.get(_identity(agent), ())) for part in parts_in_force(piece))
        wirings = self._wirings.get(_identity(agent), {}).values()
        parts = [*given, *_prompts(agent)]
        return agent_facts(_named(agent), agent.at, main, parts, written=agent.written, wirings=wirings)


def _named(piece: Piece) -> Fact:
    return Fact(piece.name or piece.kind.removesuffix("s"), piece.node)


def _by(task: Piece) -> list[Fact]:
    return [_named(task.agent)] if task.agent else []
