"""The waivers that a change adds or widens: whatever makes a check pass without mending anything."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import NamedTuple

from deflint.base.errors import UsageError
from deflint.base.masking import mask_forms
from deflint.base.paths import holds, outermost_root
from deflint.base.source import Disk, Source
from deflint.base.values import counted, quote
from deflint.config import FILE_NAMES, Options, Settings
from deflint.config.catalog import Catalog
from deflint.config.finder import SettingsFinder
from deflint.config.loading import load_settings
from deflint.engine.scope import open_projects
from deflint.engine.suppression import MENTION
from deflint.history.baseline import Baseline, Entry
from deflint.history.finder import BASELINE_NAME
from deflint.history.git import Repository
from deflint.history.loosening import loosenings
from deflint.history.revision import Revision
from deflint.model.files import File
from deflint.model.findings import Location
from deflint.model.tree import Tree
from deflint.model.waiver import Waiver
from deflint.workspace import Workspace


def waivers_since(ref: str, paths: Sequence[str], options: Options, baseline: str | None = None) -> list[Waiver]:
    """Those that bear on the paths, since the merge base with a ref. `baseline` is one that was named."""
    found: set[Waiver] = set()
    # No plug-in of the past may run, and both sides must know the same rules.
    options = options._replace(plugins=False, select=(), ignore=())
    for project, named in open_projects(paths, options, Disk()).items():
        repository = Repository(outermost_root(project.root))
        base = repository.merge_base(ref)
        with closing(Revision(repository, base)) as then:
            change = _Change(project, named, repository, base, then)
            found.update(change.comments(), change.baselines(baseline), change.settings())
    return sorted(found)


class _Change:
    def __init__(
        self, project: Workspace, named: Sequence[File], repository: Repository, base: str, then: Revision
    ) -> None:
        self._project, self._named, self._repository, self._base = project, named, repository, base
        self._then = then
        self._past = Tree(repository.root, then)

    @cached_property
    def _renames(self) -> dict[str, str]:
        return self._repository.renames(self._base)

    def _former(self, file: File) -> File:
        same = self._past.file(file.path)
        return same if same.is_file else self._past.file(self._renames.get(file.path, file.path))

    def _waiver(self, file: File, line: int, kind: str, text: str) -> Waiver:
        path = os.path.relpath(file.path, self._repository.root).replace(os.sep, "/")
        return Waiver(Location(file.path, path, line, 1, line, 1), kind, mask_forms(text))

    def _called(self, *names: str) -> set[File]:
        """The files of these names around and below the named paths, be they excluded or deleted."""
        project = self._project
        around = (folder.join(name) for one in self._named for folder in (one, *one.ancestors()) for name in names)
        below = project.files_with_suffix(os.path.splitext(names[0])[1], holding=names)
        others = (*below, *map(project.file, self._then.differences))
        return {*around, *(file for file in others if file.name in names and self._is_named(file))}

    def _is_named(self, file: File) -> bool:
        return any(holds(one.path, file.path) for one in self._named)

    def comments(self) -> Iterator[Waiver]:
        suffixes = self._project.settings.for_folder(self._project.root).catalog.by_suffix
        for file in filter(self._is_named, self._project.files_with_suffix(*suffixes, holding=["deflint:"])):
            if now := list(_comments_in(file.text)):
                earlier = Counter(comment for _, comment in _comments_in(self._former(file).text))
                for line, comment in now:
                    earlier[comment] -= 1
                    if earlier[comment] < 0:
                        scope = " in the whole file" if comment.covered is None else ""
                        yield self._waiver(file, line, "suppression", f"suppresses {quote(comment.rule)}{scope}")

    def baselines(self, chosen: str | None) -> Iterator[Waiver]:
        for file in [self._project.file(os.path.realpath(chosen))] if chosen else self._called(BASELINE_NAME):
            earlier = Counter((entry.file, entry.id) for entry in _entries(self._former(file).path, self._then))
            folder = file.parent if file.name == BASELINE_NAME else self._project.file(self._project.root)
            added: dict[tuple[str, str], list[Entry]] = {}
            for entry in _entries(file.path, self._project.source):
                former = os.path.relpath(self._former(folder.join(entry.file)).path, folder.path).replace(os.sep, "/")
                name = entry.file if earlier[entry.file, entry.id] > 0 else former
                earlier[name, entry.id] -= 1
                if earlier[name, entry.id] < 0:
                    added.setdefault((entry.file, entry.rule), []).append(entry)
            for (name, rule), entries in added.items():
                text = f"accepts {counted(len(entries), 'finding')} of {quote(rule)} in {name}"
                yield self._waiver(
                    file, _line_of(file.text, entries[0].id, max(file.text.find(f'"{name}"'), 0)), "baseline", text
                )

    def settings(self) -> Iterator[Waiver]:
        options = self._project.settings.options
        folders = {file.parent.path for file in self._called(*FILE_NAMES)}
        for folder in [os.path.dirname(os.path.realpath(options.config))] if options.config else folders:
            after = self._project.settings.for_folder(folder)
            before = _settings_in(self._then, folder, options)
            paths = [layer.path for each in (before, after) if each.folder == folder for layer in each.layers]
            files = [file for file in map(self._project.file, paths) if file.text != self._past.file(file.path).text]
            for kind, text, written in loosenings(before, after, folder) if files else ():
                file = next((file for file in reversed(files) if written in file.text), files[-1])
                yield self._waiver(file, _line_of(file.text, written), kind, text)


class _Comment(NamedTuple):
    rule: str
    covered: str | None
    """The line that it excuses, so that a comment which now excuses something else counts as new."""


def _comments_in(text: str) -> Iterator[tuple[int, _Comment]]:
    """Whatever reads as a suppression, even in a string: to list one too many does no harm."""
    lines = re.split(r"\r\n?|\n", text) if "deflint:" in text else []
    for number, line in enumerate(lines, 1):
        for found in MENTION.finditer(line):
            following = (lines[index].strip() for index in range(number, len(lines)))
            code = line[: found.start()].strip() or next(
                (one for one in following if not one.startswith(("#", "//"))), ""
            )
            for rule in re.findall(r"[^\s,]+", found[3] or ""):
                yield number, _Comment(rule, code if found[2] == "ignore" else None)


def _entries(path: str, source: Source) -> Sequence[Entry]:
    with suppress(UsageError):  # One that cannot be read hides nothing, and a check says why.
        return Baseline(path, os.path.dirname(path), source, must_exist=False).entries
    return ()


def _settings_in(source: Source, folder: str, options: Options) -> Settings:
    """Settings that were absent or broken count as the defaults."""
    with suppress(UsageError):
        if not options.config:
            return SettingsFinder(options._replace(settings_source=source)).for_folder(folder)
        if source.kind(path := os.path.realpath(options.config)) and (found := load_settings(path, source, options)):
            return found
    return Settings((), Catalog(), options)


def _line_of(text: str, word: str, start: int = 0) -> int:
    found = max(text.find(f'"{word}"', start), text.find(f'"!{word}"', start))
    return text.count("\n", 0, max(text.find(word) if found < 0 else found, 0)) + 1
