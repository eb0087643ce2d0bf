"""The agents of a crew as they are built: each entry, with what the class's Python passes or assigns on top."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import AgentFacts, Endpoint, Fact, File, Model, Node, Part, Place, Span, Tool, Unknown
from deflint_rules.common.agents import agent_facts, server_parts, unknown_model
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.clients import model_parts
from deflint_rules.common.python.values import CALLEE, Context, Values, node_at
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.modules import PYTHON_PATHS, Function, Scope, is_none, last_name, literal
from deflint_rules.crewai.analysis.crews import Assembly
from deflint_rules.crewai.data import AGENTS, TASKS
from deflint_rules.crewai.shapes import MODEL_KEYS

_CREW_MODELS = ("manager_llm", "planning_llm", "chat_llm", "function_calling_llm")
_KEYS = ("llm", "function_calling_llm", "planning_config", "embedder", "memory", "mcps", "tools")
_ADAPTER = "MCPServerAdapter"
_SHARED_TOOLS = "get_mcp_tools"
_VARIABLES = {
    **dict.fromkeys(("MODEL", "MODEL_NAME", "OPENAI_MODEL_NAME"), "llm"),
    **dict.fromkeys(("BASE_URL", "API_BASE", "OPENAI_BASE_URL", "OPENAI_API_BASE"), "base_url"),
}

Settings = dict[str, list[Node]]
"""The values that each key can have."""


class Built(NamedTuple):
    name: Fact
    at: Node | Place
    settings: Settings

    @property
    def facts(self) -> AgentFacts:
        main = (part for part in self._main() if isinstance(part, Model))
        return agent_facts(self.name, self.at, main, self.parts())

    def _main(self) -> list[Part]:
        given = [part for value in self.settings.get("llm", ()) for part in _model(value) or [unknown_model(value)]]
        return given or [unknown_model(self.name.node)]

    def parts(self) -> Iterator[Part]:
        return iter((*self._main(), *other_parts(self.settings)))


def settings_in(mapping: Node) -> Settings:
    return {key: [mapping[key]] for key in (*_KEYS, *_CREW_MODELS) if key in mapping and mapping[key].value is not None}


def as_written(entry: Node) -> Built:
    return Built(Fact(str(entry.key), entry), entry.key_place, settings_in(entry))


def given_to(call: ast.Call, scope: Scope | None, values: Values, context: Context) -> Settings:
    """The settings among a call's keywords, and among what is assigned to the attributes of its result."""
    given = {one.arg: one.value for one in call.keywords if one.arg and not is_none(one.value)}
    for _, user in scope.sinks(call) if scope else ():
        statement = scope.parents.get(user) if scope else None
        if isinstance(user, ast.Attribute) and isinstance(statement, ast.Assign) and user in statement.targets:
            given[user.attr] = statement.value
    spread = (values.of(one.value, context)[0] for one in call.keywords if one.arg is None)
    found = {key: nodes for mapping in spread for key, nodes in settings_in(mapping).items()}
    for key in (key for key in (*_KEYS, *_CREW_MODELS) if key in given):
        found[key] = _tools(given[key], values, context) if key == "tools" else values.of(given[key], context)
    return found


def _tools(given: ast.expr, values: Values, context: Context) -> list[Node]:
    """One that cannot be worked out goes by the name that the code gives it."""
    found: list[Node] = []
    for element in given.elts if isinstance(given, ast.List) else [given]:
        element = element.value if isinstance(element, ast.Starred) else element
        name = last_name(element.func if isinstance(element, ast.Call) else element)
        if name == _SHARED_TOOLS:
            continue
        for value in values.of(element, context):
            is_named = value.is_unknown and name and element is not given
            found.append(node_at(context.file, element, name) if is_named else value)
    return found


def other_parts(settings: Settings) -> Iterator[Part]:
    """All but an agent's main model."""
    for key, value in ((key, value) for key, values in settings.items() for value in values):
        if key in _CREW_MODELS:
            yield from _model(value)
        elif key in ("planning_config", "memory") and value.is_mapping:
            yield from (*_model(value["llm"]), *_embedder(value["embedder"]))
        elif key == "embedder":
            yield from _embedder(value)
        elif key == "base_url":
            yield Endpoint(value)
        elif key in ("mcps", "adapters"):
            yield from _servers(value)
        elif key == "tools":
            yield from (part for tool in (value.items() if value.is_list else [value]) for part in _tool(tool))


