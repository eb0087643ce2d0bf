"""The models, tools, servers and prompts in the Python behind a graph, and the providers that LangChain has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from deflint.api import Fact, Model, Node, Part
from deflint_rules.common.agents import server_parts
from deflint_rules.common.models import address_variables, assumed, model_name
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.parts import CLIENTS, model_parts, prompt_parts, tool_parts
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.analysis.graphs.framework import AGENTS, INIT_CHAT_MODEL, is_call_of
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.recognition import configs_near

_PROVIDERS = {"openai": "openai", "anthropic": "anthropic", "google": "google_genai", "groq": "groq"}
_SAME_MODEL = ("bind", "bind_tools", "with_structured_output", "with_config", "with_retry", "with_fallbacks")
_PROMPTS = ("system_prompt", "prompt", "state_modifier", "messages_modifier", "instructions")


def provider_of(name: str) -> str | None:
    """The provider to which LangChain sends a model that is given by its name alone."""
    prefix, colon, _ = name.partition(":")
    if colon and prefix in vendor.CHAT_PACKAGES:
        return prefix
    return next((each for each, starts in vendor.NAME_STARTS.items() if name.lower().startswith(starts)), None)


def named_models(call: Call) -> PythonNode | None:
    """The arguments of a call that takes a model as `provider:name`."""
    return call.bind("model") if is_call_of(call, INIT_CHAT_MODEL, *AGENTS) else None


def is_client(call: Call) -> bool:
    return call.name.rpartition(".")[2] in CLIENTS


def models_in(value: PythonNode) -> Iterator[Part]:
    """The models that a name or a client may be, and their addresses."""
    for each in possible_nodes(value):
        call = call_of(each)
        if call and call.word in _SAME_MODEL and call.receiver:
            yield from models_in(call.receiver)
        elif call and not is_call_of(call, INIT_CHAT_MODEL):
            yield from map(_as_served, model_parts(each))
        else:
            yield from (
                _as_served(_with_prefix(part)) if isinstance(part, Model) else part for part in model_parts(each)
            )


def _as_served(part: Part) -> Part:
    """A config's inline `env` may give a provider's client another address."""
    if isinstance(part, Model) and (named := model_name(assumed(part))):
        names = (
            entry.key
            for config in configs_near(part.node.file)
            for entry in application_in(config).root["env"].entries()
        )
        part.is_rerouted |= any(str(name).endswith(address_variables(named.provider)) for name in names)
    return part


def _with_prefix(model: Model) -> Model:
    if model.provider:
        return replace(model, providers=_PROVIDERS)
    exempt_from = () if provider_of(model.node.text or "") else ["common/model-id"]  # `langgraph/model` reports it.
    providers = {provider: f"{prefix}:" for provider, prefix in _PROVIDERS.items()}
    return replace(model, prefixes="lower case", providers=providers, exempt_from=exempt_from)


def parts_in(calls: Iterable[Call]) -> Iterator[Part]:
    for call in calls:
        word = call.name.rpartition(".")[2]
        if is_client(call):
            yield from models_in(call.result)
        elif is_call_of(call, *AGENTS):
            yield from agent_parts(call)
        elif word == "ToolNode" or call.word == "bind_tools":
            yield from tool_parts(call.bind("tools")["tools"], "name")
        elif word == "SystemMessage":
            yield from prompt_parts(call.bind("content")["content"], placeholders="other")
        elif word == "MultiServerMCPClient":
            for servers in possible_nodes(call.bind("connections")["connections"]):
                yield from (part for server in servers.entries() or [servers] for part in server_parts(server))


def agent_parts(call: Call) -> Iterator[Part]:
    """What a prebuilt agent is given."""
    given = call.bind("model", "tools")
    helpers = [each for each in possible_items(given["subagents"]) if each.is_mapping]
    for each in (given, *helpers):
        yield from models_in(each["model"]) if "model" in each else ()
        yield from tool_parts(each["tools"], "name")
        yield from (part for key in _PROMPTS if key in each for part in prompt_parts(each[key]))


def variables_in(calls: Iterable[Call]) -> Iterator[Fact]:
    """The variables of the environment that some calls read."""
    names: Iterator[Node] = (call.node[0] for call in calls if call.name in ("os.getenv", "os.environ.get"))
    return (Fact(name.text, name) for name in names if name.text)
