"""The JSON Schema of the settings, which dialects extend with tables of their own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from deflint.config import OFF, POLICY
from deflint.model.dialect import Dialect
from deflint.model.findings import Level

LEVELS = [level.value for level in Level]


def _table(description: str, properties: dict[str, Any], *required: str) -> dict[str, Any]:
    shape = {
        "type": "object",
        "description": description,
        "properties": properties,
        "additionalProperties": False,
    }
    return {**shape, "required": list(required)} if required else shape


def _strings(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "description": description}


PLUGINS = _strings("Python modules, or paths of .py files, that add rules or dialects.")
_POLICY = _table(
    "What agents may use, in every dialect. Each list holds globs: the last that matches decides, and ! refuses.",
    {
        "models": _strings("The models, as provider/name."),
        "hosts": _strings("The hosts of model and MCP endpoints."),
        "servers": _strings("The packages, images or programs that MCP commands start."),
        "tools": _strings("The names of tools."),
        "replace": {
            "type": "object",
            "description": "For each model to move off, as provider/name, the model that --fix writes in its place.",
            "additionalProperties": {"type": "string", "minLength": 1},
        },
    },
)


def dialect_table(dialect: Dialect) -> dict[str, Any]:
    return _table(f"Options for {dialect.title}.", dict(dialect.options))


def settings_schema(dialects: Iterable[Dialect], *, is_complete: bool = True) -> dict[str, Any]:
    """`is_complete` is false when plug-ins are left unloaded, so that their names are tolerated."""
    tables = {dialect.name: dialect_table(dialect) for dialect in dialects}
    dialect = {"enum": list(tables)} if is_complete else {"type": "string"}
    rules = {
        "type": "object",
        "description": "The level of each rule, by id or prefix.",
        "additionalProperties": {"enum": [*LEVELS, OFF], "x-aliases": {"ignore": OFF, "info": "note"}},
    }
    override = {
        "paths": _strings("The files that this applies to."),
        "dialect": dialect,
        "rules": rules,
        POLICY: _POLICY,
        **tables,
    }
    team_rule = {
        "name": {"type": "string", "pattern": "^[a-z0-9]+(-[a-z0-9]+)*$", "x-message": "must be kebab-case"},
        "schema": {"type": "string", "description": "A JSON Schema in a JSON or YAML file."},
        "description": {"type": "string"},
        "level": {"enum": LEVELS},
        "dialect": dialect,
        "kind": {
            "type": "string",
            "description": "The kind of definition; the dialect's main one by default.",
        },
        "paths": _strings("The files that this applies to."),
    }
    keys = {
        "extend": {"type": "string", "description": "Another settings file that this one builds on."},
        "fail-on-empty": {"type": "boolean", "description": "Exit with 1 if no file is recognised."},
        "exclude": _strings("Files and folders to skip, as .gitignore patterns."),
        "deployments": _strings("Folders whose definitions are compared only with each other."),
        "plugins": PLUGINS,
        "rules": rules,
        POLICY: _POLICY,
        "overrides": {"type": "array", "items": _table("Settings for some files.", override, "paths")},
        "schemas": {"type": "array", "items": _table("A rule of your own.", team_rule, "name", "schema")},
        **tables,
    }
    schema = _table("deflint settings", keys)
    if not is_complete:
        for table in (schema, keys["overrides"]["items"]):
            table["additionalProperties"] = {"type": "object"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
