"""`deflint baseline`."""

from __future__ import annotations

import os

import click

from deflint.base.paths import shown_path
from deflint.base.source import Disk
from deflint.cli import Exit
from deflint.cli.console import ProgressLine, warn, write_lines
from deflint.cli.options import check_options
from deflint.cli.output import tell_about
from deflint.config import Options
from deflint.engine.run import run
from deflint.history.comparison import compare, count_entries
from deflint.report.common import summary_line


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--baseline", "chosen", metavar="FILE", help="Write this file instead of .deflint-baseline.json.")
@click.option("--prune", is_flag=True, help="Only remove the entries that no longer occur; add none.")
@check_options
def baseline(paths: tuple[str, ...], chosen: str | None, prune: bool, options: Options) -> int:
    """Record today's findings, so that check reports only new ones.

    Entries for files and rules that this run leaves out are kept.
    """
    named = paths or [os.curdir]
    with ProgressLine() as progress:
        result = run(named, options, Disk(), progress)
    tell_about(result)
    if result.crashes:
        warn("the baseline is unchanged, because the check did not finish")
        return Exit.BUG
    lines = [summary_line(result)]
    for comparison in compare(result, named, options, Disk(), chosen, create=not prune):
        file, stale, unmasked = comparison.baseline, comparison.stale, comparison.unmasked()
        new = [] if prune else comparison.new
        file.save(add=map(file.entry_for, (*new, *unmasked)), remove=(*stale, *unmasked.values()))
        tally = f"{len(new)} added, {len(stale)} removed" + (f", {len(unmasked)} masked" if unmasked else "")
        lines.append(f"{shown_path(file.path)} has {count_entries(len(file.entries))}: {tally}.")
    write_lines(lines if lines[1:] else [*lines, "There is no baseline to prune."])
    return Exit.CLEAN
