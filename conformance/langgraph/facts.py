"""The keys, versions and reserved names of the LangGraph CLI, and the sections that its server validates."""

import ast
import inspect
import json
import re
import types
import typing
from importlib.metadata import requires, version
from pathlib import Path

from langchain.chat_models import base as chat
from langchain.embeddings.base import _BUILTIN_PROVIDERS
from langgraph_api.config import schemas as server
from langgraph_api.js.base import JS_EXTENSIONS
from langgraph_cli import config as cli
from langgraph_cli import schemas as published

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", list: "array"}


def shape(hint):
    """A type's name, a mapping's keys (`key?` may be null), or a list: `[FORM, ...]`."""
    origin, parts = typing.get_origin(hint), [part for part in typing.get_args(hint) if part is not types.NoneType]
    if hint in SCALARS:
        return SCALARS[hint]
    if origin is None:
        return keys(hint)
    if origin is typing.Literal:
        return "boolean" if parts == [True] else ["choice", *parts]
    if origin in (list, set, dict):
        return ["map" if origin is dict else "list", shape(parts[-1])]
    return shape(parts[0]) if len(parts) == 1 else ["either", *map(shape, parts)]


def keys(*classes):
    hints = {key: hint for each in classes for key, hint in typing.get_type_hints(each).items()}
    return {key + "?" * (types.NoneType in typing.get_args(hint)): shape(hint) for key, hint in hints.items()}


def literal(function, wanted):
    """The first literal in a function's source that holds `wanted`, for tables that the CLI keeps nowhere else."""
    tables = (node for node in ast.walk(ast.parse(inspect.getsource(function))) if isinstance(node, ast.Set | ast.List))
    values = ([getattr(item, "value", None) for item in table.elts] for table in tables)
    return next(items for items in values if wanted in items)


def name_starts():
    """For each provider that LangChain infers from a model's name, how those names start."""
    found = {}
    for test in ast.walk(ast.parse(inspect.getsource(chat._attempt_infer_model_provider))):
        if isinstance(test, ast.If):
            starts = [node.value for node in ast.walk(test.test) if isinstance(node, ast.Constant)]
            found[test.body[0].value.value] = starts
    return found


def load(folder: Path) -> None:
    backends = typing.get_args(typing.get_args(server.CheckpointerConfig)[0])
    checkpointer = keys(*backends)
    checkpointer["backend"] = ["choice", *(keys(backend)["backend"][1] for backend in backends)]
    checkpointer["serde?"] = keys(published.SerdeConfig, server.SerdeConfig)
    facts = {
        "CLI_RELEASE": version("langgraph-cli"),
        "SERVER_RELEASE": version("langgraph-api"),
        "KEYS": sorted(cli._KNOWN_CONFIG_KEYS),
        "MIN_PYTHON": cli.MIN_PYTHON_VERSION,
        "MIN_NODE": cli.MIN_NODE_VERSION,
        "API_VERSION": cli._API_VERSION_PATTERN.pattern,
        "API_RANGE": cli._API_VERSION_RANGE_PATTERN.pattern,
        "DISTROS": list(typing.get_args(published.Distros)),
        "INSTALLERS": literal(cli.validate_config, "auto"),
        "BUILD_TOOLS": list(cli._BUILD_TOOLS),
        "RESERVED_FOLDERS": sorted(literal(cli._assemble_local_deps, "src")),
        "JS_SUFFIXES": list(JS_EXTENSIONS),
        "EMBEDDING_PROVIDERS": list(_BUILTIN_PROVIDERS),
        "CHAT_PACKAGES": {
            name: module.partition(".")[0].replace("_", "-") for name, (module, *_) in chat._BUILTIN_PROVIDERS.items()
        },
        "NAME_STARTS": name_starts(),
        "LEAST_LIBRARY": re.search(r"(?m)^langgraph[<\d,]*>=([\d.]+)", "\n".join(requires("langgraph-api")))[1],
        "WEBHOOK_FIELDS": sorted(server.VALID_WEBHOOK_ALLOWED_FIELDS),
        "GRAPH": keys(published.GraphDef),
        "SOURCE": keys(published.UvSource),
        "SECTIONS": {
            "auth": keys(server.AuthConfig),
            "checkpointer": checkpointer,
            "encryption": keys(server.EncryptionConfig),
            "http": keys(server.HttpConfig),
            "priority": keys(published.PriorityConfig),
            "store": keys(server.StoreConfig),
            "webhooks": keys(server.WebhooksConfig),
        },
    }
    (folder / "facts.json").write_text(json.dumps(facts))
