"""`deflint agents`."""

from __future__ import annotations

import os

import click

from deflint.base.paths import shown_path
from deflint.cli import Exit
from deflint.cli.console import defuse, remark, warn, write
from deflint.cli.options import file_options
from deflint.cli.output import tell_of_crashes
from deflint.config import Options
from deflint.engine.agents import Agent
from deflint.engine.inventory import take_inventory
from deflint.report.inventory import FORMATS, render_agents, render_changes
from deflint.report.mermaid import is_drawable


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--format", "format_name", type=click.Choice(FORMATS), default="text", help="Default: text.")
@click.option("--model", "models", metavar="GLOB", multiple=True, help="List only the agents that use such a model.")
@click.option("--since", metavar="GIT-REF", help="List the agents and waivers that differ from the merge base.")
@file_options
def agents(
    paths: tuple[str, ...], format_name: str, models: tuple[str, ...], since: str | None, options: Options
) -> int:
    """List the agents, with their models, tools, MCP servers, sub-agents and variables."""

    def is_wanted(*sides: Agent | None) -> bool:
        return not models or any(agent.uses(glob) for agent in sides if agent for glob in models)

    if since is None:
        inventory = take_inventory(paths or [os.curdir], options)
        report = render_agents(format_name, [*filter(is_wanted, inventory.agents)])
    else:
        from deflint.history.agents import changes_since
        from deflint.history.waivers import waivers_since

        changes, inventory = changes_since(since, paths or [os.curdir], options)
        wanted = [change for change in changes if is_wanted(*change)]
        report = render_changes(
            format_name, wanted, waivers_since(since, paths or [os.curdir], options), inventory.agents
        )
    write(defuse(report) if format_name == "text" else report)
    if format_name == "mermaid" and not is_drawable(report):
        remark("the chart is larger than Mermaid draws by default; name a folder at a time")
    for path in inventory.unparsed:
        warn(f"{shown_path(path)}: left out, because it does not parse; deflint check says why")
    for notice in inventory.notices:
        remark(notice)
    tell_of_crashes(inventory.crashes)
    return Exit.BUG if inventory.crashes else Exit.CLEAN
