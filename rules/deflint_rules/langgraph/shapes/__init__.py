"""The shape of `langgraph.json`. The sections are those that the server validates when it starts."""

from __future__ import annotations

from functools import cache
from typing import Any

from deflint.api import JsonSchema, Schema
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.langgraph.data import JS_NODE_VERSIONS, NEVER_EMPTY, vendor

_STRICT: Shape = {"x-strict": True}
_NAME_A_GRAPH = 'name a graph, as in "graphs": {"agent": "./agent.py:graph"}'
_ALIASES = {
    **dict.fromkeys(("agents", "assistants", "workflows"), "graphs"),
    **dict.fromkeys(("requirements", "packages", "deps"), "dependencies"),
    **dict.fromkeys(("environment", "env_file", "env_vars", "dotenv"), "env"),
    "package_manager": "pip_installer",
    "authentication": "auth",
    "python": "python_version",
    "node": "node_version",
}
_HINTS = {
    **dict.fromkeys(("config", "recursion_limit"), 'set it on the graph with "with_config", or for each run'),
    "description": 'a graph can have one: write its entry as {"path": ..., "description": ...}',
}
_REQUIRED: dict[str, tuple[str, ...]] = {"graphs": ("path",), "source": ("kind",)}
_EXAMPLES = {
    "source": '{"kind": "uv", "root": "."}',
    "http": '{"app": "./file.py:name"}',
    **dict.fromkeys(("auth", "checkpointer", "encryption", "priority", "store"), '{"path": "./file.py:name"}'),
}
_UNLIKE_VENDOR: dict[str, Shape] = {
    "http.mount_prefix": s.pattern("^(/(?!noauth(/|$))|$)", 'must start with "/", and not with "/noauth"'),
    "source.package": s.nullable(s.STRING),
    "webhooks.allowed_fields": s.list_of(s.choice(*vendor.WEBHOOK_FIELDS)),
    "webhooks.url.allowed_domains": s.list_of(s.pattern(r"^(\*\..*|[^*]+)$", 'must be a domain, or "*." before one')),
}


def _from_vendor(form: Any, path: str) -> Shape:
    if path in _UNLIKE_VENDOR:
        return _UNLIKE_VENDOR[path]
    if isinstance(form, str):
        return {"type": form}
    if isinstance(form, dict):
        keys = {key: _from_vendor(part, f"{path}.{key.rstrip('?')}") for key, part in form.items()}
        required = _REQUIRED.get(path, ())
        return s.mapping({f"{key}*" if key in required else key: part for key, part in keys.items()}, unknown="report")
    name, *parts = form
    if name == "choice":
        return s.choice(*parts)
    shapes = [_from_vendor(part, path) for part in parts]
    return s.either(*shapes) if name == "either" else s.list_of(shapes[0]) if name == "list" else s.map_of(shapes[0])


def _config(*, is_js: bool) -> Shape:
    """Versions, and what depends on another key, are left to `analysis.validation`."""
    graph = s.either(s.STRING, _from_vendor(vendor.GRAPH, "graphs"))
    graphs = {**s.map_of(graph, least=1), "x-help": dict.fromkeys(("type", "minProperties"), _NAME_A_GRAPH)}
    optional = {
        **dict.fromkeys(vendor.KEYS, s.ANYTHING),
        **dict.fromkeys(("$schema", "base_image", "pip_config_file", "_INTERNAL_docker_tag"), s.STRING),
        **dict.fromkeys(("node_loader", "docker_compose_file"), s.STRING),
        **{key: _from_vendor(form, key) for key, form in {**vendor.SECTIONS, "source": vendor.SOURCE}.items()},
        "dockerfile_lines": s.STRINGS,
        "env": s.either(s.STRING, s.map_of(s.STRING if is_js else s.nullable(s.STRING))),
        "image_distro": s.choice(*vendor.DISTROS, aliases={"bullseye": "bookworm"}),
        "keep_pkg_tools": {**s.either(s.BOOLEAN, s.list_of(s.choice(*vendor.BUILD_TOOLS))), **_STRICT},
        "pip_installer": s.choice(*vendor.INSTALLERS),
        "ui": s.map_of(s.STRING),
        "ui_config": s.mapping({"shared": s.STRINGS}, unknown="allow"),
    }
    for key, example in _EXAMPLES.items():
        optional[key] = {**optional[key], "x-help": {"type": f"write it as {example}"}}
    del optional["graphs"], optional["dependencies"]
    keys = {key if is_js or key in NEVER_EMPTY else f"{key}?": shape for key, shape in optional.items()}
    shape = s.mapping(
        {"graphs*": graphs, "dependencies": s.STRINGS, **keys}, unknown="report", aliases=_ALIASES, hints=_HINTS
    )
    return {**shape, "x-help": {"required": _NAME_A_GRAPH}}


@cache
def schema(*, is_js: bool) -> Schema:
    """The JavaScript CLI takes no null and converts nothing. The Python server reads its sections with pydantic."""
    return Schema(_config(is_js=is_js), None if is_js else lax.coerce)


def editor_schema() -> JsonSchema:
    shape = _config(is_js=False)
    keys = shape["properties"]
    reference = s.pattern(":", 'must have the form "./file.py:name"')
    graph = keys["graphs"]["additionalProperties"]
    graph |= reference | {"type": graph["type"], "properties": graph["properties"] | {"path": reference}}
    keys["python_version"] = s.pattern(r"^\d+\.\d+(-[^.]*)?$", "must be major.minor") | {
        "examples": [vendor.MIN_PYTHON]
    }
    keys["node_version"] = s.nullable(s.pattern(r"^\d+$", "must be a major version")) | {
        "examples": [*JS_NODE_VERSIONS]
    }
    keys["api_version"] = s.nullable(s.STRING)
    del keys["project_root"], keys["package"]
    return shape
