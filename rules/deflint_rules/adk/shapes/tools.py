"""An item of `tools`, and the arguments of the built-in ones."""

from __future__ import annotations

from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.references import AGENT, explained
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape

_SERVER = s.mapping(
    {
        "command*": s.STRING,
        "args": s.STRINGS,
        "env?": s.map_of(s.STRING),
        "cwd?": s.STRING,
        "encoding": s.STRING,
        "encoding_error_handler": s.choice("strict", "ignore", "replace"),
    },
    unknown="report",
)
_REMOTE = {"url*": s.STRING, "headers?": s.map_of(s.ANYTHING), "timeout": s.number(), "sse_read_timeout": s.number()}
_AUTH_TYPE = s.choice("apiKey", "http", "oauth2", "openIdConnect", "serviceAccount")
_CREDENTIAL = s.mapping(
    {
        **dict.fromkeys(("auth_type", "authType"), _AUTH_TYPE),
        **dict.fromkeys(("api_key?", "apiKey?", "resource_ref?", "resourceRef?"), s.STRING),
        **dict.fromkeys(("http?", "oauth2?", "service_account?", "serviceAccount?"), s.OBJECT),
    },
    {"if": {"required": ["authType"]}, "else": {"required": ["auth_type"]}},
    unknown="allow",
)
_MCP = s.mapping(
    {
        "stdio_server_params?": _SERVER,
        "stdio_connection_params?": s.mapping({"server_params*": _SERVER, "timeout": s.number()}, unknown="report"),
        "sse_connection_params?": s.mapping(_REMOTE, unknown="report"),
        "streamable_http_connection_params?": s.mapping({**_REMOTE, "terminate_on_close": s.BOOLEAN}, unknown="report"),
        "tool_filter?": s.STRINGS,
        "tool_name_prefix?": s.STRING,
        "tool_list_cache_ttl_seconds?": s.number(above=0),
        "auth_scheme?": s.mapping({"type": s.STRING}, unknown="allow"),
        "auth_credential?": _CREDENTIAL,
        "credential_key?": s.STRING,
        "use_mcp_resources": s.BOOLEAN,
        "include_output_schema?": s.BOOLEAN,
    },
    hints={"connection_params": f"name the transport: {', '.join(adk.MCP_CONNECTIONS)}"},
)
_EXAMPLE = s.mapping({"input*": genai.CONTENT, "output*": s.list_of(genai.CONTENT)}, unknown="allow")
_SEARCH_KEYS = (
    *("data_store_id", "search_engine_id", "data_store_specs", "filter", "max_results"),
    *("bypass_multi_tools_limit", "name", "description"),
)
_ARGUMENTS = {
    ("AgentTool",): s.mapping({"agent*": AGENT, "skip_summarization": s.BOOLEAN, "include_plugins": s.BOOLEAN}),
    adk.MCP_TOOLSETS: _MCP,
    adk.FUNCTION_TOOLS: s.mapping({"func*": s.STRING, "require_confirmation": s.ANYTHING}, unknown="report"),
    ("ExampleTool",): s.mapping({"examples*": s.either(s.STRING, s.list_of(_EXAMPLE))}),
    ("TransferToAgentTool",): s.mapping(
        {"agent_names*": s.ANYTHING, "include_transfer_reason": s.ANYTHING}, unknown="report"
    ),
    ("VertexAiSearchTool",): s.mapping(dict.fromkeys(_SEARCH_KEYS, s.ANYTHING), unknown="report"),
}
_AS_MAPPING = 'write each argument as "key: value", with no list around them'


def _takes(tools: tuple[str, ...], arguments: Shape) -> Shape:
    spellings = [spelling for spelling, name in adk.TOOL_SPELLINGS.items() if name in tools]
    wanted = ", ".join(arguments.get("required", ())) or ("a connection" if arguments is _MCP else "a data store")
    then = s.needs("args", explained(arguments, _AS_MAPPING), 'this tool needs "args"', f'add "args" with {wanted}')
    return s.when("name", {"enum": spellings}, then)


TOOL = explained(
    s.mapping(
        {"name*": s.STRING, "args?": explained(s.map_of(s.ANYTHING), _AS_MAPPING)},
        *(_takes(tools, arguments) for tools, arguments in _ARGUMENTS.items()),
        aliases={"arguments": "args", "params": "args", "config": "args", "function": "name", "tool": "name"},
        hints={"description": "remove it; a function's docstring describes it"},
    ),
    'write "name: google_search", or "name: my_agent.tools.function"',
)
