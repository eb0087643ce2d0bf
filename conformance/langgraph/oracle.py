"""Put a project through `langgraph validate`, the checks of `langgraph build`, and the start of `langgraph dev`.

A refusal names the commands that refuse. `dev` runs up to where it would listen, and its server's loaders run instead.
"""

import asyncio
import importlib
import json
import sys
from pathlib import Path

import uvicorn
from langchain.embeddings import base as embeddings
from langgraph_api import api, cli, config, graph, store
from langgraph_api._checkpointer import _adapter as checkpointer
from langgraph_api._factory_utils import FACTORY_KWARGS
from langgraph_api.auth import custom as auth
from langgraph_api.encryption import custom as encryption
from langgraph_cli import config as cli_config
from langgraph_cli.cli import dev

CONFIG = Path("langgraph.json")


def start_server(*_, **__):
    importlib.reload(config)
    if path := (config.HTTP_CONFIG or {}).get("app"):
        api.load_custom_app(path)
    if path := (config.LANGGRAPH_AUTH or {}).get("path"):
        auth._load_auth_obj(path)
    if index := (config.STORE_CONFIG or {}).get("index"):
        graph.resolve_embeddings(index)
    FACTORY_KWARGS.clear()
    asyncio.run(checkpointer.collect_checkpointer_from_env())
    asyncio.run(store.collect_store_from_env())
    asyncio.run(graph.collect_graphs_from_env())


uvicorn.run = start_server
cli._resolve_port = lambda *_: 2024
cli_config._get_pypi_versions = lambda _: ["0.16.7", "7"]
embeddings._get_embeddings_class_creator = lambda _: dict


def validate():
    return cli_config.validate_config_file(CONFIG)


def build():
    cli_config.config_to_docker(CONFIG.resolve(), validate())
    # Only an image's server loads this.
    if path := (validate()["encryption"] or {}).get("path"):
        encryption._load_encryption_obj(path)


def develop():
    # JavaScript has a CLI of its own for this.
    if not Path("package.json").exists():
        dev.main(["--no-browser", "--no-reload"], standalone_mode=False)


def load(folder: Path) -> None:
    if (folder / "pyproject.toml").exists():
        sys.path.insert(0, str(folder / "src"))  # As `pip install -e .` would.
    refusals = {}
    for name, command in {"validate": validate, "dev": develop, "build": build}.items():
        try:
            command()
        except Exception as error:
            refusals[name] = f"{type(error).__name__}: {error}"
    if refusals:
        raise ValueError(f"{json.dumps([*refusals])} {next(iter(refusals.values()))}")
