"""`deflint schema`."""

from __future__ import annotations

import json

import click

from deflint.cli.console import write
from deflint.cli.options import config_options, current_catalog
from deflint.errors import UsageError
from deflint.settings import Options
from deflint.settings.shape import settings_schema
from deflint.values import quote


@click.command()
@click.argument("name", required=False)
@config_options
def schema(name: str | None, options: Options) -> None:
    """Print a JSON Schema for editors. Without NAME, list the names."""
    dialects = current_catalog(options).dialects.values()
    schemas = {title: shape for dialect in dialects for title, shape in dialect.schemas().items()}
    schemas["settings"] = settings_schema(dialects)
    if name is None:
        write("".join(f"{title}\n" for title in schemas))
    elif name in schemas:
        draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        write(json.dumps({**draft, **schemas[name]}, indent=2) + "\n")
    else:
        raise UsageError(f"unknown schema {quote(name)}; the schemas are {', '.join(schemas)}")
