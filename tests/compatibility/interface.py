"""The names and signatures that the docs show. To freeze: python tests/compatibility/interface.py > FILE"""

import inspect
import json
import re
from pathlib import Path

import click
import yaml

import deflint
from deflint import api
from deflint.cli import Exit, command_line
from deflint.config.catalog import Catalog, redirects
from deflint.config.shape import settings_schema
from deflint.report import FORMATS, render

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


def parameters(name, function):
    """Each line stays true for as long as every call that works today does."""
    listed = inspect.signature(function).parameters.values()
    for position, parameter in enumerate(listed):
        place = position if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else parameter.kind.name.lower()
        yield f"parameter {name} {place} {parameter.name}"
    needed = [p.name for p in listed if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"needs {name} ({', '.join(needed)})"


def signatures():
    page, guide = ((REPOSITORY / "docs" / name).read_text(encoding="utf-8") for name in ("api.md", "custom-rules.md"))
    for name, section in re.findall(r"(?ms)^### `(\w+)`$(.*?)(?=^##|\Z)", page):
        modules = [module for module in (deflint, api) if name in module.__all__]
        yield from (f"python {module.__name__}.{name}" for module in modules)
        value = getattr(modules[0], name)
        is_record = hasattr(value, "_fields") and deflint not in modules  # A program reads results, and makes none.
        if inspect.isfunction(value) or is_record or f"- `{name}(" in section:
            yield from parameters(name, value)
        listed = set(re.findall(r"(?m)^- `(\w+)", section)) - {name}
        mentioned = {*re.findall(r"`(\w+)`", section), *re.findall(r"\.([a-z]\w+)", guide)}
        for member in listed | (mentioned & vars(value).keys() if inspect.isclass(value) else set()):
            yield f"member {name}.{member}"
            if inspect.isfunction(method := getattr(value, member, None)):
                yield from parameters(f"{name}.{member}", method)


def names():
    catalog = Catalog()
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    return {
        *command_line_names(),
        *signatures(),
        *setting_keys(settings_schema(catalog.dialects.values())),
        *json_fields(json.loads(render("json", deflint.check(REPOSITORY / "examples" / "faulty")))),
        *(f"rule {name}" for name in (*(rule.id for rule in catalog.rules()), *redirects())),
        *(f"hook {hook['id']}" for hook in hooks),
        *(f"action {side} {name}" for side in ("inputs", "outputs") for name in action[side]),
    }


if __name__ == "__main__":
    print("\n".join(sorted(names())))
