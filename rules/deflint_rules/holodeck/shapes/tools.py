"""Runtime 0.7: tools."""

from __future__ import annotations

from deflint_rules.common.shapes import (
    BOOLEAN,
    STRING,
    STRINGS,
    TEXT,
    Shape,
    choice,
    either,
    integer,
    map_of,
    mapping,
    needs,
    number,
    owned,
    pattern,
    tagged,
    when,
)
from deflint_rules.holodeck.data.editions import RUNTIME, TOOL_TYPES
from deflint_rules.holodeck.shapes import edition_choice, store_choice, unless
from deflint_rules.holodeck.shapes.model import FRACTION, FREE_MAPPING, MODEL, NOT_EMPTY

_NAME = owned(
    pattern("^[0-9A-Za-z_]+$", "may hold only letters, digits and underscores"), "tool-name", keywords=["pattern"]
)
_SCHEMES = "[sS]3|[aA][zZ]|[hH][tT][tT][pP][sS]?|[fF][iI][lL][eE]"
_SOURCE = pattern(
    rf"^(?:(?:{_SCHEMES})://|(?![\s\S]*://)\s*\S)",
    "must be a path, or a URL with the scheme s3, az, http, https or file",
)
_DATABASE = either(
    mapping({"provider*": store_choice(RUNTIME), "connection_string?": TEXT}, unknown="near-miss"), STRING
)
_PARAMETER = FREE_MAPPING | {"x-help": {"type": "describe the parameter in a mapping, such as {type: string}"}}


def _tool(kind: str, keys: dict[str, Shape], *conditions: Shape, hints: dict[str, str] | None = None) -> Shape:
    common = {"type": choice(kind), "name*": _NAME, "description*": STRING, "defer_loading": BOOLEAN}
    return mapping(
        {**common, **keys}, *conditions, hints=hints, aliases={"path": "source" if "source*" in keys else "file"}
    )


_VECTORSTORE = _tool(
    "vectorstore",
    {
        "source*": _SOURCE,
        "database?": _DATABASE | {"pattern": TEXT["pattern"], "x-message": TEXT["x-message"]},
        "vector_field?": either(STRING, STRINGS),
        "meta_fields?": STRINGS,
        **dict.fromkeys(("id_field?", "embedding_model?", "record_path?", "record_prefix?"), STRING),
        **dict.fromkeys(("meta_prefix?", "delimiter?", "field_separator"), STRING),
        "chunk_size?": integer(1),
        "chunk_overlap?": integer(0),
        "embedding_dimensions?": integer(1, 10000),
        "top_k": integer(1, 100),
        "min_similarity_score?": FRACTION,
    },
    when(
        "vector_field", {"type": ["string", "array"]}, needs("id_field", STRING, '"vector_field" needs an "id_field"')
    ),
)

_URL = pattern(
    r"^(https://|wss?://|http://(localhost|127\.0\.0\.1|\[::1\]))",
    "must start with https://, wss:// or ws://, or with http:// for localhost",
)
_COMMAND = choice(
    *("npx", "node", "uvx", "docker"),
    hints=dict.fromkeys(("python", "python3", "uv"), 'run a Python server through "uvx" or "docker"'),
)
_NEEDS_COMMAND = needs(
    "command",
    {"not": {"type": "null"}, "x-message": "must be set for the stdio transport"},
    'an MCP server on the "stdio" transport, which is the default, needs a "command"',
    'add "command" with "npx", "node", "uvx" or "docker"; for a "url", set "transport"',
)
MCP = _tool(
    "mcp",
    {
        "transport": choice(
            "stdio", "sse", "websocket", "http", aliases={"streamable-http": "http", "ws": "websocket"}
        ),
        "command?": _COMMAND,
        "url?": _URL,
        "args?": STRINGS,
        **dict.fromkeys(("env?", "headers?"), map_of(STRING)),
        **dict.fromkeys(("env_file?", "encoding?", "registry_name?"), STRING),
        **dict.fromkeys(("timeout?", "sse_read_timeout?"), number()),
        "request_timeout": integer(1),
        **dict.fromkeys(("terminate_on_close?", "load_tools", "load_prompts", "is_retrieval"), BOOLEAN),
        "config?": FREE_MAPPING,
    },
    unless("server", when("transport", {"const": "stdio"}, _NEEDS_COMMAND, by_default=True)),
    when("transport", choice("sse", "websocket", "http"), needs("url", STRING, 'this "transport" needs a "url"')),
    hints={
        "server": 'start the server with "command" and "args", or reach it by "url"',
        "allowed_tools": 'restrict tools with "claude.allowed_tools" or "openai.permissions"',
    },
)

_KEYWORD_INDEX = mapping(
    {
        "provider": choice("in-memory", "opensearch"),
        **dict.fromkeys(("endpoint?", "index_name?", "username?", "password?", "api_key?"), STRING),
        "verify_certs": BOOLEAN,
        "timeout_seconds": integer(1, 120),
    },
    *(
        when("provider", {"const": "opensearch"}, needs(key, NOT_EMPTY, f'an "opensearch" index needs an "{key}"'))
        for key in ("endpoint", "index_name")
    ),
    unknown="near-miss",
)
_HIERARCHICAL = _tool(
    "hierarchical_document",
    {
        "source*": _SOURCE,
        "chunking_strategy": choice("structure", "token"),
        "max_chunk_tokens": integer(100, 2000),
        "chunk_overlap": integer(0, 200),
        "document_domain": choice(
            "none", "us_legislative", "au_legislative", "academic", "technical", "legal_contract"
        ),
        **dict.fromkeys(("max_subsection_depth?", "rrf_k"), integer(1)),
        "search_mode": choice("semantic", "keyword", "hybrid"),
        "top_k": integer(1, 100),
        **dict.fromkeys(("min_score?", "semantic_weight", "keyword_weight", "exact_weight"), FRACTION),
        "context_max_tokens": integer(50, 200),
        "context_concurrency": integer(1, 50),
        **dict.fromkeys(("contextual_embeddings", "extract_definitions", "extract_cross_references"), BOOLEAN),
        "enable_reranking": BOOLEAN,
        **dict.fromkeys(("reranker_model?", "context_model?"), MODEL),
        "embedding_model?": STRING,
        "database?": _DATABASE,
        "keyword_index?": _KEYWORD_INDEX,
    },
    when(
        "enable_reranking",
        {"const": True},
        needs("reranker_model", {"type": "object"}, 'reranking needs a "reranker_model"'),
    ),
)

TOOL = tagged(
    "type",
    {
        "vectorstore": _VECTORSTORE,
        "function": _tool("function", {"file*": TEXT, "function*": TEXT, "parameters?": map_of(_PARAMETER)}),
        "mcp": MCP,
        "prompt": _tool(
            "prompt", {"template?": TEXT, "file?": TEXT, "parameters*": map_of(_PARAMETER, 1), "model?": FREE_MAPPING}
        ),
        "hierarchical_document": _HIERARCHICAL,
    },
    edition_choice(TOOL_TYPES, RUNTIME, {}, dict.fromkeys(("skill", "hosted"), "no release up to 0.7.1 has this type")),
)
