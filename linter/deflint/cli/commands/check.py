"""`deflint check`."""

from __future__ import annotations

import os
from functools import partial

import click

from deflint.base.errors import UsageError
from deflint.cli import Exit
from deflint.cli.console import ProgressLine, in_github_actions, warn
from deflint.cli.inputs import APPENDED_NAMES, HOOK, HookAwareCommand, read_hook_inputs, read_inputs
from deflint.cli.options import check_options
from deflint.cli.output import (
    EMPTY_RUN,
    FAIL_LEVELS,
    FOR_PEOPLE,
    exit_status,
    is_wrongly_empty,
    parse_reports,
    publish,
    tell_about,
    write_reports,
)
from deflint.config import Options
from deflint.engine.run import run
from deflint.history.known import KnownFindings
from deflint.report import FORMATS


@click.command(cls=HookAwareCommand)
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
    type=click.Choice(FAIL_LEVELS),
    default="error",
    help="Exit with 1 at this level or above. Default: error.",
)
@click.option(
    "--fail-on-empty/--no-fail-on-empty", default=None, help="Exit with 1 if no file is recognised. Also a setting."
)
@click.option("--statistics", is_flag=True, help="Print a count for each rule instead of the findings.")
@click.option("--since", metavar="GIT-REF", help="Report only the findings that the merge base with this ref lacks.")
@click.option("--baseline", metavar="FILE", help="Use this baseline instead of the nearest .deflint-baseline.json.")
@click.option("--no-baseline", is_flag=True, help="Report the findings in the baseline too.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: also the fixes that need a review.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("--stdin-filename", metavar="PATH", help='The path that the text read from "-" stands for.')
@click.option(HOOK, is_flag=True, hidden=True)
@click.option("--quiet-unrecognised", is_flag=True, hidden=True)
@click.option(APPENDED_NAMES, is_flag=True, expose_value=False, hidden=True)
@check_options
def check(
    paths: tuple[str, ...],
    format_name: str | None,
    reports: tuple[str, ...],
    fail_on: str,
    fail_on_empty: bool | None,
    statistics: bool,
    since: str | None,
    baseline: str | None,
    no_baseline: bool,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    stdin_filename: str | None,
    hook: bool,
    quiet_unrecognised: bool,
    options: Options,
) -> int:
    """Check files and folders (default: the current folder). "-" reads standard input."""
    report_files = parse_reports(reports)
    named, source = (read_hook_inputs if hook else read_inputs)(paths, stdin_filename)
    _refuse_conflicts(
        (unsafe_fixes and not (fix or diff), "--unsafe-fixes needs --fix or --diff"),
        (diff and reports, "--diff writes no report; leave out --diff or --report"),
        (diff and statistics, "--diff and --statistics contradict each other"),
        (statistics and format_name not in (None, "json", *FOR_PEOPLE), "--statistics is printed as text or json"),
        (no_baseline and baseline is not None, "--baseline and --no-baseline contradict each other"),
    )
    commit = None
    # The hook for the whole project has no flag of its own, and on a push it too must check what is pushed.
    if hook or (not paths and stdin_filename is None and "PRE_COMMIT_REMOTE_NAME" in os.environ):
        from deflint.history.commit import Commit

        if hook:  # Whoever installs a repository's hooks already runs its code.
            options = options._replace(force_exclude=True, plugins=options.plugins is not False)
        commit = Commit.here(named, options, only_pushed=not hook)
    options, judged = (commit.options, commit.source) if commit else (options, source)
    known_in = partial(KnownFindings, options=options, source=judged, baseline=baseline, use_baseline=not no_baseline)
    known = known_in(commit.named if commit else named, since=None if commit and commit.is_first else since)
    is_filter = fix and stdin_filename is not None
    fixed = None
    if fix or diff:
        from deflint.cli import fixes

        if diff:
            return fixes.show_diff(named, options, source, unsafe=unsafe_fixes, keep=known.remove_from)
        if is_filter and len(named) > 1:
            raise UsageError('--fix prints the fixed text of "-", so it takes no other path with it')
        if is_filter:
            fixed = fixes.fix_standard_input(named[0], options, source, unsafe=unsafe_fixes, keep=known.remove_from)
        else:
            fixed = fixes.fix_files(named, options, source, unsafe=unsafe_fixes, keep=known.remove_from)
        source = fixed.source
    with ProgressLine() as progress:
        if commit:
            result = commit.check(known, known_in([os.curdir]), progress)
        else:
            result = known.remove_from(run(named, options, source, progress), progress)
    if fixed:
        result = fixed.relabel(result)
    format_name = format_name or ("github" if in_github_actions() and not statistics else "text")
    # A runner shows whatever the hook prints, so that warnings are seen.
    if not hook or result.findings or result.unchecked or format_name not in (*FOR_PEOPLE, "github"):
        publish(result, format_name, statistics=statistics, to_stderr=is_filter)
    write_reports(result, report_files)
    tell_about(result, quiet_unrecognised=quiet_unrecognised or hook)
    # A hook is handed whatever files a commit changes, and most commits change no agent.
    is_partial = (hook or quiet_unrecognised) and not any(map(os.path.isdir, named))
    if not is_partial and is_wrongly_empty(result, named, options, fail_on_empty):
        warn(EMPTY_RUN)
        return exit_status(result, fail_on) or Exit.FINDINGS
    return exit_status(result, fail_on)


def _refuse_conflicts(*conflicts: tuple[object, str]) -> None:
    for holds, message in conflicts:
        if holds:
            raise UsageError(message)
