"""The parts of one agent file."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import Command, Endpoint, Model, Node, Part, Prompt, Safeguard, Tool
from deflint_rules.adk.analysis.file_trees import FileTree
from deflint_rules.adk.analysis.outline import outline_of
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.code import PythonCode
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.common.templates.declared import OnDemand

_ADVICE = 'ADK does not expand "${NAME}": set this in Python, from the environment'
_REFUSED_PREFIXES = {"google": "", "models": "", "claude": "anthropic", "aws": "bedrock", "azure_openai": "azure"}


def parts_of(agent: Resolved) -> Iterator[Part]:
    state = OnDemand(lambda: {key for tree in agent.trees for key in tree.derive(_output_keys)})
    for code in agent.code:
        if (found := agent.imports.find(code)) and found.is_certain:
            yield PythonCode(code.node, module=found.symbol.files[0], name=str(code.node.text).rpartition(".")[2])
    for body in agent.outline.bodies:
        yield Prompt(body.node["description"])
    for node in agent.bodies("LlmAgent"):
        yield Prompt(node["instruction"], placeholders="{x}", takes_extra_braces=True, variables=state)
        yield Prompt(node["static_instruction"])
        yield from _model_parts(node["model"], node["generate_content_config"])
    for tool in agent.tools:
        args = tool["args"]
        remote = [args[key] for key in adk.MCP_CONNECTIONS[2:]]
        local = [args["stdio_server_params"], args["stdio_connection_params"]["server_params"]]
        yield from (Tool(tool["name"]), *(Endpoint(server["url"], settings=args) for server in remote))
        yield from credentials_in(*remote, *local, args["auth_credential"], advice=_ADVICE)
        for server in local:
            yield Command(server["command"], args=server["args"].items())
            yield from credentials_among(server["args"].items(), advice=_ADVICE)


def _output_keys(tree: FileTree) -> list[str | None]:
    return [body.node["output_key"].text for file in tree.files for body in outline_of(file).bodies]


def _model_parts(model: Node, config: Node) -> Iterator[Part]:
    own_rule = ["common/model-id"] if adk.gemini_meant(model.text or "") not in (None, model.text) else []
    yield Model(model, prefixes="lower case", refused_prefixes=_REFUSED_PREFIXES, exempt_from=own_rule)
    yield from credentials_in(config["http_options"]["headers"], advice=_ADVICE)
    for setting in (*config["safety_settings"].items(), *config["safetySettings"].items()):
        if (setting["threshold"].text or "").upper() in ("BLOCK_NONE", "OFF"):
            yield Safeguard(setting["threshold"], effect="nothing in this category is filtered")
