"""Standard streams that may be closed, full, or no longer read."""

from __future__ import annotations

import io
import os
import sys
from typing import Any

from deflint.base.errors import UsageError


class _Outlet(io.FileIO):
    """A pipe or a file. Once a write has failed, it drops the rest, so that leaving does not fail again."""

    has_failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.has_failed else super().write(data)
        except OSError as error:
            self.has_failed = True
            # A reader that has gone away, as `head` does, is no error. Nor can one about remarks be told.
            if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                raise UsageError(f"cannot write to standard output: {error.strerror}") from None
            return len(data)


def prepare_streams() -> None:
    """A pipe gets UTF-8 and unchanged line ends whatever the system, and no character may abort a report."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name)
        if stream is None:  # Closed by the caller. The next file that is opened must not take its number.
            setattr(sys, name, open(os.devnull, "w" if number else "r", errors="replace"))  # noqa: SIM115
        elif number and stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        elif number and stream is getattr(sys, f"__{name}__"):
            buffer = io.BufferedWriter(_Outlet(number, "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "backslashreplace", "\n", line_buffering=True))
