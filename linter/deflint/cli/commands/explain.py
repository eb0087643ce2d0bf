"""`deflint explain`."""

from __future__ import annotations

import click

from deflint.base.errors import UsageError
from deflint.cli.console import wants_colour, write
from deflint.cli.examples import findings_in_example, likeliest
from deflint.cli.options import config_options, current_settings
from deflint.config import Options
from deflint.report.rule_docs import explanation


@click.command()
@click.argument("rule")
@config_options
def explain(rule: str, options: Options) -> None:
    """Say what a rule reports and why, with examples. RULE is its id, or the part after the slash."""
    settings = current_settings(options)
    catalog, name = settings.catalog, rule.removeprefix("*/")
    named = [found] if (found := catalog.find(rule)) else [r for r in catalog.rules() if r.id.endswith(f"/{name}")]
    if not named:
        is_prefix = any(catalog.matching(rule))
        raise UsageError(
            f'name one rule; "deflint rules {rule}" lists them' if is_prefix else catalog.unknown_rule(rule)
        )
    found = likeliest(named, options)
    findings = findings_in_example(found, options, settings.layers[-1].path if settings.layers else None)
    write(explanation(found, findings, [other.id for other in named if other is not found], wants_colour()))
