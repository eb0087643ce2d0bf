"""What a run produces: plain data that every report format reads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from deflint.base.paths import shown_path

if TYPE_CHECKING:
    from deflint.model.rules import Rule

ErrorType = Literal[
    "yaml_syntax_error",
    "schema_validation_error",
    "file_not_found",
    "invalid_json_schema",
    "unknown_schema_keyword",
    "unsupported_provider",
]
"""The kinds of mistake that a JSON report's `error_type` tells apart."""
_FACTS = r'"(?:[^"\\]|\\.)*"|\S*[\d_{<$]\S*'


class Level(StrEnum):
    """How severe a finding is."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        """Higher is more severe."""
        return ("note", "warning", "error").index(self)


class Location(NamedTuple):
    """A region of a file. Lines and columns count code points from 1; the end is exclusive."""

    path: str
    """Absolute, with symlinks resolved."""
    project_path: str
    """Relative to the project root, with forward slashes."""
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def file(self) -> str:
        """Relative to the working directory."""
        return shown_path(self.path)


class Excerpt(NamedTuple):
    """A location with the text of its first line, credentials masked."""

    location: Location
    text: str
    first_column: int = 1
    """Where `text` starts. Above 1 only for a very long line, of which just a part is kept."""
    label: str = ""


class Replacement(NamedTuple):
    location: Location
    start: int
    end: int
    """Offsets into the file's text, not counting a byte order mark."""
    text: str


class Repair(NamedTuple):
    title: str
    replacements: tuple[Replacement, ...]
    safe: bool
    holds_secret: bool = False
    """Whether the new text holds a credential. Masking would spoil it, so no output has it."""


class Finding(NamedTuple):
    """One mistake as a run reports it: plain data, with credentials masked."""

    rule: str
    level: Level
    message: str
    help: str
    excerpt: Excerpt
    error_type: ErrorType
    related: tuple[Excerpt, ...] = ()
    repair: Repair | None = None
    anchor_line: int = 0
    """The line that a suppression comment belongs on: for a multi-line string, that of its key."""
    site: tuple[str, ...] = ()
    """The key path and the masked text, which go into `identity` along with the rule and the message."""
    subject: str | None = None
    """The key or name at fault, where the site alone does not tell."""
    comment_prefix: str | None = None
    """What starts a comment in its file, if the syntax has comments."""

    @property
    def location(self) -> Location:
        return self.excerpt.location

    @property
    def identity(self) -> str:
        """A hash of what is wrong and under which key. It leaves out the file's name and the position."""
        return identify(self.rule, self.site, self.message)


def identify(rule: str, site: Sequence[str], message: str) -> str:
    """A finding's identity. Only the names and numbers of the message count, not the words around them."""
    import hashlib

    described = "\0".join((rule, *site[:-1], *_facts(message), *site[-1:]))
    return hashlib.sha256(described.encode(errors="replace")).hexdigest()[:20]


@lru_cache(maxsize=256)  # Many findings have the same words.
def _facts(message: str) -> Sequence[str]:
    return re.findall(_FACTS, message)


class CheckedFile(NamedTuple):
    path: str
    project_path: str
    dialect: str
    kind: str
    parses: bool


class Unchecked(NamedTuple):
    """A file that uses an agent framework which no dialect reads there."""

    path: str
    project_path: str
    framework: str


class Crash(NamedTuple):
    """A bug in deflint or a plug-in, met while `step` (usually a rule) worked on `path`."""

    path: str
    step: str
    error: str


class Result(NamedTuple):
    """All that a run found."""

    findings: Sequence[Finding]
    """Sorted by file and position."""
    files: Sequence[CheckedFile]
    rules: Mapping[str, Rule]
    """At least every rule that has a finding."""
    unrecognised: Sequence[str] = ()
    """Named files that no dialect claims."""
    notices: Sequence[str] = ()
    """Things to tell the user that are not findings, such as a file that could not be opened."""
    crashes: Sequence[Crash] = ()
    suppressed: int = 0
    """How many findings suppression comments hide."""
    baselined: int = 0
    """How many findings a baseline hides."""
    unchecked: Sequence[Unchecked] = ()
    """The files that use a framework which is not read, each with its `path`, `project_path` and `framework`."""

    def count_levels(self) -> Counter[Level]:
        return Counter(finding.level for finding in self.findings)

    def reaches(self, level: Level) -> bool:
        """Whether some finding is at this level or a more severe one."""
        return any(found.rank >= level.rank for found in self.count_levels())
