"""Let git search a work tree. It needs no walk, and reads with every core."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from deflint.base.errors import UsageError
from deflint.base.git import Git
from deflint.base.listing import list_files

# Some tools set these for a hook, and they would change what the patterns mean.
_PLAIN_PATTERNS = dict.fromkeys(("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS"), "0")
_UNREAD = rb"\0(?!H 100)[^\0\t]+\t([^\0]+)"
"""Links, submodules, and files that git is told not to look at."""


class Grep:
    def __init__(self, git: Git, variables: Mapping[str, str]) -> None:
        self._git, self._variables = git, variables

    def tracked(self, endings: Sequence[str], words: Sequence[str]) -> list[str] | None:
        """At least the files with one of the endings, and a word in their name or text. None if git cannot say."""
        options = "-l", "-z", "-F", "--no-color", "--no-textconv", "--no-recurse-submodules"
        arguments = *options, *(f"-e{word}" for word in words), "--", *(f":(icase)*{ending}" for ending in endings)
        variables = {"GIT_ALLOW_PROTOCOL": "", **_PLAIN_PATTERNS, **self._variables}
        try:
            with self._git.start("grep", *arguments, stderr=subprocess.PIPE, **variables) as process:
                entries = self._entries
                found, complaint = process.communicate()
        except (UsageError, ValueError):
            return None
        if complaint or process.returncode not in (0, 1):
            return None
        wanted = tuple(map(os.fsencode, endings))
        named = [
            *(path for path in _records_with(entries, words) if path.lower().endswith(wanted)),
            *re.findall(_UNREAD, entries),
        ]
        return list(map(self._git.path, [*found.split(b"\0")[:-1], *named]))

    @cached_property
    def _entries(self) -> bytes:
        return b"\0" + list_files(self._git, "--stage", "-v", **self._variables)[0]


def _records_with(entries: bytes, words: Sequence[str]) -> Iterator[bytes]:
    """The paths whose last part holds a word."""
    for word in map(os.fsencode, words):
        for match in re.finditer(re.escape(word) + rb"[^/\t\0]*+(?=\0)", entries):
            yield entries[entries.rfind(b"\0", 0, match.start()) : match.end()].partition(b"\t")[2]
