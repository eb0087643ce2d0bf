"""`deflint rules`."""

from __future__ import annotations

import json

import click

from deflint.base.errors import UsageError
from deflint.cli.console import write
from deflint.cli.options import config_options, current_settings
from deflint.config import Options


@click.command()
@click.argument("prefix", required=False)
@click.option("--format", "format_name", type=click.Choice(["text", "json"]), default="text")
@config_options
def rules(prefix: str | None, format_name: str, options: Options) -> None:
    """List the rules, or those whose id starts with PREFIX."""
    catalog = current_settings(options).catalog
    listed = list(catalog.starting_with(prefix)) if prefix else catalog.rules()
    if prefix and not listed:
        raise UsageError(catalog.unknown_rule(prefix))
    if format_name == "json":
        entries = [
            {"id": r.id, "level": r.level, "fixable": r.fixable, "summary": r.summary, "opt_in": r.opt_in}
            for r in listed
        ]
        write(json.dumps(entries, indent=2) + "\n")
        return
    width = max(len(rule.id) for rule in listed)
    for r in listed:
        write(f"{r.id:{width}}  {r.level:7}  {'fix' * r.fixable:3}  {r.summary}{' (off by default)' * r.opt_in}\n")
