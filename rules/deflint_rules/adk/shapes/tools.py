"""An item of `tools`, and the arguments of the built-in ones."""

from __future__ import annotations

from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.references import AGENT, explained
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    choice,
    either,
    list_of,
    map_of,
    mapping,
    needs,
    number,
    when,
)

_SERVER = mapping(
    {
        "command*": STRING,
        "args": STRINGS,
        "env?": map_of(STRING),
        "cwd?": STRING,
        "encoding": STRING,
        "encoding_error_handler": choice("strict", "ignore", "replace"),
    },
    unknown="report",
)
_REMOTE = {"url*": STRING, "headers?": map_of(ANYTHING), "timeout": number(), "sse_read_timeout": number()}
_AUTH_TYPE = choice("apiKey", "http", "oauth2", "openIdConnect", "serviceAccount")
_CREDENTIAL = mapping(
    {
        **dict.fromkeys(("auth_type", "authType"), _AUTH_TYPE),
        **dict.fromkeys(("api_key?", "apiKey?", "resource_ref?", "resourceRef?"), STRING),
        **dict.fromkeys(("http?", "oauth2?", "service_account?", "serviceAccount?"), OBJECT),
    },
    {"if": {"required": ["authType"]}, "else": {"required": ["auth_type"]}},
    unknown="allow",
)
_MCP = mapping(
    {
        "stdio_server_params?": _SERVER,
        "stdio_connection_params?": mapping({"server_params*": _SERVER, "timeout": number()}, unknown="report"),
        "sse_connection_params?": mapping(_REMOTE, unknown="report"),
        "streamable_http_connection_params?": mapping({**_REMOTE, "terminate_on_close": BOOLEAN}, unknown="report"),
        "tool_filter?": STRINGS,
        "tool_name_prefix?": STRING,
        "tool_list_cache_ttl_seconds?": number(above=0),
        "auth_scheme?": mapping({"type": STRING}, unknown="allow"),
        "auth_credential?": _CREDENTIAL,
        "credential_key?": STRING,
        "use_mcp_resources": BOOLEAN,
        "include_output_schema?": BOOLEAN,
    },
    hints={"connection_params": f"name the transport: {', '.join(adk.MCP_CONNECTIONS)}"},
)
_EXAMPLE = mapping({"input*": genai.CONTENT, "output*": list_of(genai.CONTENT)}, unknown="allow")
_SEARCH_KEYS = (
    *("data_store_id", "search_engine_id", "data_store_specs", "filter", "max_results"),
    *("bypass_multi_tools_limit", "name", "description"),
)
_ARGUMENTS = {
    ("AgentTool",): mapping({"agent*": AGENT, "skip_summarization": BOOLEAN, "include_plugins": BOOLEAN}),
    adk.MCP_TOOLSETS: _MCP,
    adk.FUNCTION_TOOLS: mapping({"func*": STRING, "require_confirmation": ANYTHING}, unknown="report"),
    ("ExampleTool",): mapping({"examples*": either(STRING, list_of(_EXAMPLE))}),
    ("TransferToAgentTool",): mapping(
        {"agent_names*": ANYTHING, "include_transfer_reason": ANYTHING}, unknown="report"
    ),
    ("VertexAiSearchTool",): mapping(dict.fromkeys(_SEARCH_KEYS, ANYTHING), unknown="report"),
}
_AS_MAPPING = 'write each argument as "key: value", with no list around them'


def _takes(tools: tuple[str, ...], arguments: Shape) -> Shape:
    spellings = [spelling for spelling, name in adk.TOOL_SPELLINGS.items() if name in tools]
    wanted = ", ".join(arguments.get("required", ())) or ("a connection" if arguments is _MCP else "a data store")
    then = needs("args", explained(arguments, _AS_MAPPING), 'this tool needs "args"', f'add "args" with {wanted}')
    return when("name", {"enum": spellings}, then)


TOOL = explained(
    mapping(
        {"name*": STRING, "args?": explained(map_of(ANYTHING), _AS_MAPPING)},
        *(_takes(tools, arguments) for tools, arguments in _ARGUMENTS.items()),
        aliases={"arguments": "args", "params": "args", "config": "args", "function": "name", "tool": "name"},
        hints={"description": "remove it; a function's docstring describes it"},
    ),
    'write "name: google_search", or "name: my_agent.tools.function"',
)
