"""The names and signatures that programs rely on. To freeze: python tests/compatibility/interface.py > FILE"""

import inspect
import json
from pathlib import Path

import click
import yaml

import deflint
from deflint import api
from deflint.cli import Exit, command_line
from deflint.config.catalog import Catalog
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


def members(name, holder, kind):
    for member in dir(holder):
        if member[0] != "_" and not any(
            hasattr(base, member) for base in kind.__mro__ if base.__module__ == "builtins"
        ):
            yield f"member {name}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from parameters(f"{name}.{member}", method)
    yield from (f"field {name} {position} {field}" for position, field in enumerate(getattr(kind, "_fields", ())))


def signatures():
    # A plug-in is handed its project, and reaches these through a result.
    result = deflint.check(REPOSITORY / "examples" / "faulty")
    finding = next(finding for finding in result.findings if finding.repair)
    project = api.open_file(str(REPOSITORY / "README.md"), api.Options()).project
    yield from members("Project", project, type(project))
    for value in (result.files[0], finding.excerpt, finding.repair, finding.repair.replacements[0]):
        yield from members(type(value).__name__, value, type(value))
    for name, value in ((name, getattr(module, name)) for module in (deflint, api) for name in module.__all__):
        if inspect.isfunction(value):
            yield from parameters(name, value)
        elif inspect.isclass(value) and name != "Project":
            yield from members(name, value, value)
            if inspect.isfunction(value.__init__) or hasattr(value, "_fields"):
                yield from parameters(name, value) if name != "Level" else ()


def names():
    catalog = Catalog()
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    return {
        *command_line_names(),
        *signatures(),
        *setting_keys(settings_schema(catalog.dialects.values())),
        *json_fields(json.loads(render("json", deflint.check(REPOSITORY / "examples" / "faulty")))),
        *(f"rule {rule.id}" for rule in catalog.rules()),
        *(f"hook {hook['id']}" for hook in hooks),
        *(f"action {side} {name}" for side in ("inputs", "outputs") for name in action[side]),
        *(f"python {module.__name__}.{name}" for module in (deflint, api) for name in module.__all__),
    }


if __name__ == "__main__":
    print("\n".join(sorted(names())))
