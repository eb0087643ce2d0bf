"""The SDK's calls and agents, and the models that their runs give them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from deflint.api import WARNING, Definition, File, Model, Node, Part, Problem, Tool, quote_all, rename_key
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.code import Package
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.agents import PythonAgent, calls_around
from deflint_rules.common.python.calls import Call, Use, call_of
from deflint_rules.common.python.checks import Takes, fits, key_problems, keyword_problems, kind_problems
from deflint_rules.common.python.defined import class_of
from deflint_rules.common.python.framework import Framework, PythonDefinition, PythonFile, definitions_in
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.parts import mcp_parts, model_parts, prompt_parts, tool_part
from deflint_rules.common.python.tabled import Tabled
from deflint_rules.openai_agents import data
from deflint_rules.openai_agents.data import AGENT, AS_TOOL, CLONE, HANDOFF, LIBRARIES, RUNS, SETTINGS
from deflint_rules.openai_agents.shapes import A_TOOL, TAKES

SDK = Framework("the OpenAI Agents SDK", ("agents",), [data.TABLE], results=data.RESULTS)
_IN_FRONT = {"openai": "", "anthropic": "litellm/anthropic/", "google": "litellm/gemini/", "groq": "litellm/groq/"}


class _Sdk(PythonDefinition):
    dialect = "openai-agents"
    framework = SDK


class Module(_Sdk, PythonFile):
    pass


class SdkCall(_Sdk, Tabled):
    takes, hints = TAKES, data.HINTS

    def keyword_problems(self) -> Iterator[Problem]:
        given = self.call.node
        if self.called == data.FUNCTION_TOOL and given[1].kind == "text" and 2 not in given:
            message, help = "function_tool ignores a name without a keyword", "write name_override= before it"
            yield Problem(given[1].written, message, help, level=WARNING, tag="unknown-key")
        else:
            yield from super().keyword_problems()


class Reach(NamedTuple):
    """The runs in which an agent takes part, itself or through the agents that lead to it."""

    runs: list[Call]
    escapes: bool
    """Whether it is handed to code that may run it too."""

    @property
    def is_whole(self) -> bool:
        return bool(self.runs) and not self.escapes


class Agent(SdkCall, PythonAgent):
    kind = "agent"

    @cached_property
    def original(self) -> Agent | None:
        """That of a clone."""
        made = self.call.receiver if self.called == CLONE else None
        return Agent(call) if made and (call := call_of(made)) else None

    def of_method(self, call: Call) -> SdkCall:
        return Agent(call) if call.word == "clone" else SdkCall(call)

    def given(self, key: str) -> PythonNode:
        is_inherited = key not in self.node and self.node.is_complete
        return self.original.given(key) if self.original and is_inherited else super().given(key)

    def keyword_problems(self) -> Iterator[Problem]:
        if self.called != CLONE:
            yield from super().keyword_problems()
        elif self.original and self.original.called in (AGENT, CLONE) and not class_of(self.call.receiver or self.node):
            yield from keyword_problems(self.call, SDK, name=AGENT, hints=data.HINTS[AGENT], supplied=None)

    def advised(self, problem: Problem, value: PythonNode) -> Problem | None:
        listed = value.container.key if value.container and value.container.is_list else None
        if listed == "tools":
            return self.at_run(
                problem._replace(help=_tool_help(self.node["tools"][value.key]) or problem.help), "tools"
            )
        if value.key == "prompt" and value.kind == "text":
            entry = self.node["prompt"].written
            fix = None if "instructions" in self.node else rename_key(entry, "instructions", safe=False)
            return problem._replace(at=entry.key_place, fix=fix)
        if self.release.is_before("0.6" if "guardrail" in value.name.lower() else data.CHECKS_TYPES):
            is_list_enough = value.kind == "tuple" and value.key in ("tools", "handoffs", "mcp_servers")
            reason = f"{self.release.in_use}, which does not check it"
            return None if is_list_enough else as_warning(problem, reason, self.release.files)
        return self.at_run(problem, str(listed)) if listed else problem

    def at_run(self, problem: Problem, key: str) -> Problem:
        """A fault that shows only in a run. Beside agents that are run, one that is not is left over."""
        clones = (use.call.node for use in self.call.uses if use.call and use.name == "clone")
        is_idle = not (self.reach.runs or self.reach.escapes) and all(key in each for each in clones)
        if (
            is_idle
            and problem.level != WARNING
            and any(SDK.called(call.name) in RUNS for call in SDK.calls_in(self.file))
        ):
            return as_warning(problem, "nothing is seen to run this agent")
        return problem

    def misfits_added(self, key: str, takes: Takes) -> Iterator[tuple[PythonNode, Use]]:
        """What is later put into one of its lists, and does not belong there."""
        for use in (use for use in self.call.uses if use.is_certain):
            added = use.call.node.entries() if use.call and use.name == f"{key}.append" else []
            given = use.node.items() if use[:2] == ("set", key) else added
            yield from ((each, use) for each in given if not fits(each, takes, SDK))

    def shape_problems(self) -> Iterator[Problem]:
        yield from super().shape_problems()
        for tool, use in self.misfits_added("tools", A_TOOL):
            problem = Problem(
                tool.given_at, f"{tool.noun} is not a tool", _tool_help(tool) or "give a tool", tag="wrong-type"
            )
            yield from filter(None, [SDK.judged(self.at_run(problem, "tools"), use)])
        behaviour, settings = self.node["tool_use_behavior"], self.node["model_settings"]
        if behaviour.text is not None and behaviour.text not in data.BEHAVIOURS:
            message = f"{behaviour.label} cannot be {behaviour.shown}"
            problem = Problem(behaviour, message, f"write {quote_all(data.BEHAVIOURS)}", tag="invalid-value")
            yield from filter(None, [self.advised(unknown_name(problem, data.BEHAVIOURS, is_built_in=True), behaviour)])
        if settings.is_mapping and self.release.is_before("0.19"):
            message = f"{settings.label} must be a ModelSettings before 0.19, and {self.release.in_use}"
            yield Problem(
                settings.written, message, "write ModelSettings(...)", tag="wrong-type", because=self.release.files
            )
        elif settings.is_mapping:
            yield from key_problems(settings, SDK, SETTINGS, extras="refused")
            yield from kind_problems(settings, TAKES[SETTINGS], SDK)

    @cached_property
    def reach(self) -> Reach:
        calls, runs, escapes = [self.call], list[Call](), False
        for use in (use for call in calls for use in call.uses):  # The list grows as it is walked.
            name = SDK.called(use.call.name) if use.call else ""
            if use.call and name in RUNS:
                runs.append(use.call)
            elif use.call and (name in (HANDOFF, AS_TOOL) or (name in (AGENT, CLONE) and use.how == "passed")):
                calls += [] if use.call in calls else [use.call]
                runs += [use.call] if "run_config" in use.call.node else []
            elif use.how == "escapes" or (use.how == "passed" and name != "print"):
                escapes = True
        return Reach(runs, escapes)

    def configured(self, key: str) -> list[PythonNode | None]:
        """What each of its runs may have for a key of `RunConfig`. None stands for a run that does not set it."""
        found: list[PythonNode | None] = [] if self.reach.is_whole else [None]
        for node, config in (
            (run.node, one) for run in self.reach.runs for one in possible_nodes(run.node["run_config"])
        ):
            given = config.arguments
            if given.is_unknown:
                found += [None, config]
            elif not (config.exists or node.is_complete):
                found += [None, *(each for each in node.entries() if not each.is_certain)]
            else:
                found += (one if one.exists and one.kind != "none" else None for one in possible_nodes(given[key]))
        return found

    @cached_property
    def model_values(self) -> list[PythonNode | None]:
        """A run's model wins over its own. None stands for the default."""
        own: list[PythonNode | None] = [*self.values("model")] or [None]
        given = self.configured("model")
        return [*(own if None in given else ()), *{(one.file, one.place.start): one for one in given if one}.values()]

    @cached_property
    def has_own_provider(self) -> bool:
        """Whether names may be looked up by another provider than the SDK's."""
        others = calls_around(self.file, "model_provider")
        is_elsewhere = (
            not self.reach.is_whole or SDK.called(call.name) != "agents.RunConfig"
            for call in others
            if "model_provider" in call.node
        )
        return any(self.configured("model_provider")) or any(is_elsewhere)

    def models(self) -> Iterator[Part]:
        defaults = (
            call
            for call in calls_around(self.file, "set_default_openai_client")
            if call.name.endswith("_openai_client")
        )
        clients = [
            *(call.bind("client")["client"] for call in defaults),
            *filter(None, self.configured("model_provider")),
        ]
        settings = [self.given("model_settings"), *filter(None, self.configured("model_settings"))]
        for model in self.model_values:
            if model is None:
                yield from self._default(clients, settings)
            elif call := call_of(model):
                name, client = SDK.called(call.name), call.bind("model", "openai_client")["openai_client"]
                provider = "azure" if "Azure" in client.name else data.PROVIDERS.get(name)
                yield from model_parts(model, provider, clients=[client], settings=settings)
                yield from self._package(
                    model.written, {data.LITELLM: "litellm", data.ANY_LLM: "any-llm"}.get(name, "")
                )
            else:
                prefix, is_own = (model.text or "").partition("/")[0], self.has_own_provider
                through = [] if prefix in LIBRARIES else clients
                yield from model_parts(
                    model,
                    clients=through,
                    default_provider="openai",
                    is_rerouted=is_own,
                    providers=_IN_FRONT,
                    settings=settings,
                )
                yield from self._package(model, "" if is_own else prefix)

    def _default(self, clients: list[PythonNode], settings: list[PythonNode]) -> Iterator[Part]:
        release = self.release
        name = next(name for since, name in data.DEFAULT_MODELS.items() if not release.is_before(since))
        of = str(release) if release.ranges else f"openai-agents {release.newest_known}"
        variables = [] if release.is_before("0.2.9") else ["OPENAI_DEFAULT_MODEL"]
        model = self.default(f"openai/{name}", of, variables=variables, because=release.files)
        if not self.reach.is_whole and any(_configures(call, "model") for call in calls_around(self.file, "RunConfig")):
            model = unknown_model(self.node)
        found, *addresses = model_parts(model.node, clients=clients, settings=settings)
        assert isinstance(found, Model)
        model.settings, model.is_rerouted = found.settings, found.is_rerouted
        yield from (model, *addresses)

    def _package(self, at: PythonNode, library: str) -> Iterator[Part]:
        if library in LIBRARIES and not self.release.is_before(LIBRARIES[library][0]):
            any_of = [f"openai-agents[{library}]", LIBRARIES[library][1]]
            judged = partial(SDK.judged, cause=self.call)
            yield Package(at, framework="openai-agents", any_of=any_of, user=self.file, judged=judged)

    def prompts(self) -> Iterator[Part]:
        return (part for key in ("instructions", "handoff_description") for part in prompt_parts(self.given(key)))

    def servers(self) -> Iterator[Part]:
        hosted = (
            each.arguments
            for tool in self.listed("tools")
            if tool.name.endswith(".HostedMCPTool")
            for each in tool.arguments.entries()[:1]
        )
        return (part for server in (*self.listed("mcp_servers"), *hosted) for part in mcp_parts(server))

    def tools(self) -> Iterable[Tool]:
        return map(tool_of, self.listed("tools"))

    def members(self) -> Iterator[PythonNode]:
        tools = (each for each in self.listed("tools") if SDK.called(each.name) == AS_TOOL)
        return map(agent_behind, (*self.listed("handoffs"), *tools))


