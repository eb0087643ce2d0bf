"""How an agent and its configs fit together."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Problem, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.holodeck.analysis.editions import agent_edition
from deflint_rules.holodeck.definitions.agents import ContractAgent, RuntimeAgent
from deflint_rules.holodeck.definitions.files import ShadowedConfig
from deflint_rules.holodeck.rules.examples import DOCS, DOCS_TOOL, agent, mcp_tool

_EXECUTION = "execution:\n  llm_timeout: 60\n"
_STORES = {**DOCS, "config.yml": "vectorstores:\n  main:\n    provider: qdrant\n    connection_string: ${QDRANT_URL}\n"}
_SERVER = {**DOCS, "config.yml": mcp_tool(name="docs", section="mcp_servers")}


@rule(
    "holodeck/shadowed-config",
    WARNING,
    on=ShadowedConfig,
    bad=agent(files={"config.yml": _EXECUTION, "config.yaml": "execution:\n  verbose: true\n"}),
    good=agent(files={"config.yml": _EXECUTION + "  verbose: true\n"}),
)
def shadowed_config(config: ShadowedConfig) -> Iterator[Problem]:
    """A config.yaml is never read, because there is a config.yml beside it.

    HoloDeck takes one of the two and does not merge them.
    """
    message = "this file is never read, because config.yml beside it takes precedence"
    yield Problem(config.node, message, "move its content into config.yml, and delete it", because=[config.preferred])


@rule(
    "holodeck/unknown-database",
    WARNING,
    on=RuntimeAgent,
    bad=agent(DOCS_TOOL + "    database: mian\n", files=_STORES),
    good=agent(DOCS_TOOL + "    database: main\n", files=_STORES),
    fixable=True,
)
def unknown_database(agent: RuntimeAgent) -> Iterator[Problem]:
    """A tool's `database` names no store, so nothing that it indexes is kept.

    HoloDeck falls back to memory. A vectorstore tool looks the name up under `vectorstores` in the config;
    a hierarchical tool never looks it up. The user config counts only with `--user-config`.
    """
    for tool in agent.tools("vectorstore"):
        name, stores = tool["database"], agent.inherited.sections["vectorstores"]
        is_unclear = stores.is_unknown or (stores.is_mapping and not stores.is_complete)
        if name.text and name.text.strip() and name.text not in stores and not is_unclear:
            message = f"no store named {name.shown} is configured, so this tool keeps its data in memory"
            problem = Problem(name, message, 'add it under "vectorstores" in the config', because=agent.inherited.files)
            yield unknown_name(problem, [store.key for store in stores.entries()])
    for tool in agent.tools("hierarchical_document"):
        if tool["database"].text is not None:
            message = "a hierarchical tool never looks up a named store, so it keeps its data in memory"
            yield Problem(tool["database"], message, 'write a mapping with "provider" and "connection_string"')


@rule(
    "holodeck/lost-tool",
    WARNING,
    on=RuntimeAgent,
    bad=agent(DOCS_TOOL, files=_SERVER),
    good=agent(DOCS_TOOL.replace("name: docs", "name: manuals"), files=_SERVER),
)
def lost_tool(agent: RuntimeAgent) -> Iterator[Problem]:
    """Merging the config's MCP servers into the agent's tools silently drops something.

    A server is dropped when a tool of another type has its name. A `tools` value that is not a list is
    dropped as soon as the config has a server.
    """
    servers = {server["name"].text: server for server in agent.inherited.sections["mcp_servers"].items()}
    if not servers:
        return
    if (tools := agent.node["tools"]).is_set and not tools.is_list:
        message = '"tools" is not a list, so it is discarded when the MCP servers are merged in'
        yield Problem(tools, message, 'start each tool with "- "', because=agent.inherited.files)
    for tool in agent.tools("vectorstore", "function", "prompt", "hierarchical_document"):
        if (name := tool["name"]).text and (server := servers.get(name.text)):
            message = f"this tool has the name of the MCP server {name.shown}, which is therefore dropped"
            related = [(server["name"], "the server")]
            yield Problem(name, message, "rename one of the two", related=related, because=[server.file])


@rule(
    "holodeck/needs-instructions",
    WARNING,
    on=ContractAgent,
    bad={"agent.yaml": agent()["agent.yaml"].partition("instructions")[0]},
    good=agent(),
)
def needs_instructions(agent: ContractAgent) -> Iterator[Problem]:
    """An agent has no instructions, which only contract 1.0 allows, and nothing shows that it is written for that.

    Such an agent is checked against the contract. HoloDeck 0.7 refuses it.
    """
    if agent_edition(agent.file) is None:
        help = 'add "instructions", or set target = "contract-1.0" under [holodeck]'
        yield Problem(agent.node, 'this agent fits contract 1.0, but HoloDeck 0.7 would need "instructions"', help)
