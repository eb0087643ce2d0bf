"""`deflint explain`."""

from __future__ import annotations

import click

from deflint.base.errors import UsageError
from deflint.cli.console import write
from deflint.cli.options import config_options, current_catalog
from deflint.config import Options
from deflint.report.rule_docs import rule_text


@click.command()
@click.argument("rule")
@config_options
def explain(rule: str, options: Options) -> None:
    """Say what a rule reports and why, with examples."""
    catalog = current_catalog(options)
    found = catalog.find(rule)
    if found is None:
        is_prefix = any(catalog.matching(rule))
        raise UsageError(
            f'name one rule; "deflint rules {rule}" lists them' if is_prefix else catalog.unknown_rule(rule)
        )
    write(rule_text(found))
