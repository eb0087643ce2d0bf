"""Runtime 0.7: tools."""

from __future__ import annotations

from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data.editions import RUNTIME, TOOL_TYPES
from deflint_rules.holodeck.shapes import edition_choice, store_choice, unless
from deflint_rules.holodeck.shapes.model import FRACTION, FREE_MAPPING, MODEL, NOT_EMPTY

_NAME = s.owned(
    s.pattern("^[0-9A-Za-z_]+$", "may hold only letters, digits and underscores"), "tool-name", keywords=["pattern"]
)
_SCHEMES = "[sS]3|[aA][zZ]|[hH][tT][tT][pP][sS]?|[fF][iI][lL][eE]"
_SOURCE = s.pattern(
    rf"^(?:(?:{_SCHEMES})://|(?![\s\S]*://)\s*\S)",
    "must be a path, or a URL with the scheme s3, az, http, https or file",
)
_DATABASE = s.either(
    s.mapping({"provider*": store_choice(RUNTIME), "connection_string?": s.TEXT}, unknown="near-miss"), s.STRING
)
_PARAMETER = FREE_MAPPING | {"x-help": {"type": "describe the parameter in a mapping, such as {type: string}"}}


def _tool(kind: str, keys: dict[str, Shape], *conditions: Shape, hints: dict[str, str] | None = None) -> Shape:
    common = {"type": s.choice(kind), "name*": _NAME, "description*": s.STRING, "defer_loading": s.BOOLEAN}
    return s.mapping(
        {**common, **keys}, *conditions, hints=hints, aliases={"path": "source" if "source*" in keys else "file"}
    )


_VECTORSTORE = _tool(
    "vectorstore",
    {
        "source*": _SOURCE,
        "database?": _DATABASE | {"pattern": s.TEXT["pattern"], "x-message": s.TEXT["x-message"]},
        "vector_field?": s.either(s.STRING, s.STRINGS),
        "meta_fields?": s.STRINGS,
        **dict.fromkeys(("id_field?", "embedding_model?", "record_path?", "record_prefix?"), s.STRING),
        **dict.fromkeys(("meta_prefix?", "delimiter?", "field_separator"), s.STRING),
        "chunk_size?": s.integer(1),
        "chunk_overlap?": s.integer(0),
        "embedding_dimensions?": s.integer(1, 10000),
        "top_k": s.integer(1, 100),
        "min_similarity_score?": FRACTION,
    },
    s.when(
        "vector_field",
        {"type": ["string", "array"]},
        s.needs("id_field", s.STRING, '"vector_field" needs an "id_field"'),
    ),
)

_URL = s.pattern(
    r"^(https://|wss?://|http://(localhost|127\.0\.0\.1|\[::1\]))",
    "must start with https://, wss:// or ws://, or with http:// for localhost",
)
_COMMAND = s.choice(
    *("npx", "node", "uvx", "docker"),
    hints=dict.fromkeys(("python", "python3", "uv"), 'run a Python server through "uvx" or "docker"'),
)
_NEEDS_COMMAND = s.needs(
    "command",
    {"not": {"type": "null"}, "x-message": "must be set for the stdio transport"},
    'an MCP server on the "stdio" transport, which is the default, needs a "command"',
    'add "command" with "npx", "node", "uvx" or "docker"; for a "url", set "transport"',
)
MCP = _tool(
    "mcp",
    {
        "transport": s.choice(
            "stdio", "sse", "websocket", "http", aliases={"streamable-http": "http", "ws": "websocket"}
        ),
        "command?": _COMMAND,
        "url?": _URL,
        "args?": s.STRINGS,
        **dict.fromkeys(("env?", "headers?"), s.map_of(s.STRING)),
        **dict.fromkeys(("env_file?", "encoding?", "registry_name?"), s.STRING),
        **dict.fromkeys(("timeout?", "sse_read_timeout?"), s.number()),
        "request_timeout": s.integer(1),
        **dict.fromkeys(("terminate_on_close?", "load_tools", "load_prompts", "is_retrieval"), s.BOOLEAN),
        "config?": FREE_MAPPING,
    },
    unless("server", s.when("transport", {"const": "stdio"}, _NEEDS_COMMAND, by_default=True)),
    s.when(
        "transport", s.choice("sse", "websocket", "http"), s.needs("url", s.STRING, 'this "transport" needs a "url"')
    ),
    hints={
        "server": 'start the server with "command" and "args", or reach it by "url"',
        "allowed_tools": 'restrict tools with "claude.allowed_tools" or "openai.permissions"',
    },
)

_KEYWORD_INDEX = s.mapping(
    {
        "provider": s.choice("in-memory", "opensearch"),
        **dict.fromkeys(("endpoint?", "index_name?", "username?", "password?", "api_key?"), s.STRING),
        "verify_certs": s.BOOLEAN,
        "timeout_seconds": s.integer(1, 120),
    },
    *(
        s.when("provider", {"const": "opensearch"}, s.needs(key, NOT_EMPTY, f'an "opensearch" index needs an "{key}"'))
        for key in ("endpoint", "index_name")
    ),
    unknown="near-miss",
)
_HIERARCHICAL = _tool(
    "hierarchical_document",
    {
        "source*": _SOURCE,
        "chunking_strategy": s.choice("structure", "token"),
        "max_chunk_tokens": s.integer(100, 2000),
        "chunk_overlap": s.integer(0, 200),
        "document_domain": s.choice(
            "none", "us_legislative", "au_legislative", "academic", "technical", "legal_contract"
        ),
        **dict.fromkeys(("max_subsection_depth?", "rrf_k"), s.integer(1)),
        "search_mode": s.choice("semantic", "keyword", "hybrid"),
        "top_k": s.integer(1, 100),
        **dict.fromkeys(("min_score?", "semantic_weight", "keyword_weight", "exact_weight"), FRACTION),
        "context_max_tokens": s.integer(50, 200),
        "context_concurrency": s.integer(1, 50),
        **dict.fromkeys(("contextual_embeddings", "extract_definitions", "extract_cross_references"), s.BOOLEAN),
        "enable_reranking": s.BOOLEAN,
        **dict.fromkeys(("reranker_model?", "context_model?"), MODEL),
        "embedding_model?": s.STRING,
        "database?": _DATABASE,
        "keyword_index?": _KEYWORD_INDEX,
    },
    s.when(
        "enable_reranking",
        {"const": True},
        s.needs("reranker_model", {"type": "object"}, 'reranking needs a "reranker_model"'),
    ),
)

TOOL = s.tagged(
    "type",
    {
        "vectorstore": _VECTORSTORE,
        "function": _tool("function", {"file*": s.TEXT, "function*": s.TEXT, "parameters?": s.map_of(_PARAMETER)}),
        "mcp": MCP,
        "prompt": _tool(
            "prompt",
            {"template?": s.TEXT, "file?": s.TEXT, "parameters*": s.map_of(_PARAMETER, 1), "model?": FREE_MAPPING},
        ),
        "hierarchical_document": _HIERARCHICAL,
    },
    edition_choice(TOOL_TYPES, RUNTIME, {}, dict.fromkeys(("skill", "hosted"), "no release up to 0.7.1 has this type")),
)
