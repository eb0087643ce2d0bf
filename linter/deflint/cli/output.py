"""Send a result to standard output, report files and standard error."""

from __future__ import annotations

import os
from collections.abc import Sequence

from deflint.base.errors import UsageError
from deflint.base.paths import shown_path
from deflint.base.values import quote
from deflint.cli import Exit
from deflint.cli.console import defuse, is_quiet, remark, wants_colour, warn, write
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.model.findings import Crash, Level, Result
from deflint.model.tree import lone_file
from deflint.report import FORMATS, is_report, render
from deflint.report.common import summary_lines

FAIL_LEVELS = (*(level.value for level in Level), "never")
FOR_PEOPLE = ("text", "concise")
EMPTY_RUN = "failing, because nothing was checked and fail-on-empty is on"


def parse_reports(requests: Sequence[str]) -> list[tuple[str, str]]:
    reports = []
    for request in requests:
        format_name, _, path = request.partition(":")
        if format_name not in FORMATS or not path:
            raise UsageError(f"--report takes FORMAT:FILE, not {quote(request)}; formats: {', '.join(FORMATS)}")
        if not _may_replace(path):
            raise UsageError(f"--report: {path} exists and is not a report; name another file, or delete it first")
        reports.append((format_name, path))
    return reports


def _is_stream(path: str) -> bool:
    """/dev/stdout may stand for a log, which is to be added to."""
    return os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))


def _may_replace(path: str) -> bool:
    """A slip on the command line must not cost a file."""
    if not os.path.isfile(path) or _is_stream(path):
        return True
    try:
        with open(path, encoding="utf-8", errors="replace") as stream:
            return is_report(stream.read(2**16))
    except OSError as error:
        raise UsageError(f"cannot write the report {path}: {error.strerror}") from None


def publish(result: Result, format_name: str, *, statistics: bool = False, to_stderr: bool = False) -> None:
    if statistics:
        from deflint.report.statistics import render as render_statistics

        report = render_statistics(result, is_json=format_name == "json")
    else:
        report = render(format_name, result, colour=wants_colour() and not to_stderr)
    if is_quiet() and format_name in ("text", "github") and not statistics:
        report = report.rpartition(summary_lines(result)[0])[0].removesuffix("\n" if format_name == "text" else "")
    write(defuse(report) if format_name in FOR_PEOPLE else report, to_stderr=to_stderr)
    if (statistics or format_name == "concise") and not is_quiet():  # Their lines are all of one kind, for scripts.
        write(defuse("".join(f"{line}\n" for line in summary_lines(result))), to_stderr=True)


def write_reports(result: Result, reports: Sequence[tuple[str, str]]) -> None:
    for name, path in reports:
        is_new = not os.path.lexists(path)
        try:
            os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
            # In place, since the path may be a device or a pipe.
            mode = "a" if _is_stream(path) else "w"
            with open(path, mode, encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
                stream.write(render(name, result))
        except BaseException as error:
            if is_new and os.path.isfile(path):
                os.unlink(path)
            if isinstance(error, OSError):
                raise UsageError(f"cannot write the report {path}: {error.strerror}") from None
            raise


def tell_about(result: Result, *, quiet_unrecognised: bool = False) -> None:
    """Everything that is not a finding goes to standard error, so machine formats stay pure."""
    for path in () if quiet_unrecognised else result.unrecognised:
        remark(f"{shown_path(path)}: not checked, because {_why_unrecognised(path)}; --dialect NAME checks it anyway")
    for notice in result.notices:
        remark(notice)
    tell_of_crashes(result.crashes)


def tell_of_crashes(crashes: Sequence[Crash]) -> None:
    for crash in crashes:
        warn(
            f"internal error in {crash.step} on {shown_path(crash.path)}: {crash.error}",
            "This is a bug in deflint or a plug-in, not in your file. Set DEFLINT_TRACEBACK=1 for the details.",
        )


def is_wrongly_empty(
    result: Result, paths: Sequence[str], options: Options, fail_on_empty: bool | None, *, default: bool = False
) -> bool:
    """Where the caller does not say whether an empty run fails, the settings of the paths do, or else `default`."""
    if result.files or fail_on_empty is not None:
        return not result.files and bool(fail_on_empty)
    finder = SettingsFinder(options._replace(plugins=False))
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in map(os.path.realpath, paths))
    return any(finder.for_folder(folder).fails_on_empty(default) for folder in folders)


def exit_status(result: Result, fail_on: str) -> Exit:
    if result.crashes:
        return Exit.BUG
    return Exit.FINDINGS if fail_on != "never" and result.reaches(Level(fail_on)) else Exit.CLEAN


def _why_unrecognised(path: str) -> str:
    file = lone_file(path)
    if file.is_file and file.defect:
        return file.defect.message
    return "it is empty" if file.is_file and not file.text.strip() else "no dialect recognises it"
