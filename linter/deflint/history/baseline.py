"""The baseline file: findings that a project has accepted for now."""

from __future__ import annotations

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple

from deflint.base.errors import UsageError
from deflint.base.paths import shown_path
from deflint.base.source import Disk, Source
from deflint.base.writing import ChangedError, write_atomically
from deflint.config.catalog import ids_of
from deflint.history.former_ids import Site
from deflint.model.findings import Finding, identify

VERSION = 1


class Entry(NamedTuple):
    """One finding. Two that are alike have two entries."""

    file: str
    rule: str
    id: str
    message: str
    """For the people who review the file, and to know the finding again once its wording has changed."""


class Baseline:
    def __init__(self, path: str, folder: str, source: Source, *, must_exist: bool) -> None:
        """The entries' paths start from `folder`. Raises UsageError."""
        self.path = path
        self.folder = folder
        self._stored = _read(path, source) if must_exist or source.kind(path) else None
        self.entries = [] if self._stored is None else _entries(path, self._stored)

    def entry_for(self, finding: Finding) -> Entry:
        file = finding.location.path
        prefix = os.path.join(self.folder, "")
        name = (
            file.removeprefix(prefix).replace(os.sep, "/") if file.startswith(prefix) else finding.location.project_path
        )
        return Entry(name, finding.rule, finding.identity, finding.message)

    def path_of(self, entry: Entry) -> str:
        return os.path.normpath(os.path.join(self.folder, entry.file))

    def match(
        self, findings: Iterable[Finding], former_sites: Callable[[Finding], Iterable[Site]]
    ) -> tuple[dict[Finding, Entry], list[Entry]]:
        """The findings that have an entry, and the entries that are left over."""
        waiting: dict[tuple[str, ...], dict[str, list[Entry]]] = {}
        for entry in self.entries:
            waiting.setdefault(entry[:2], {}).setdefault(entry.id, []).append(entry)
        known: dict[Finding, Entry] = {}
        pending = [
            (finding, finding._replace(rule=rule), by_id)
            for finding in findings
            for rule in ids_of(finding.rule)
            if (by_id := waiting.get((self.entry_for(finding).file, rule)))
        ]
        for find in (_by_id, _by_stored_message, _by_message_alone, partial(_by_former_site, former_sites)):
            for finding, as_stored, by_id in pending:
                if finding not in known and (alike := find(as_stored, by_id)):
                    known[finding] = alike.pop()
        return known, [entry for by_id in waiting.values() for entries in by_id.values() for entry in entries]

    def save(self, *, add: Iterable[Entry], remove: Iterable[Entry]) -> None:
        """What another run has recorded meanwhile is kept, and is not recorded twice."""
        first, added, removed = Counter(self.entries), Counter(add), Counter(remove)
        while True:
            current = Counter(self.entries)
            self.entries = sorted(((current - (removed - (first - current))) + (added - (current - first))).elements())
            try:
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
                # The escape for a byte of a file name that is not UTF-8 is valid JSON too.
                data = _text(self.entries).encode(errors="backslashreplace")
                return write_atomically(self.path, data, expected=self._stored)
            except ChangedError:
                self._stored = _read(self.path, Disk())
                self.entries = _entries(self.path, self._stored)
            except OSError as error:
                raise UsageError(f"cannot write the baseline {shown_path(self.path)}: {error.strerror}") from None


def _by_id(finding: Finding, by_id: Mapping[str, list[Entry]]) -> list[Entry] | None:
    return by_id.get(finding.identity)


def _by_stored_message(finding: Finding, by_id: Mapping[str, list[Entry]]) -> list[Entry] | None:
    """The entries that this finding gave when it was worded otherwise, or listed other choices."""
    subject = None if "*" in (finding.subject or "") else finding.subject  # An old message may have it unmasked.
    names_subject = re.compile("" if subject is None else rf"(?<![\w-]){re.escape(subject)}(?![\w-])")
    for message in dict.fromkeys(entries[0].message for entries in by_id.values() if entries):
        if names_subject.search(message) and (alike := by_id.get(identify(finding.rule, finding.site, message))):
            return alike
    return None


def _by_message_alone(finding: Finding, by_id: Mapping[str, list[Entry]]) -> list[Entry] | None:
    """The entries that release 0.2 gave a value in Python, which had no key path."""
    return by_id.get(identify(finding.rule, ("",), finding.message)) if finding.location.path.endswith(".py") else None


def _by_former_site(
    former_sites: Callable[[Finding], Iterable[Site]], finding: Finding, by_id: Mapping[str, list[Entry]]
) -> list[Entry] | None:
    """The entries that this finding gave when its text was masked otherwise."""
    sites = former_sites(finding) if any(by_id.values()) else ()
    return next(filter(None, (_by_stored_message(finding._replace(site=site), by_id) for site in sites)), None)


def _text(entries: Iterable[Entry]) -> str:
    """One line for each finding, with no positions or totals, so that branches seldom change the same line."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    blocks = []
    for file, group in groupby(entries, key=lambda entry: entry.file):
        rows = (f"      {dump({'rule': entry.rule, 'id': entry.id, 'message': entry.message})}" for entry in group)
        blocks.append(f"    {dump(file)}: [\n" + ",\n".join(rows) + "\n    ]")
    files = "{\n" + ",\n".join(blocks) + "\n  }" if blocks else "{}"
    return f'{{\n  "version": {VERSION},\n  "files": {files}\n}}\n'


def _entries(path: str, stored: bytes) -> list[Entry]:
    name = shown_path(path)
    if re.search(rb"(?m)^<{7} ", stored):
        raise UsageError(f'{name}: the baseline has merge conflicts; take either side, then run "deflint baseline"')
    try:
        data = json.loads(stored)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name}: the baseline is not valid JSON: {error}") from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        raise UsageError(
            f"{name}: this baseline has version {version}, but this deflint reads version {VERSION}; upgrade deflint"
        )
    try:
        entries = [
            Entry(file, row["rule"], row["id"], row.get("message", ""))
            for file, rows in data["files"].items()
            for row in rows
        ]
        if version == VERSION and all(isinstance(field, str) for entry in entries for field in entry):
            return entries
    except (AttributeError, KeyError, TypeError):
        pass
    raise UsageError(f'{name}: this is not a baseline that "deflint baseline" wrote')


def _read(path: str, source: Source) -> bytes:
    name = shown_path(path)
    if source.kind(real := source.resolve(path)) != "file":
        raise UsageError(f'{name}: no such baseline file; "deflint baseline" writes one')
    try:
        return source.read(real, sys.maxsize)
    except OSError as error:
        raise UsageError(f"{name}: the baseline cannot be read: {error.strerror}") from None
