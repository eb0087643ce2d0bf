"""The tools that Gemini runs itself. They load with any model, and fail on the agent's turn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, rule
from deflint_rules.adk.analysis.members import ListedTool, Member
from deflint_rules.adk.analysis.models import models_of
from deflint_rules.adk.analysis.releases import unless_older
from deflint_rules.adk.data import releases
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import FRAMEWORK
from deflint_rules.adk.definitions import AdkDefinition
from deflint_rules.adk.rules.examples import REFUNDS, agent

_SEARCHES = ("google_search", "enterprise_web_search", "VertexAiSearchTool")
_RUN_BY_GEMINI = (*_SEARCHES, "url_context", "google_maps_grounding")
_FUNCTIONS = (
    *(*adk.BUILT_IN_FUNCTIONS, *adk.FUNCTION_TOOLS, *adk.MCP_TOOLSETS, "AgentTool", "TransferToAgentTool"),
    *("get_user_choice", "load_artifacts", "load_memory", "load_web_page", "request_input"),
)
_WAY_OUT = 'use a Gemini 3 model, or give the search to an agent of its own and call that through "AgentTool"'
_SEARCH_AND_DELEGATE = "tools:\n  - name: google_search\nsub_agents:\n  - config_path: refunds.yaml\n"


@rule(
    "adk/search-tool",
    ERROR,
    on=AdkDefinition,
    bad=agent(f"model: gemini-2.5-flash\n{_SEARCH_AND_DELEGATE}", REFUNDS),
    good=agent(f"model: gemini-3.5-flash\n{_SEARCH_AND_DELEGATE}", REFUNDS),
)
def search_tool(definition: AdkDefinition) -> Iterator[Problem]:
    """A built-in search tool does not work with the agent's model, be that its own or inherited.

    Before Gemini 3, a request cannot hold both a search and a function. ADK raises an error if the agent has
    `sub_agents`. With a function among its tools, or with `BuiltInCodeExecutor`, the request is sent for Gemini to
    refuse, which is a warning. So is a tool that only Gemini can run, `url_context` included, with another model.
    """
    for member in definition.members_of("LlmAgent"):
        for tool in (each for each in member.tools if each.built_in in _RUN_BY_GEMINI and each.is_certain):
            models = models_of(member)
            if len({model.node.text for model in models}) == 1 and (problem := _problem(member, tool, models[0].node)):
                model = models[0].node
                yield problem._replace(
                    related=[(model, "the model")], because=[*problem.because, model.file, member.file]
                )


def _problem(member: Member, tool: ListedTool, model: Node) -> Problem | None:
    text = model.text or ""
    if re.search(r"(^|/)gemini-[12]\b", text):
        bypass = tool.args["bypass_multi_tools_limit"] if "bypass_multi_tools_limit" in tool.args else None
        is_exempt = tool.built_in not in _SEARCHES or (bypass and bypass.value)
        return None if is_exempt else _beside_functions(member, tool, model)
    if not text or re.search(r"(^|/)gemini-|\$", text) or adk.gemini_meant(text):
        return None
    message = f"{tool.name.shown} works only with Gemini, and the model is {model.shown}"
    return Problem(tool.name, message, "use a Gemini model, or remove the tool", level=WARNING)


def _beside_functions(member: Member, tool: ListedTool, model: Node) -> Problem | None:
    entry = tool.name
    if member.node["sub_agents"].items():
        # An agent with a mode may be called like a tool instead.
        known = (child.member for child in member.sub_agents if child.member and child.is_certain)
        is_certain = member.is_built_in and any("mode" not in each.node and each.node.is_complete for each in known)
        message = f'with {model.shown}, an agent that has {entry.shown} cannot have "sub_agents"'
        problem = Problem(entry, message, _WAY_OUT, level=None if is_certain else WARNING)
        return unless_older(problem, member.file, releases.SEARCH_WITH_SUB_AGENTS)
    functions = (
        each.name for each in member.tools if each.is_certain and (each.is_function or each.built_in in _FUNCTIONS)
    )
    if function := next(functions, None):
        other = f"a function such as {function.shown}" if function.text else "a function"
    elif FRAMEWORK.is_a(member.node["code_executor"], "google.adk.code_executors.BuiltInCodeExecutor"):
        other = "code execution"
    else:
        return None
    message = f"{model.shown} refuses a request with both {entry.shown} and {other}"
    return Problem(entry, message, _WAY_OUT, level=WARNING) if tool.built_in == "google_search" else None
