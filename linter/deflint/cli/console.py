"""Writing to the terminal, a pipe or a CI log."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from types import TracebackType
from typing import TypeVar

import click

from deflint.report.common import printable

T = TypeVar("T")

_PROGRESS_DELAY = 1.0
_PROGRESS_INTERVAL = 0.1


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def output_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the options that hold for the whole command line, before the subcommand or after it."""

    def note(context: click.Context, option: click.Parameter, value: object) -> None:
        if value:
            context.meta[f"deflint.{option.name}"] = value

    option = partial(click.option, expose_value=False, callback=note)
    quiet = option("-q", "--quiet", is_flag=True, help="Print the findings, but no summary and no remarks.")
    colour = option(
        "--color", type=click.Choice(["auto", "always", "never"]), help="When to use colour. Default: auto."
    )
    return quiet(colour(command))


def _chosen(option: str) -> object:
    context = click.get_current_context(silent=True)
    return context and context.meta.get(f"deflint.{option}")


def is_quiet() -> bool:
    return bool(_chosen("quiet"))


def wants_colour() -> bool:
    if (when := _chosen("color")) in ("always", "never"):
        return when == "always"
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def defuse(text: str) -> str:
    """Break up what the Actions runner would obey as a command, should a file name or a value hold it."""
    if not in_github_actions():
        return text
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text.replace("##[", "## ["))


def write(text: str, *, to_stderr: bool = False) -> None:
    click.echo(text, nl=False, err=to_stderr, color=True)


def write_lines(lines: Iterable[str]) -> None:
    """Write lines that hold users' text, which then cannot steer a terminal or a CI runner."""
    write(defuse("".join(f"{printable(line)}\n" for line in lines)))


def warn(message: str, *details: str) -> None:
    lines = [f"deflint: {printable(message)}", *(f"  {printable(line)}" for line in details)]
    click.echo(defuse("\n".join(lines)), err=True)


def remark(message: str) -> None:
    """As `warn`, for what `--quiet` leaves out."""
    if not is_quiet():
        warn(message)


class ProgressLine:
    """A counter on the terminal that appears only once a run is slow, and leaves no trace."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _PROGRESS_DELAY if sys.stderr.isatty() and not is_quiet() else float("inf")
        self._width = 0

    def __call__(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _PROGRESS_INTERVAL
            self._show(f"Checking: {done} of {total} files")

    def _show(self, text: str) -> None:
        click.echo(f"\r{text:{self._width}}\r", nl=False, err=True)
        self._width = len(text)

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._width:
            self._show("")
