"""Files that load, but not under every way of starting ADK."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, quote, rule
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.file_trees import FileTree, is_misnamed_root, rooted_trees_above
from deflint_rules.adk.analysis.releases import predates
from deflint_rules.adk.data import releases
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import AdkDefinition, Agent, agent_in
from deflint_rules.adk.rules.examples import REFUNDS, agent, with_sub_agents, with_tool

_REMOTE = with_tool("McpToolset", "sse_connection_params: {url: 'https://example.invalid/sse'}")


def _is_root(agent: Agent) -> bool:
    return agent.source.name == adk.ROOT_NAME and agent.node.is_mapping and len(agent.trees) == 1


def _applies(since: releases.Since, agent: Agent) -> bool:
    return not agent.trees[0].language and not predates(since, agent.file)


@rule("adk/folder-name", WARNING, on=AdkDefinition, bad=agent(folder="my-shop"), good=agent(folder="my_shop"))
def folder_name(definition: AdkDefinition) -> Iterator[Problem]:
    """The `adk` command refuses the name of the agent's folder.

    It takes ASCII letters, digits and underscores, and no leading `__` or digit. A folder that is the project root is
    not judged, since a clone can have any name. An agent in Python is judged if a README or a script gives the command.
    """
    folder, node = definition.file.parent, definition.node
    if isinstance(definition, Agent):
        folder = definition.source.parent
    is_app_name = not (folder.name[:1].isdigit() and "App(" not in definition.file.text)
    is_app_name = is_app_name or predates(releases.FOLDER_AS_APP_NAME, definition.file)
    if folder.parent.is_outside or (re.fullmatch(r"(?!__)[A-Za-z0-9_]+", folder.name) and is_app_name):
        return
    if isinstance(definition, Agent):
        is_refused = _is_root(definition) and not (definition.doubt or surroundings.scripts_loading(definition.source))
    else:
        is_root = definition.kind == "module" and surroundings.agent_module(folder) is definition.file
        is_refused = (
            is_root
            and surroundings.is_started_with_adk(folder)
            and not surroundings.is_imported_or_run(definition.file)
        )
    if is_refused and not predates(releases.FOLDER_NAMES, definition.file):
        meant = re.sub(r"[^A-Za-z0-9]+", "_", folder.name).strip("_") or "my_agent"
        meant = re.sub(r"^([\d_]*\d)_?(.*)", lambda found: f"{found[2] or 'agent'}_{found[1]}", meant)
        message = f"the adk command refuses an agent in a folder called {quote(folder.name)}"
        at = node.key_place if isinstance(definition, Agent) and node.key_place.line == 1 else node.document.place(0, 0)
        yield Problem(at, message, f"rename the folder to {quote(meant)}")


@rule(
    "adk/shadowed",
    WARNING,
    on=Agent,
    bad=agent(files={"shop/agent.py": "from google.adk.agents import Agent\n\nroot_agent = Agent(name='clerk')\n"}),
    good=agent(),
)
def shadowed(agent: Agent) -> Iterator[Problem]:
    """Python in the agent's folder takes precedence over `root_agent.yaml`.

    The `adk` command prefers a `root_agent` or an `app` in `__init__.py` or `agent.py`, and then never reads the
    YAML. Errors in such files are lowered to warnings.
    """
    module = agent.trees[0].shadowed_by if _is_root(agent) else None
    if module and not surroundings.own_parser(agent.source):
        message = f"ADK never reads this file, because {module.name} defines the agent"
        yield Problem(
            agent.node.key_place,
            message,
            'remove one of the two, or load this file there with "from_config"',
            because=[module],
        )


@rule("adk/unreferenced-file", WARNING, on=Agent, bad=agent(files=REFUNDS), good=with_sub_agents("refunds.yaml"))
def unreferenced_file(agent: Agent) -> Iterator[Problem]:
    """Nothing loads an agent file.

    ADK reads `root_agent.yaml`, by exactly that name, and the files that it refers to. Errors in other files of
    the folder are lowered to warnings. The rule keeps quiet if Python code names the file, or while another
    mistake may be hiding the reference.
    """
    file, tree = agent.source, agent.trees[0]
    is_misnamed = is_misnamed_root(file) and (file.name == "root_agent.yml" or not tree.is_idle)
    if not (tree.is_idle or is_misnamed) or file in tree.linked or surroundings.scripts_naming(file):
        return
    rooted = rooted_trees_above(file)
    if is_misnamed:
        message = f"ADK does not look for {quote(file.name)}, so it finds no agent in this folder"
        yield Problem(agent.node.key_place, message, f"rename it to {quote(adk.ROOT_NAME)}")
    elif not any(each.doubt or each.derive(has_loose_ends) for each in rooted):
        help = 'list it under "sub_agents" with "config_path", or delete it'
        yield Problem(agent.node.key_place, "no agent refers to this file, so ADK never reads it", help)


def has_loose_ends(tree: FileTree) -> bool:
    return any(agent_in(file).has_loose_ends for file in tree.files)


@rule(
    "adk/stdio-server",
    WARNING,
    on=Agent,
    bad=with_tool("McpToolset", "stdio_server_params: {command: npx}"),
    good=_REMOTE,
)
def stdio_server(agent: Agent) -> Iterator[Problem]:
    """An MCP toolset starts a local process, which ADK allows only on request.

    The file is refused unless `ADK_ALLOW_CONFIG_STDIO_MCP_SERVERS=1` is set where the agent runs. The rule keeps
    quiet once a committed file beside or above the agent sets it, such as a Dockerfile, `.env.example` or a README.
    """
    for tool in agent.tools:
        for entry in tool["args"].entries() if adk.tool_of(tool) in adk.MCP_TOOLSETS else ():
            if entry.key in adk.MCP_CONNECTIONS[:2] and entry.is_mapping and _refuses_stdio(agent):
                message = f"ADK refuses a stdio MCP server unless {adk.STDIO_VARIABLE}=1 is set"
                help = "set it in a committed file, such as a Dockerfile or .env.example, or use a remote server"
                yield Problem(entry.key_place, message, help)


def _refuses_stdio(agent: Agent) -> bool:
    return _applies(releases.STDIO_SERVERS, agent) and not surroundings.allows_stdio_servers(agent.source.parent)


@rule(
    "adk/args-under-web",
    WARNING,
    on=Agent,
    bad=with_tool("LongRunningFunctionTool", "func: shop.tools.price"),
    good=_REMOTE,
)
def args_under_web(agent: Agent) -> Iterator[Problem]:
    """A file has an `args` key, which `adk web` refuses.

    The one exception is an MCP toolset of a file's own built-in `LlmAgent`. `adk run` and `from_config` accept
    the key, so turn the rule off if you do not use the web interface.
    """
    if "args" not in agent.file.text or not _applies(releases.ARGS_UNDER_WEB, agent):
        return
    is_plain = agent.outline.bodies and agent.outline.bodies[0].built_in == "LlmAgent"
    tools = agent.node["tools"].items() if is_plain else []
    exempt = {tool["args"].path for tool in tools if adk.tool_of(tool) in adk.MCP_TOOLSETS or _is_unknown_tool(tool)}
    pending = [agent.node]
    while pending:
        node = pending.pop()
        if node.key != "args":
            pending += node.entries() or node.items()
        elif node.path not in exempt and not agent.validation.is_faulty(node.parent):
            yield Problem(
                node.key_place,
                '"adk web" refuses a file with "args" here',
                'start it with "adk run", or set the tool up in Python and name that object',
            )


def _is_unknown_tool(tool: Node) -> bool:
    """Whether another rule already reports this tool."""
    name = adk.tool_of(tool)
    return name in (*adk.BUILT_IN_FUNCTIONS, *adk.BUILT_IN_INSTANCES) if name else "." not in (tool["name"].text or "")


@rule(
    "adk/unexpanded-variable",
    WARNING,
    on=Agent,
    bad=agent("model: ${MODEL}\n"),
    good=agent("model: gemini-3.5-flash\n"),
)
def unexpanded_variable(agent: Agent) -> Iterator[Problem]:
    """A model's name or a built-in tool's argument holds `${VARIABLE}`.

    ADK does not expand environment variables, so the text is used as it stands. The command line of a stdio
    server is not judged, since a shell may read it.
    """
    if "${" not in agent.file.text:
        return
    values = [body["model"] for body in agent.bodies("LlmAgent")]
    for tool in agent.tools:
        if adk.tool_of(tool) in (*adk.MCP_TOOLSETS, "VertexAiSearchTool"):
            values += [node for node in tool["args"].walk() if "args" not in node.path[len(tool.path) + 1 :]]
    for node in values:
        if found := re.search(r"\$\{[A-Za-z_]\w*\}", node.text or ""):
            message = f"ADK does not expand {quote(found[0])}"
            yield Problem(
                node.within(*found.span()), message, "read the variable in Python, and name the object made there"
            )
