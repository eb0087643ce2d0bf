"""The tools that Gemini runs itself. They load with any model, and fail on the agent's turn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, File, Node, Problem, rule
from deflint_rules.adk.analysis.file_trees import FileTree
from deflint_rules.adk.analysis.outline import Body, outline_of
from deflint_rules.adk.analysis.releases import unless_older
from deflint_rules.adk.data import releases
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import Agent, agent_in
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
    on=Agent,
    bad=agent(f"model: gemini-2.5-flash\n{_SEARCH_AND_DELEGATE}", REFUNDS),
    good=agent(f"model: gemini-3.5-flash\n{_SEARCH_AND_DELEGATE}", REFUNDS),
)
def search_tool(agent: Agent) -> Iterator[Problem]:
    """A built-in search tool does not work with the agent's model, be that its own or inherited.

    Before Gemini 3, a request cannot hold both a search and a function. ADK raises an error if the agent has
    `sub_agents`. With a function among its tools, the request is sent for Gemini to refuse, which is a warning. So
    is a tool that only Gemini can run, `url_context` included, with another model.
    """
    for body, tool in agent.outline.tools:
        name = adk.tool_of(tool)
        if name not in _RUN_BY_GEMINI or agent.class_of(body) != "LlmAgent" or not (model := _model(agent, body)):
            continue
        text, entry = model.text or "", tool["name"]
        if re.search(r"(^|/)gemini-[12]\b", text):
            bypass = tool["args"]["bypass_multi_tools_limit"]
            is_exempt = name not in _SEARCHES or (bypass.is_set and bypass.value)
            problem = None if is_exempt else _beside_functions(agent, body, entry, model)
        elif re.search(r"(^|/)gemini-|\$", text) or adk.gemini_meant(text):
            problem = None
        else:
            message = f"{entry.shown} works only with Gemini, and the model is {model.shown}"
            problem = Problem(entry, message, "use a Gemini model, or remove the tool", level=WARNING)
        if problem:
            yield problem._replace(related=[(model, "the model")], because=[*problem.because, model.file])


def _beside_functions(agent: Agent, body: Body, entry: Node, model: Node) -> Problem | None:
    if body.node["sub_agents"].items():
        # An agent from Python, or one with a mode, may be called like a tool instead.
        links = (link for link in agent.links if link.body == body and link.role == "sub-agent" and not link.fault)
        is_certain = body.built_in and any("mode" not in outline_of(link.target).root for link in links)
        message = f'with {model.shown}, an agent that has {entry.shown} cannot have "sub_agents"'
        problem = Problem(entry, message, _WAY_OUT, level=None if is_certain else WARNING)
        return unless_older(problem, agent.file, releases.SEARCH_WITH_SUB_AGENTS)
    function = next((tool["name"] for tool in body.node["tools"].items() if _is_function(agent, tool)), None)
    if function and adk.tool_of(entry.parent) == "google_search":
        message = f"{model.shown} refuses a request with both {entry.shown} and a function such as {function.shown}"
        return Problem(entry, message, _WAY_OUT, level=WARNING)
    return None


def _is_function(agent: Agent, tool: Node) -> bool:
    code = agent.outline.code_at(tool)
    is_own = code is not None and code.wanted == "tool" and agent.imports.symbol(code).kind == "function"
    return is_own or adk.tool_of(tool) in _FUNCTIONS


def _model(agent: Agent, body: Body) -> Node | None:
    return _own_model(body.node, None if body.node.path else agent.trees[0].derive(_inherited).get(agent.source))


def _own_model(body: Node, inherited: Node | None) -> Node | None:
    if body["model"].text:
        return body["model"]
    return None if "model_code" in body else inherited


def _inherited(tree: FileTree) -> dict[File, Node | None]:
    """By file, the model of the nearest LLM agent above it."""
    found: dict[File, Node | None] = {}
    for file in tree.files:  # A file comes after the one that first refers to it.
        agent = agent_in(file)
        for link in agent.links:
            is_heir = link.role == "sub-agent" and not link.body.node.path and agent.class_of(link.body)
            found.setdefault(link.target, _own_model(link.body.node, found.get(file)) if is_heir else None)
    return found
