"""`deflint check`."""

from __future__ import annotations

import os
import sys

import click

from deflint import limits
from deflint.cli import Exit
from deflint.cli.console import ProgressLine, in_github_actions
from deflint.cli.options import check_options
from deflint.cli.output import parse_reports, publish, tell_about
from deflint.engine import run
from deflint.errors import UsageError
from deflint.findings import Level, Result
from deflint.report import FORMATS
from deflint.settings import Options
from deflint.source import Disk, Overlay, Source


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS),
    help="The report on standard output. Default: text, or github under GitHub Actions.",
)
@click.option("--report", "reports", metavar="FORMAT:FILE", multiple=True, help="Also write this report.")
@click.option(
    "--fail-on",
    type=click.Choice([*(level.value for level in Level), "never"]),
    default="error",
    help="Exit with 1 at this level or above. Default: error.",
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: also the fixes that need a review.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("--stdin-filename", metavar="PATH", help='The path that the text read from "-" stands for.')
@click.option("--quiet-unrecognised", is_flag=True, help="Say nothing about named files that no dialect recognises.")
@check_options
def check(
    paths: tuple[str, ...],
    format_name: str | None,
    reports: tuple[str, ...],
    fail_on: str,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    stdin_filename: str | None,
    quiet_unrecognised: bool,
    options: Options,
) -> int:
    """Check files and folders (default: the current folder). "-" reads standard input."""
    report_files = parse_reports(reports)
    named, source = _inputs(paths, stdin_filename)
    if unsafe_fixes and not (fix or diff):
        raise UsageError("--unsafe-fixes needs --fix or --diff")
    is_filter = fix and stdin_filename is not None
    if fix or diff:
        from deflint.cli import fixes

        if diff:
            return fixes.show_diff(named, options, source, unsafe=unsafe_fixes)
        if is_filter and len(named) > 1:
            raise UsageError('--fix prints the fixed text of "-", so it takes no other path with it')
        if is_filter:
            source = fixes.fix_standard_input(named[0], options, source, unsafe=unsafe_fixes)
        else:
            fixes.fix_files(named, options, source, unsafe=unsafe_fixes)
    with ProgressLine() as progress:
        result = run(named, options, source, progress)
    publish(result, format_name or ("github" if in_github_actions() else "text"), report_files, to_stderr=is_filter)
    tell_about(result, quiet_unrecognised=quiet_unrecognised)
    return _status(result, fail_on)


def _inputs(paths: tuple[str, ...], stdin_filename: str | None) -> tuple[list[str], Source]:
    if stdin_filename is None:
        if "-" in paths:
            raise UsageError('"-" needs --stdin-filename, which decides the syntax, settings and related files')
        return list(paths or [os.curdir]), Disk()
    if paths and "-" not in paths:
        raise UsageError('--stdin-filename needs "-" among the paths')
    if not stdin_filename or os.path.isdir(stdin_filename):
        raise UsageError(f'--stdin-filename must name a file, not "{stdin_filename}"')
    source = Overlay(Disk(), {stdin_filename: sys.stdin.buffer.read(limits.MAX_BYTES + 1)})
    return [stdin_filename if path == "-" else path for path in paths or ["-"]], source


def _status(result: Result, fail_on: str) -> Exit:
    if result.crashes:
        return Exit.BUG
    return Exit.FINDINGS if fail_on != "never" and result.reaches(Level(fail_on)) else Exit.CLEAN
