"""Runtime 0.7: what the backend that the provider selects refuses or ignores."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.lax import as_bool
from deflint_rules.holodeck.definitions.agents import RuntimeAgent
from deflint_rules.holodeck.rules.examples import DOCS, DOCS_TOOL, agent, mcp_tool

_EMBEDDING = "embedding_provider:\n  provider: openai\n  name: text-embedding-3-small\n"
_ACCEPT_ALL = "claude:\n  permission_mode: acceptAll\n"
_EXPECTING = DOCS_TOOL + "test_cases:\n  - input: Where is the manual?\n    expected_tools: [{}]\n"
_INDEXING_TYPES = ("vectorstore", "hierarchical_document")


@rule(
    "holodeck/embedding-provider",
    ERROR,
    on=RuntimeAgent,
    bad=agent(DOCS_TOOL, provider="anthropic", files=DOCS),
    good=agent(_EMBEDDING + DOCS_TOOL, provider="anthropic", files=DOCS),
)
def embedding_provider(agent: RuntimeAgent) -> Iterator[Problem]:
    """A tool needs embeddings, and the provider that would make them is Anthropic, which has none.

    The file loads, and the agent then fails to start.
    """
    if not (tools := agent.tools(*_INDEXING_TYPES)):
        return
    embedder = agent.node.get("embedding_provider", "provider")
    if embedder.text == "anthropic":
        yield Problem(embedder, '"anthropic" makes no embeddings', 'use "openai", "azure_openai" or "ollama" here')
    elif agent.provider == "anthropic" and agent.lacks(agent.node, "embedding_provider"):
        yield Problem(
            agent.node.get("model", "provider"),
            '"anthropic" makes no embeddings, so this agent\'s search tools need an "embedding_provider"',
            'add a top-level "embedding_provider" with "provider" and "name"',
            related=[(tools[0]["type"], "needs embeddings")],
        )


@rule(
    "holodeck/permissions",
    ERROR,
    on=RuntimeAgent,
    bad=agent(_ACCEPT_ALL, provider="anthropic"),
    good=agent(_ACCEPT_ALL + "  i_understand_this_is_unsafe: true\n", provider="anthropic"),
)
def permissions(agent: RuntimeAgent) -> Iterator[Problem]:
    """The backend refuses these tool permissions at start-up.

    `acceptAll` must be confirmed with `i_understand_this_is_unsafe: true`, and no tool may be both
    allowed and disallowed.
    """
    claude, openai = agent.node["claude"], agent.node["openai"]
    if agent.uses_claude_backend and claude["permission_mode"].text == "acceptAll":
        key = "i_understand_this_is_unsafe"
        if agent.lacks(claude, key) or as_bool(claude[key].value) is False:
            help = f'add "{key}: true" beside it, or choose "acceptEdits"'
            yield Problem(claude["permission_mode"], '"acceptAll" must be confirmed', help)
    if agent.uses_openai_backend and "permissions" in openai:
        lists = (openai["disallowed_tools"], openai.get("permissions", "disallowed_tools"))
        banned = {item.text: item for listed in lists for item in listed.items() if item.text}
        for item in openai.get("permissions", "allowed_tools").items():
            if item.text and item.text in banned:
                related = [(banned[item.text], "disallowed here")]
                yield Problem(
                    item, f"{item.shown} is both allowed and disallowed", "keep it in one list", related=related
                )


@rule(
    "holodeck/skipped-tool",
    WARNING,
    on=RuntimeAgent,
    bad=agent(mcp_tool("    transport: websocket\n    url: wss://example.invalid/mcp\n")),
    good=agent(mcp_tool("    transport: http\n    url: https://example.invalid/mcp\n")),
)
def skipped_tool(agent: RuntimeAgent) -> Iterator[Problem]:
    """A tool loads, but the agent's backend never offers it to the model.

    No backend runs prompt tools or MCP over WebSocket. The Claude backend runs only stdio MCP servers.
    """
    for tool in agent.tools("prompt"):
        yield Problem(
            tool["type"], "no backend of HoloDeck 0.7 runs prompt tools", "move the prompt into the instructions"
        )
    for tool in agent.all_tools:
        transport = tool["transport"].text if "transport" in tool and tool["type"].text == "mcp" else None
        if transport == "websocket":
            message = 'no backend supports the "websocket" transport, so this server is skipped'
            yield Problem(tool["transport"], message, 'use "stdio", or "http" or "sse" with an OpenAI provider')
        elif transport in ("sse", "http") and agent.uses_claude_backend:
            message = 'with "anthropic" or "ollama", only "stdio" servers run, so this one is skipped'
            yield Problem(tool["transport"], message, 'reach it through a stdio bridge, started by "command"')


@rule(
    "holodeck/ignored-setting",
    WARNING,
    on=RuntimeAgent,
    bad=agent("claude:\n  max_turns: 5\n"),
    good=agent("openai:\n  max_turns: 5\n"),
)
def ignored_setting(agent: RuntimeAgent) -> Iterator[Problem]:
    """A setting loads, but has no effect in this agent.

    `openai` and `azure_openai` run on the OpenAI backend, which ignores the `claude` block and
    `auth_provider`. `anthropic` and `ollama` run on the Claude backend, which ignores the `openai` block and
    sends chat to `endpoint` only with `auth_provider: custom`. The `equality` and `numeric` metrics use no model.
    """
    node = agent.node
    for block, used, is_ignored in (
        ("claude", "openai", agent.uses_openai_backend),
        ("openai", "claude", agent.uses_claude_backend),
    ):
        if is_ignored and node[block].is_mapping:
            message = f"the {quote(block)} block is ignored with the provider {quote(agent.provider)}"
            yield Problem(node[block], message, f"remove it, or move what applies under {quote(used)}")
    yield from _authentication(agent, agent.merged["model"])
    claude = node["claude"]
    if (
        agent.uses_claude_backend
        and claude["effort"].is_set
        and as_bool(claude.get("extended_thinking", "enabled").value)
    ):
        message = '"effort" and "extended_thinking" both set how long to think, and which one wins is undefined'
        yield Problem(claude["effort"].key_place, message, "keep one of the two")
    for metric in agent.metrics:
        if "model" in metric and metric["model"].is_set and metric["metric"].text in ("equality", "numeric"):
            yield Problem(metric["model"], f"the {metric['metric'].shown} metric uses no model", 'remove "model"')


def _authentication(agent: RuntimeAgent, model: Node) -> Iterator[Problem]:
    auth, endpoint = model["auth_provider"], model["endpoint"]
    if agent.validation.is_faulty(model):
        return
    if agent.uses_openai_backend and auth.is_set:
        yield Problem(
            auth.key_place, f'"auth_provider" is ignored with the provider {quote(agent.provider)}', "remove it"
        )
    elif auth.text == "custom" and (agent.lacks(model, "endpoint") or endpoint.text == ""):
        yield Problem(
            auth, '"custom" has no effect without an "endpoint"', 'add "endpoint"', because=agent.inherited.files
        )
    elif agent.uses_claude_backend and (endpoint.text or endpoint.is_unknown) and "endpoint" in model:
        is_other = auth.text not in (None, "custom") or agent.lacks(model, "auth_provider")
        if is_other:
            message = 'HoloDeck 0.7 sends chat to this "endpoint" only with "auth_provider: custom"'
            help = 'add "auth_provider: custom" beside it and set ANTHROPIC_AUTH_TOKEN, or chat goes to Anthropic'
            yield Problem(endpoint.key_place, message, help, because=agent.inherited.files)


@rule(
    "holodeck/expected-tool",
    WARNING,
    on=RuntimeAgent,
    bad=agent(_EXPECTING.format("dcos"), files=DOCS),
    good=agent(_EXPECTING.format("docs"), files=DOCS),
    fixable=True,
)
def expected_tool(agent: RuntimeAgent) -> Iterator[Problem]:
    """A test expects a tool that the agent does not have, so it cannot pass.

    Names match by substring. Nothing is reported when an MCP server or Claude's own tools could supply
    the name.
    """
    tools = agent.merged["tools"]
    names = [tool["name"].text for tool in tools.items()]
    has_other_tools = not agent.uses_openai_backend and not agent.uses_claude_backend
    has_other_tools |= (
        any(tool["type"].text == "mcp" for tool in tools.items()) or agent.inherited.sections["mcp_servers"].is_unknown
    )
    if has_other_tools or None in names or tools.is_unknown or agent.validation.is_faulty(tools):
        return
    if not tools.is_list and not agent.lacks(agent.node, "tools"):
        return
    offered = " ".join(f"mcp__holodeck_tools__{name}_search" for name in names)
    if agent.uses_claude_backend:
        offered += (
            " Read Write Edit MultiEdit Bash Glob Grep WebSearch WebFetch Task Agent Skill TodoWrite NotebookEdit"
        )
    for exchange in agent.exchanges:
        for entry in exchange["expected_tools"].items():
            name = entry["name"] if entry.is_mapping else entry
            if name.text and name.text not in offered:
                message = f"no tool matches {name.shown}, so this test cannot pass"
                yield unknown_name(Problem(name, message, "name one of the agent's tools"), names)