def _model(value: Node) -> list[Part]:
    is_given = value.is_unknown or (value.is_set and bool(value.value))
    return list(model_parts(value, "openai", takes_prefix=True)) if is_given else []


def _embedder(embedder: Node) -> Iterator[Part]:
    if embedder.is_mapping and (config := embedder["config"]).is_mapping:
        yield from (Model(config[key], provider=embedder["provider"]) for key in ("model", "model_name"))
        yield from (Endpoint(config[key]) for key in ("api_base", "base_url", "url", "api_url"))


def _servers(value: Node) -> Iterator[Part]:
    return (part for server in (value.items() if value.is_list else [value]) for part in server_parts(server))


def _tool(tool: Node) -> Iterator[Part]:
    if tool[CALLEE].text != _ADAPTER:
        yield Tool(next((tool[key] for key in (CALLEE, "tool_type") if key in tool), tool))
    else:
        yield from _servers(_adapted(tool))


def _adapted(adapter: Node) -> Node:
    return adapter[0] if 0 in adapter else adapter["serverparams"]


class Roster:
    def __init__(self, crew: Assembly) -> None:
        self._crew = crew
        self._values = Values(PYTHON_PATHS)
        self._members = list(crew.code.members.values())
        self._entries = {entry.key: entry for entry in crew.entries(AGENTS)}
        self._builds = {build.call: name for name, found in crew.usage[AGENTS].builds.items() for build in found}
        self._by_callee: dict[str, list[tuple[Member, ast.Call]]] = {}
        for member, call in ((one, call) for one in self._members for call in one.calls):
            if (origin := member.module.origin(call.func)).startswith("crewai"):
                self._by_callee.setdefault(origin.rpartition(".")[2], []).append((member, call))
        self.taken: set[Hashable] = set()
        """The entries that the class builds an agent from."""
        agents = [self._agent(member, call) for member, call in self._calls("Agent")]
        for member, call in self._calls("Crew"):
            passed, name = self._passed(member, call), f"{crew.code.name} manager"
            if managers := passed.get("manager_llm"):
                agents.append(Built(Fact(name, managers[0]), member.module.place(call.func), {"llm": managers}))
        builders = {member for member, _ in self._calls("Agent")}
        for member in (member for member in crew.code.marked("agent") if member not in builders):
            agents += self._made_elsewhere(member)
        defaults = self._set_in_environment()
        self.agents = [agent._replace(settings={**defaults, **agent.settings}) for agent in agents]

    def parts(self) -> Iterator[Part]:
        yield from (part for agent in self.agents for part in agent.parts())
        for member, call in self._calls("Crew", "Task"):
            yield from other_parts(self._passed(member, call))
            for given in (given for given in call.keywords if given.arg in ("agent", "agents", "manager_agent")):
                for value in self._values.of(given.value, self._context(member)):
                    for agent in filter(self._is_outside, value.items() or [value]):
                        yield from Built(Fact("", agent), agent, settings_in(agent)).parts()
        yield from other_parts({"mcps": self._servers_of(self._members)})

    def _is_outside(self, agent: Node) -> bool:
        """Whether it is an agent that code outside the class makes."""
        return agent[CALLEE].text == "Agent" and agent[CALLEE].place[1:3] not in self._own_calls.get(agent.file, ())

    @cached_property
    def _own_calls(self) -> dict[File, set[Span]]:
        found: dict[File, set[Span]] = {}
        for member, call in self._calls("Agent"):
            found.setdefault(member.module.file, set()).add(member.module.place(call.func)[1:3])
        return found

    def _set_in_environment(self) -> Settings:
        """The defaults that the module gives CrewAI with `os.environ[NAME] = ...`."""
        found: Settings = {}
        for statement in self._crew.code.module.tree.body:
            match statement:
                case ast.Assign([ast.Subscript(owner, ast.Constant(name))], value) if last_name(owner) == "environ":
                    if name in _VARIABLES:
                        found[_VARIABLES[name]] = self._values.of(value, Context(self._crew.file))
        return found

    def _servers_of(self, members: Iterable[Member]) -> list[Node]:
        """The MCP servers that these methods, or those that they use, connect to."""
        known = self._crew.code.members
        reached = list(reachable(members, lambda one: (known[a.attr] for a in one.attributes if a.attr in known)))
        calls = (self._values.of(call, self._context(one)) for one, call in self._calls(_ADAPTER) if one in reached)
        found = [_adapted(adapter) for adapters in calls for adapter in adapters]
        if any(attribute.attr == _SHARED_TOOLS for one in reached for attribute in one.attributes):
            found += self._member("mcp_server_params")
        return found

    def _made_elsewhere(self, member: Member) -> Iterator[Built]:
        """For an `@agent` method that leaves the call to a helper or a subclass."""
        entry = self._entries.get(member.name)
        for value in self._member(member.name) or [node_at(member.module.file, member.node, Unknown())]:
            passed = settings_in(value)
            if entry is None:
                yield Built(Fact(member.name, value), member.place, passed)
            else:
                self.taken.add(entry.key)
                built = self.from_entry(entry)
                known = {key: values for key, values in passed.items() if not values[0].is_unknown}
                yield built._replace(settings={**passed, **built.settings, **known})

    def _calls(self, *names: str) -> list[tuple[Member, ast.Call]]:
        return [found for name in names for found in self._by_callee.get(name, ())]

    def _context(self, member: Member | None = None) -> Context:
        code, function = self._crew.code, member.node if member and isinstance(member.node, Function) else None
        return Context((member or code).module.file, function, code.lineage)

    def _member(self, name: str) -> list[Node]:
        return self._values.member(name, self._context())

    def _passed(self, member: Member, call: ast.Call) -> Settings:
        return given_to(call, member.scope, self._values, self._context(member))

    def _agent(self, member: Member, call: ast.Call) -> Built:
        entry, is_whole = self._entry_of(member, call)
        passed, place = self._passed(member, call), member.module.place(call.func)
        if servers := self._servers_of([member]):
            passed["adapters"] = servers
        if entry is None:
            return Built(Fact(member.name, node_at(member.module.file, call.func, member.name)), place, passed)
        self.taken.add(entry.key)
        built = self.from_entry(entry)
        for key in MODEL_KEYS:
            if key in passed and _reads(call, key):  # Such as `llm=config["llm"]`.
                del passed[key]
            elif not is_whole:
                built.settings.pop(key, None)
        return built._replace(settings={**built.settings, **passed, **self._task_tools(entry, built, passed)})

    def from_entry(self, entry: Node) -> Built:
        """The name of an `@llm` method stands for what that returns."""
        built = as_written(entry)
        for key in MODEL_KEYS:
            if self._crew.has(name := entry[key].text, "llm"):
                built.settings[key] = self._member(str(name)) or [unknown_model(entry[key]).node]
        return built

    def _task_tools(self, entry: Node, built: Built, passed: Settings) -> Settings:
        """An agent also gets the tools of its tasks."""
        tasks = (task for task in self._crew.entries(TASKS) if task["agent"].text == entry.key and "tools" in task)
        return {"tools": [*passed.get("tools", built.settings.get("tools", ())), *(task["tools"] for task in tasks)]}

    def _entry_of(self, member: Member, call: ast.Call) -> tuple[Node | None, bool]:
        """The entry that a call is made from, and whether all of it goes in, as opposed to some of its keys."""
        if call in self._builds:
            return self._entries.get(self._builds[call]), True
        named = {literal(node) for node in (member.scope.nodes if member.scope else ())} & self._entries.keys()
        key = member.name if member.name in named or len(named) != 1 else named.pop()
        is_whole = any(given.arg in ("config", None) for given in call.keywords)
        return self._entries.get(key) if named or is_whole else None, is_whole


def _reads(call: ast.Call, key: str) -> bool:
    """Whether the keyword's value is looked up under the same key."""
    values = (given.value for given in call.keywords if given.arg == key)
    return any(literal(node) == key for value in values for node in ast.walk(value))
