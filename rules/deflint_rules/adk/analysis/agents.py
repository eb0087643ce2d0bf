"""The agents of one file, each with the model that it gets."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import AgentFacts, Endpoint, Fact, File, Model, Part, Tool
from deflint_rules.adk.analysis.file_trees import FileTree, links_from
from deflint_rules.adk.analysis.outline import Body, name_in
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.agents import agent_facts, name_of, unknown_model
from deflint_rules.common.graphs import reachable
from deflint_rules.common.launchers import command_in
from deflint_rules.common.python.parts import CLIENTS, model_parts


def facts_of(agent: Resolved) -> Iterator[AgentFacts]:
    bodies = [body for body in agent.outline.bodies if not body.node.path or agent.class_of(body) == "LlmAgent"]
    for body in bodies:
        name, models = body.node["name"], _model_parts(agent, body)
        links = (link for link in agent.links if link.body is body)
        called = [Fact(name_in(link.target) or str(link.node.text), link.node) for link in links]
        called += (name_of(code.node) for code in agent.code if code.body is body and code.wanted == "agent")
        called += (name_of(inner.node["name"]) for inner in bodies if not body.node.path and inner.node.path)
        main = [part for part in models if isinstance(part, Model)]
        yield agent_facts(name_of(name), name, main, [*models, *_other_parts(body)], called)


def parts_in_force(agent: Resolved) -> Iterator[Part]:
    for body in agent.outline.bodies:
        yield from (*_model_parts(agent, body), *_other_parts(body))


def _other_parts(body: Body) -> Iterator[Part]:
    config = body.node["generate_content_config"]
    for options in (config["http_options"], config["httpOptions"]):
        yield from (Endpoint(options["base_url"]), Endpoint(options["baseUrl"]))
    for tool in body.node["tools"].items():
        args, kind = tool["args"], adk.tool_of(tool)
        if kind not in ("AgentTool", *adk.MCP_TOOLSETS):
            yield Tool(args["func"] if kind in adk.FUNCTION_TOOLS else tool["name"])
        yield from (Endpoint(args[key]["url"], serves="server") for key in adk.MCP_CONNECTIONS[2:])
        for server in (args["stdio_server_params"], args["stdio_connection_params"]["server_params"]):
            yield command_in(server)


def _model_parts(agent: Resolved, body: Body) -> list[Part]:
    """An LlmAgent without a model takes that of the nearest LlmAgent above it, or else the release's default."""
    own = _own_model(agent, body)
    if own or agent.class_of(body) != "LlmAgent":
        return own
    inherited: list[Part] = []

    def parents(file: File) -> list[File]:
        above = file.derive(Resolved)
        found = _own_model(above, above.outline.bodies[0])
        files = [] if found else [one for tree in agent.trees for one in tree.derive(_parents).get(file.real, ())]
        inherited.extend(found if found or files else [unknown_model(body.node["name"])])
        return files

    list(reachable([] if body.node.path else [agent.source], parents))
    return inherited or [unknown_model(body.node["name"])]


def _own_model(agent: Resolved, body: Body) -> list[Part]:
    if agent.class_of(body) not in ("LlmAgent", None):
        return []
    if body.node["model"].text:
        return [Model(body.node["model"])]
    code = agent.outline.code_at(body.node["model_code"])
    if not code:
        return []
    if given := {item["name"].text or 0: item["value"] for item in body.node["model_code"]["args"].items()}:
        # ADK 1 calls the class with these.
        provider = CLIENTS.get(str(code.node.text).rpartition(".")[2])
        arguments = body.node["model_code"].overlay({key: node for key, node in given.items()})  # noqa: C416
        return [unknown_model(code.node)] if provider is None else list(model_parts(arguments, provider))
    value = agent.imports.value(code)
    return list(model_parts(value)) if value else [unknown_model(code.node)]


def _parents(tree: FileTree) -> dict[File, list[File]]:
    found: dict[File, list[File]] = {}
    for file in tree.files:
        for link in links_from(file):
            if link.role == "sub-agent":
                found.setdefault(link.target, []).append(file)
    return found
