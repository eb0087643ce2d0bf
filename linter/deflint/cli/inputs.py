"""What `check` is asked to read: paths, standard input, and the names that a hook runner appends."""

from __future__ import annotations

import os
import sys

import click

from deflint.base import limits
from deflint.base.errors import UsageError
from deflint.base.source import Disk, Overlay, Source
from deflint.config.catalog import built_in_dialects

APPENDED_NAMES, HOOK = "--appended-names", "--hook"


class HookAwareCommand(click.Command):
    """A hook runner appends file names to the user's options with no "--" between them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_hook = HOOK in args or APPENDED_NAMES in args
        return super().parse_args(ctx, list(map(_unambiguous, args)) if is_hook else args)


def _unambiguous(argument: str) -> str:
    if not argument.startswith("-") or argument == HOOK:
        return argument
    if os.path.isfile(argument):
        return os.path.join(os.curdir, argument)
    # An option whose value is optional would take the first file for it.
    flags = (flag for dialect in built_in_dialects() for flag in dialect.flags if flag.bare_value is not None)
    return next((f"{argument}={flag.bare_value}" for flag in flags if argument == f"--{flag.name}"), argument)


def read_inputs(paths: tuple[str, ...], stdin_filename: str | None) -> tuple[list[str], Source]:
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


def read_hook_inputs(paths: tuple[str, ...], stdin_filename: str | None) -> tuple[list[str], Source]:
    """No names mean that the commit adds or changes nothing of ours, unless the runner was told to pass none."""
    if stdin_filename is not None:
        raise UsageError(f"{HOOK} and --stdin-filename contradict each other")
    if paths:
        return list(paths), Disk()
    from deflint.init.hooks import gets_no_names

    return [os.curdir] if gets_no_names() else [], Disk()
