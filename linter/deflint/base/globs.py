"""Path patterns, in the syntax of .gitignore."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Globs:
    """Patterns that are relative to a folder. Where none applies, those of `base` decide."""

    def __init__(self, folder: str, patterns: Iterable[str], base: Globs | None = None) -> None:
        self._base = base or None
        self._prefix = os.path.join(folder, "")
        self._spec = self._for_folders = None
        if lines := [line.removeprefix("./") for line in patterns if line.strip()]:
            self._spec = _compiled(filter(is_valid_glob, lines))
            # pathspec lets "*" outrank a later "!*/", though git does not.
            if any(line.startswith("!") and line.endswith("/") for line in lines):
                bare = filter(is_valid_glob, (line.removesuffix("/") for line in lines))
                self._for_folders = _compiled(bare)

    def __bool__(self) -> bool:
        return self._spec is not None or self._base is not None

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """True if the path is matched, False if a `!` pattern takes it back, None if no pattern applies."""
        own = self._own_verdict(path, is_folder)
        return self._base.verdict(path, is_folder) if own is None and self._base else own

    def _own_verdict(self, path: str, is_folder: bool) -> bool | None:
        if self._spec is None or not path.startswith(self._prefix):
            return None
        relative = path[len(self._prefix) :].replace(os.sep, "/")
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
