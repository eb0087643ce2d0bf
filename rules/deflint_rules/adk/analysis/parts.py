"""The parts of one agent."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from deflint.api import Endpoint, Model, Node, Part, Problem, Safeguard, Tool
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.models import model_parts_of, packages_for
from deflint_rules.adk.analysis.programs import instances_of, programs_of
from deflint_rules.adk.analysis.state import output_keys
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import FRAMEWORK
from deflint_rules.adk.data.releases import PACKAGE
from deflint_rules.common.code import Package
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.launchers import command_in
from deflint_rules.common.python.nodes import PythonNode, possible_values
from deflint_rules.common.python.parts import prompt_parts
from deflint_rules.common.templates.declared import OnDemand

_ADVICE = 'ADK does not expand "${NAME}": set this in Python, from the environment'
_CONNECTIONS = (*adk.MCP_CONNECTIONS, "connection_params")


def written_parts(member: Member) -> Iterator[Part]:
    yield from prompts_of(member)
    if member.kind != "LlmAgent":
        return
    for part in member.own_model:
        yield part
        if isinstance(part, Model) and part.refused_prefixes and (packages := packages_for(part.node.text or "")):
            yield Package(
                part.node, framework=PACKAGE, any_of=packages, user=member.file, judged=partial(_if_run, member)
            )
    config = member.config
    for setting in (*config["safety_settings"].items(), *config["safetySettings"].items()):
        threshold = setting["threshold"]
        word = threshold.text or (threshold.word if isinstance(threshold, PythonNode) and threshold.name else "")
        if word.upper() in ("BLOCK_NONE", "OFF"):
            yield Safeguard(
                Node(threshold.document, threshold.path, word), effect="nothing in this category is filtered"
            )
    yield from (Tool(tool.name) for tool in member.tools)
    if not member.call:  # A toolset in Python is a definition of its own, and so is a module with its credentials.
        yield from credentials_in(config["http_options"]["headers"], advice=_ADVICE)
        for args in (tool.args for tool in member.tools):
            yield from server_parts(args, _ADVICE)
            yield from credentials_in(*map(args.__getitem__, (*adk.MCP_CONNECTIONS, "auth_credential")), advice=_ADVICE)


def prompts_of(member: Member) -> Iterator[Part]:
    state = OnDemand(lambda: {key for program in programs_of(member) for key in program.derive(output_keys)})
    yield from prompt_parts(member.node["description"])
    yield from (
        replace(each, placeholders="{x}", takes_extra_braces=True, variables=state) for each in member.instructions
    )
    if member.kind == "LlmAgent":
        yield from prompt_parts(member.node["static_instruction"])


def _if_run(member: Member, problem: Problem) -> Problem | None:
    """A problem with a model's name, which ADK looks up only when the agent first runs."""
    above = (each for program, one in instances_of(member) for each in program.parents.get(one, ()))
    if problem.level is None and any(parent.kind not in adk.RUN_ALL for parent, _ in above):
        problem = as_warning(problem, "this agent may never be called")
    return FRAMEWORK.judged(problem, member.call) if member.call else problem


def server_parts(toolset: Node, advice: str) -> Iterator[Part]:
    """The addresses and commands among the arguments of an MCP toolset."""
    for connection in (each for key in _CONNECTIONS if key in toolset for each in possible_values(toolset[key])):
        for server in (
            possible_values(connection["server_params"]) if _has(connection, "server_params") else [connection]
        ):
            if _has(server, "command"):
                yield command_in(server)
                yield from credentials_among(server["args"].items(), advice=advice)
            else:
                sent = server.arguments if isinstance(server, PythonNode) else toolset
                yield from (Endpoint(url, serves="server", settings=sent) for url in possible_values(server["url"]))


def _has(settings: Node, key: str) -> bool:
    return key in (settings.arguments if isinstance(settings, PythonNode) else settings)


def parts_in_force(member: Member) -> Iterator[Part]:
    yield from model_parts_of(member)
    for options in (member.config[key] for key in ("http_options", "httpOptions") if key in member.config):
        yield from (Endpoint(options[key]) for key in ("base_url", "baseUrl") if _has(options, key))
    for tool in member.tools:
        if tool.built_in in adk.MCP_TOOLSETS:
            yield from server_parts(tool.args, _ADVICE)
        elif tool.built_in != "AgentTool":
            yield Tool(tool.args["func"] if tool.built_in in adk.FUNCTION_TOOLS and not member.call else tool.name)
