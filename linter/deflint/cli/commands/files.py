"""`deflint files`."""

from __future__ import annotations

import os

import click

from deflint.base.paths import shown_path
from deflint.cli import Exit
from deflint.cli.console import defuse, warn, write
from deflint.cli.options import check_options
from deflint.cli.output import tell_about
from deflint.config import Options
from deflint.engine.run import run
from deflint.report.common import printable, summary_line


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@check_options
def files(paths: tuple[str, ...], options: Options) -> int:
    """List the files that check would read, each with its dialect and kind."""
    result = run(paths or [os.curdir], options._replace(plugins=bool(options.plugins)))
    rows = (f"{printable(shown_path(file.path))}\t{file.dialect}\t{file.kind}\n" for file in result.files)
    write(defuse("".join(rows)))
    if not result.files:
        warn(summary_line(result))
    tell_about(result)
    return Exit.BUG if result.crashes else Exit.CLEAN
