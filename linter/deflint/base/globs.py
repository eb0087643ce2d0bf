"""Path patterns, in the syntax of .gitignore."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Globs:
    """Patterns that are relative to a folder. Where none applies, those of `base` decide."""

    def __init__(self, folder: str, patterns: Iterable[str], base: Globs | None = None) -> None:
        self._base = base or None
        self._prefix = os.path.join(folder, "")
        self._lines = [line.removeprefix("./") for line in patterns if line.strip()]
        # Most paths have no pattern's longest literal piece in them, which spares a run the import of pathspec.
        plain = (re.split(r"[\[\\]", line)[0] for line in self._lines if line[:1] != "#")
        self._pieces = {max(re.split(r"[*?/!\s]", start), key=len) for start in plain}

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        return _compiled(filter(is_valid_glob, self._lines))

    @cached_property
    def _for_folders(self) -> GitIgnoreSpec | None:
        """pathspec lets "*" outrank a later "!*/", though git does not."""
        if not any(line.startswith("!") and line.endswith("/") for line in self._lines):
            return None
        return _compiled(filter(is_valid_glob, (line.removesuffix("/") for line in self._lines)))

    def __bool__(self) -> bool:
        return bool(self._lines) or self._base is not None

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """True if the path is matched, False if a `!` pattern takes it back, None if no pattern applies."""
        own = self._own_verdict(path, is_folder)
        return self._base.verdict(path, is_folder) if own is None and self._base else own

    def _own_verdict(self, path: str, is_folder: bool) -> bool | None:
        if not path.startswith(self._prefix):
            return None
        relative = path[len(self._prefix) :].replace(os.sep, "/")
        if not any(map(relative.__contains__, self._pieces)):
            return None
        if is_folder and self._for_folders and self._for_folders.check_file(relative).include is False:
            return False
        return self._spec.check_file(f"{relative}/" if is_folder else relative).include

    def matches(self, path: str, is_folder: bool = False) -> bool:
        return self.verdict(path, is_folder) is True


def _compiled(patterns: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # About "[[" in a regular expression.
        return GitIgnoreSpec.from_lines(patterns, backend="simple")


def is_valid_glob(pattern: str) -> bool:
    # Only these characters can make a pattern malformed.
    if not any(character in pattern for character in "\\[!"):
        return True
    try:
        _compiled([pattern])
    except (ValueError, re.error):
        return False
    return True
