"""`deflint server`."""

from __future__ import annotations

import click

from deflint.base.errors import UsageError
from deflint.cli.options import settings_options
from deflint.config import Options


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted because many clients pass it. No effect.")
@settings_options
def server(options: Options) -> int:
    """Run the language server on standard input and output."""
    try:
        from deflint.server.protocol import serve
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pygls", "lsprotocol"):
            raise
        raise UsageError(
            'the language server needs pygls 2 or later; install deflint with its "server" extra, '
            'as in: pip install ".[server]" (in a clone)'
        ) from None
    # An editor names every file that it opens, whether or not the settings want it checked.
    return serve(options._replace(force_exclude=True))
