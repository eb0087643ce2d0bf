"""What a run has to say besides its findings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from deflint.base.errors import UsageError
from deflint.model.files import File
from deflint.model.findings import Crash

T = TypeVar("T")


class Log:
    def __init__(self) -> None:
        self.notices: list[str] = []
        self.crashes: list[Crash] = []

    def notice(self, text: str) -> None:
        self.notices.append(text)

    def guard(self, file: File, step: str, action: Callable[[], Iterable[T]]) -> list[T]:
        """Run a dialect's code so that a bug in it costs only this step on this file."""
        try:
            return list(action())
        except UsageError:
            raise
        except Exception as error:
            self.record_crash(file, step, error)
            return []

    def record_crash(self, file: File, step: str, error: Exception) -> None:
        """Whatever was half done when memory ran out could mislead any later step, so that ends the run."""
        if isinstance(error, MemoryError) or os.environ.get("DEFLINT_TRACEBACK"):
            raise error
        self.crashes.append(Crash(file.path, step, f"{type(error).__name__}: {error}"))

    def drain(self) -> tuple[list[str], list[Crash]]:
        """Hand over what has been logged, so that each batch carries only its own."""
        logged = self.notices, self.crashes
        self.notices, self.crashes = [], []
        return logged
