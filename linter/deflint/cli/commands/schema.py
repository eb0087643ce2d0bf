"""`deflint schema`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

import click

from deflint.base.errors import UsageError
from deflint.base.values import quote
from deflint.cli.console import write
from deflint.cli.options import config_options, current_settings
from deflint.config import Options
from deflint.config.shape import settings_schema


@click.command()
@click.argument("name", required=False)
@config_options
def schema(name: str | None, options: Options) -> None:
    """Print a JSON Schema for editors. Without NAME, list the names."""
    # The stand-in for files under team rules is no name that settings can use.
    dialects = [dialect for dialect in current_settings(options).catalog.dialects.values() if dialect.name != "team"]
    schemas = {title: shape for dialect in dialects for title, shape in dialect.schemas().items()}
    schemas["settings"] = settings_schema(dialects)
    if name is None:
        write("".join(f"{title}\n" for title in schemas))
    elif name in schemas:
        draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        write(json.dumps(portable({**draft, **schemas[name]}), indent=2) + "\n")
    else:
        raise UsageError(f"unknown schema {quote(name)}; the schemas are {', '.join(schemas)}")


def portable(part: object) -> object:
    """A copy without Unicode classes, which Python's validators refuse. All that is not ASCII takes their place."""
    if isinstance(part, list | tuple):
        return [portable(item) for item in part]
    if not isinstance(part, Mapping):
        return part
    copy = {key: portable(value) for key, value in part.items()}
    if isinstance(pattern := part.get("pattern"), str):
        copy["pattern"] = re.sub(r"\[(?:\\.|[^\]\\])*\]|\\.", lambda found: _widened(found[0]), pattern)
    return copy


def _widened(character_class: str) -> str:
    return character_class.replace(r"\p{L}", "A-Za-z\x80-\U0010ffff").replace(r"\p{N}", "0-9")