class RealtimeAgent(Agent):
    def models(self) -> Iterator[Part]:
        """Its session chooses the model."""
        yield self.default()


def _tool_help(value: PythonNode) -> str:
    if value.kind == "function":
        return f"decorate it with @function_tool, or write function_tool({value.word or '...'})"
    if SDK.is_a(value, AGENT):
        return "write .as_tool(name, description) after it, or list it under handoffs"
    is_misplaced = SDK.is_a(value, "agents.Handoff", "agents.mcp.MCPServer")
    return f"list it under {'mcp_servers' if 'MCP' in value.name else 'handoffs'}" if is_misplaced else ""


def _configures(call: Call, key: str) -> bool:
    return SDK.called(call.name) == "agents.RunConfig" and key in call.bind("model", "model_provider")


def agent_behind(value: PythonNode) -> PythonNode:
    """The agent that a handoff or a tool leads to."""
    if (call := call_of(value)) and call.word == "as_tool" and call.receiver:
        return call.receiver
    return call.bind("agent")["agent"] if call and call.name.endswith("handoff") else value


def tool_of(tool: PythonNode) -> Tool:
    call = call_of(tool)
    if call and SDK.called(call.name) == AS_TOOL:
        name, agent = call.bind("tool_name")["tool_name"], call_of(agent_behind(tool))
        written = Agent(agent).given("name").text if agent and name.kind == "none" else None
        return Tool(Node(tool.document, tool.path, function_style(written) if written else name.value))
    return tool_part(tool, "name_override", "name")


def function_style(name: str) -> str:
    """An agent's name as the SDK spells it in that of a tool."""
    return re.sub(r"[^a-zA-Z0-9_]", "_", name).lower()


def load(file: File) -> list[Definition]:
    kinds = {AGENT: Agent, CLONE: Agent, "agents.realtime.RealtimeAgent": RealtimeAgent}
    return definitions_in(file, Module, kinds, SdkCall)
