"""Every name that a program may rely on. To freeze a release: python tests/compatibility/interface.py > FILE"""

import json
from pathlib import Path

import click
import yaml

import deflint
from deflint import api
from deflint.catalog import Catalog
from deflint.cli import Exit, command_line
from deflint.report import FORMATS, render
from deflint.settings.shape import settings_schema

REPOSITORY = Path(__file__).resolve().parents[2]


def command_line_names():
    context = click.Context(command_line)
    for name in command_line.list_commands(context):
        yield f"command {name}"
        for parameter in command_line.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                yield from (f"option {name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    yield from (f"format {name}" for name in FORMATS)
    yield from (f"exit {status.name} {status.value}" for status in Exit)


def setting_keys(schema, prefix=""):
    for key, shape in schema.get("items", schema).get("properties", {}).items():
        yield f"setting {prefix}{key}"
        yield from setting_keys(shape, f"{prefix}{key}.")


def json_fields(value, prefix=""):
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield f"json {prefix}{key}"
            yield from json_fields(inner, f"{prefix}{key}.")


def names():
    catalog = Catalog()
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    return {
        *command_line_names(),
        *setting_keys(settings_schema(catalog.dialects.values())),
        *json_fields(json.loads(render("json", deflint.check(REPOSITORY / "examples" / "faulty")))),
        *(f"rule {rule.id}" for rule in catalog.rules()),
        *(f"hook {hook['id']}" for hook in hooks),
        *(f"action {side} {name}" for side in ("inputs", "outputs") for name in action[side]),
        *(f"python {module.__name__}.{name}" for module in (deflint, api) for name in module.__all__),
    }


if __name__ == "__main__":
    print("\n".join(sorted(names())))
