"""What an agent's handoffs, tools, servers and model come to when it runs."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, replace_value, rule
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.models import provider_named
from deflint_rules.common.python.agents import calls_around
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.checks import kind_problems, list_of
from deflint_rules.common.python.defined import class_of
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.running import Runs
from deflint_rules.common.python.tools import certain_name
from deflint_rules.openai_agents import data
from deflint_rules.openai_agents.definitions import SDK, Agent, agent_behind, function_style, tool_of
from deflint_rules.openai_agents.rules.examples import GOOD, with_change
from deflint_rules.openai_agents.shapes import A_HANDOFF

_SEARCHING = 'from agents import Agent, WebSearchTool\n\nAgent(name="Scout", model="%s", tools=[WebSearchTool()])\n'
_UNCONNECTED = """\
import asyncio

from agents import Agent, Runner
from agents.mcp import MCPServerStdio


async def ask(question):
    diary = MCPServerStdio({"command": "python", "args": ["diary.py"]})
    return await Runner.run(Agent(name="Desk", mcp_servers=[diary]), question)


asyncio.run(ask("Is Monday free?"))
"""


@rule("openai-agents/dropped-handoff", WARNING, on=Agent, bad=with_change("[tuner]", '["Tuner"]'), good=GOOD)
def dropped_handoff(agent: Agent) -> Iterator[Problem]:
    """Something in `handoffs` is no agent and no handoff, so it is dropped without a word.

    It is usually an agent's name, a function that makes one, or the module that holds one.
    """
    listed = agent.node["handoffs"]
    for problem in kind_problems(agent.node, {"handoffs": list_of(A_HANDOFF)}, SDK) if listed.kind == "list" else ():
        value = listed[problem.at.key] if isinstance(problem.at, PythonNode) else listed
        help = "import the agent from inside the module" if value.kind == "module" else problem.help
        yield Problem(value.given_at, f"this handoff is dropped: it is {value.noun}, not an agent", help)
    for value, use in agent.misfits_added("handoffs", A_HANDOFF):
        problem = Problem(value.given_at, f"this handoff is dropped: it is {value.noun}, not an agent", "give an agent")
        yield from filter(None, [SDK.judged(problem, use, is_error=False)])


@rule(
    "openai-agents/duplicate-name", WARNING, on=Agent, bad=with_change("[tuner]", '[tuner, Agent("TUNER")]'), good=GOOD
)
def duplicate_name(agent: Agent) -> Iterator[Problem]:
    """Two tools, or two handoffs, of an agent have one name, so the model is offered only one of them.

    A handoff is named after its agent, in lower case and with `_` for other characters, so "A b" equals "a_b". One
    with `is_enabled` passes, and so does the same one listed twice. It is an error if every run has
    `tool_name_collision_policy="error"`.
    """
    for key, noun in (("tools", "tool"), ("handoffs", "handoff")):
        firsts: dict[str, PythonNode] = {}
        for item in agent.node[key].items():
            call, name = call_of(item), _name_of(item)
            if (
                call
                and name
                and "is_enabled" not in call.node
                and call_of(first := firsts.setdefault(name, item)) is not call
            ):
                message = f"another {noun} is called {quote(name)}, so the model gets only one"
                raises = all(each and each.text == "error" for each in agent.configured("tool_name_collision_policy"))
                yield Problem(
                    item, message, "rename one of them", related=[(first, "the other")], level=ERROR if raises else None
                )


def _name_of(item: PythonNode) -> str | None:
    if SDK.called(item.name) == data.FUNCTION_TOOL:
        return certain_name(item, "name_override")
    if SDK.called(item.name) == data.AS_TOOL:
        return tool_of(item).node.text
    if "tool_name_override" in item.arguments:
        return item["tool_name_override"].text
    made = SDK.made(agent_behind(item), data.AGENT)
    name = Agent(made).given("name").text if made else None
    return name and function_style(f"transfer_to_{name}")


@rule(
    "openai-agents/model-prefix",
    ERROR,
    on=Agent,
    bad=with_change("gpt-6-luna", "anthropic/claude-sonnet-4-6"),
    good=GOOD,
    fixable=True,
)
def model_prefix(agent: Agent) -> Iterator[Problem]:
    """A model's name has a prefix that the SDK does not know.

    It knows `openai/`, `litellm/` and `any-llm/`. Any other raises at the first run. `openai:name` is a warning: it is
    sent as it is written. A name inside a model object passes, as does any where a run may have its own provider.
    """
    for model in filter(None, agent.model_values):
        text, release = model.text or "", agent.release
        prefix, slash, name = text.partition("/")
        is_known = prefix == "openai" or (prefix in data.LIBRARIES and not release.is_before(data.LIBRARIES[prefix][0]))
        if text.startswith("openai:"):
            meant = text.removeprefix("openai:")
            problem = Problem(model, f"{model.shown} is sent as it is written, prefix and all", level=WARNING)
        elif slash and not is_known and not release.is_before(data.LIBRARIES["litellm"][0]):
            meant = (
                name
                if provider_named(prefix) == "openai"
                else f"litellm/{name if prefix.lower() in data.LIBRARIES else text}"
            )
            problem = Problem(model, f"the SDK knows no prefix {quote(prefix)}", because=release.files)
        else:
            continue
        if not agent.has_own_provider:
            help = f"write {quote(meant)}" + ", or give the name to an OpenAIChatCompletionsModel" * ("/" in meant)
            problem = problem._replace(help=help, fix=replace_value(model, meant, safe=False))
            if any(use[:2] == ("set", "model") for use in agent.call.uses) and not problem.level:
                problem = as_warning(problem, "its model is changed later")
            yield from filter(None, [agent.if_chosen(agent.at_run(problem, "model"), model)])


@rule(
    "openai-agents/hosted-tool",
    ERROR,
    on=Agent,
    bad={"main.py": _SEARCHING % "litellm/anthropic/claude-sonnet-4-6"},
    good={"main.py": _SEARCHING % "gpt-6-luna"},
)
def hosted_tool(agent: Agent) -> Iterator[Problem]:
    """A tool that needs the Responses API is given to a Chat Completions model.

    The first run raises. That goes for `WebSearchTool` and the other tools that are no functions, with an
    `OpenAIChatCompletionsModel`, a model of LiteLLM, or `set_default_openai_api("chat_completions")`.
    """
    hosted = [tool for tool in agent.node["tools"].items() if SDK.is_a(tool, *data.HOSTED_TOOLS)]
    models = agent.model_values if hosted else []
    if all(_uses_chat(one, agent) for one in models):
        for tool in hosted:
            message = f"{tool.name.rpartition('.')[2]} needs the Responses API, and the model uses Chat Completions"
            help = "use an OpenAI model by name, or write a function tool"
            yield agent.at_run(
                Problem(tool, message, help, related=[(one, "the model") for one in models[:1] if one]), "tools"
            )


def _uses_chat(model: PythonNode | None, agent: Agent) -> bool:
    if model and model.text is None:
        return not class_of(model) and bool(SDK.is_a(model, *data.CHAT_MODELS))
    if agent.has_own_provider or (model and "/" in str(model.text).removeprefix("openai/")):
        return not agent.has_own_provider and str(model and model.text).startswith("litellm/")
    chosen = [call for call in calls_around(agent.file, "set_default_openai_api") if call.name.endswith("_openai_api")]
    return bool(chosen) and all(
        call.bind("api")["api"].text == "chat_completions"
        and call.runs() is Runs.ALWAYS
        and call.file in modules_behind(agent.file)
        for call in chosen
    )


@rule(
    "openai-agents/unconnected-server",
    ERROR,
    on=Agent,
    bad={"main.py": _UNCONNECTED},
    good={"main.py": _UNCONNECTED.replace("    return", "    async with diary:\n        return")},
)
def unconnected_server(agent: Agent) -> Iterator[Problem]:
    """An agent's MCP server is never connected.

    The SDK does not connect it, so the first run raises. A server passes if it is entered with `async with`, if any
    method of it is called, or if it is handed to other code. It is a warning if no run of the agent is in sight.
    """
    for server in agent.node["mcp_servers"].items():
        call = call_of(server)
        if not call or SDK.called(call.name) not in data.SERVERS or class_of(server):
            continue
        is_idle = all(
            use.how == "get"
            or (
                use[:2] == ("passed", "mcp_servers")
                and use.call
                and SDK.called(use.call.name) in (data.AGENT, data.CLONE)
            )
            for use in call.uses
        )
        if is_idle and not agent.file.project.files_with_suffix(".py", holding=[".mcp_servers"]):
            problem = Problem(
                server, "this server is never connected", "use it in `async with`, or await its connect()"
            )
            yield problem if agent.reach.is_whole else as_warning(problem, "code that is not in sight may connect it")
