"""`deflint settings`."""

from __future__ import annotations

import os

import click

from deflint.base.paths import shown_path
from deflint.base.source import Disk
from deflint.cli.console import remark, write_lines
from deflint.cli.options import config_options
from deflint.config import Options
from deflint.engine.scope import open_projects
from deflint.report.settings import lines


@click.command()
@click.argument("path", default=os.curdir)
@config_options
def settings(path: str, options: Options) -> None:
    """Print the settings in force for a file or folder, and the file that each comes from."""
    ((project, (named,)),) = open_projects([path], options, Disk()).items()
    found = project.settings.for_folder(named.path if named.is_folder else named.parent.path)
    files = ", which extends ".join(shown_path(layer.path) for layer in reversed(found.layers))
    heading = (
        f"# From {files}"
        if files
        else "# No settings file applies, so the defaults hold"
        + (", but for what is inherited." if found.outer else ".")
    )
    write_lines([heading, *lines(found, "" if named.is_folder else named.path)])
    for notice in project.settings.notices():
        remark(notice)
