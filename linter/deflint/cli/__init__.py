"""The `deflint` command. A subcommand's module is imported only when it runs."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from enum import IntEnum
from typing import NoReturn

import click

from deflint.base import __version__
from deflint.base.errors import UsageError, internal_error
from deflint.cli.console import output_options, warn
from deflint.cli.streams import prepare_streams
from deflint.config.catalog import built_in_dialects


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    USAGE = 2
    BUG = 3
    INTERRUPTED = 130


def _commands() -> dict[str, str]:
    modules = map(os.path.splitext, os.listdir(os.path.join(os.path.dirname(__file__), "commands")))
    own = {name: f"{__name__}.commands.{name}:{name}" for name, suffix in modules if suffix == ".py" and name[0] != "_"}
    return {name: target for dialect in built_in_dialects() for name, target in dialect.commands.items()} | own


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_commands())

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would cut each description to one line."""
        commands = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.get_short_help_str(1000)) for name, command in commands if command])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _commands():
            if os.path.exists(cmd_name):
                ctx.fail(f'"{cmd_name}" is not a command. To check it, run: deflint check {cmd_name}')
            return None
        module, _, attribute = _commands()[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(module), attribute)
        return command


def _version(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        click.echo(f"deflint {__version__} ({importlib.import_module('deflint_rules').data_date()})")
        ctx.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-V", "--version", is_flag=True, is_eager=True, expose_value=False, callback=_version, help="Show the version."
)
@output_options
def command_line() -> None:
    """Find the mistakes in AI agents, in files or in Python, before the framework does."""


def main() -> NoReturn:
    prepare_streams()
    status = invoke(sys.argv[1:])
    gc.freeze()  # Or Python would look through it all once more on the way out.
    sys.exit(status)


def invoke(arguments: list[str]) -> int:
    """Run a command line and give its exit status. Nothing escapes as a traceback."""
    try:
        return int(command_line.main(arguments, "deflint", standalone_mode=False) or Exit.CLEAN)
    except click.ClickException as error:
        error.show()
        return Exit.USAGE
    except UsageError as error:
        warn(f"error: {error.summary}", *error.details)
        return Exit.USAGE
    except (click.Abort, KeyboardInterrupt):
        warn("interrupted")
        return Exit.INTERRUPTED
    except Exception as error:
        if os.environ.get("DEFLINT_TRACEBACK"):
            raise
        warn(internal_error(error), "Set DEFLINT_TRACEBACK=1 for the details.")
        return Exit.BUG
