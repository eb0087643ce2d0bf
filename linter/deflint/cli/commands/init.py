"""`deflint init`."""

from __future__ import annotations

import click

from deflint.cli import Exit
from deflint.cli.console import warn, write_lines


@click.command()
@click.option("--workflow", is_flag=True, help="Also add a GitHub Actions workflow.")
@click.option("--no-hook", is_flag=True, help="Do not add the pre-commit hook.")
@click.option("--repo", metavar="URL", help="Where deflint's repository is. Default: where it was installed from.")
@click.option("--rev", metavar="REVISION", help="The tag or commit of deflint to pin. Default: the installed one.")
def init(workflow: bool, no_hook: bool, repo: str | None, rev: str | None) -> int:
    """Add settings and the pre-commit hook to this project. What is already there is kept."""
    from deflint.init.origin import find_origin
    from deflint.init.steps import Setup

    origin = find_origin(repo, rev)
    setup = Setup()
    write_lines([setup.survey()])
    outcomes = [setup.add_settings()]
    if not no_hook:
        outcomes.append(setup.add_hook(origin))
    if workflow:
        outcomes.append(setup.add_workflow(origin))
    for outcome in outcomes:
        if outcome.is_done:
            write_lines([outcome.message, *(f"  {line}" for line in outcome.details)])
        else:
            warn(outcome.message, *outcome.details)
    write_lines(setup.next_steps())
    return Exit.CLEAN if all(outcome.is_done for outcome in outcomes) else Exit.FINDINGS
