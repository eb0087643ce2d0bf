"""The three things that `deflint init` adds, each only if it is not there yet."""

from __future__ import annotations

import codecs
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from deflint.base import limits
from deflint.base.decoding import decode
from deflint.base.errors import UsageError
from deflint.base.paths import find_root, shown_path
from deflint.base.source import Disk
from deflint.base.values import counted
from deflint.base.writing import ChangedError, write_atomically
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.engine.run import run
from deflint.history.git import Repository
from deflint.history.known import KnownFindings
from deflint.init import CannotEditError, toml_files, yaml_files
from deflint.init.hooks import HOOK_FILES, HOOK_ID, our_hooks
from deflint.init.origin import PLACEHOLDER_MARK, Origin
from deflint.init.yaml_files import YAML
from deflint.model.document import Document, Syntax
from deflint.model.files import File
from deflint.model.findings import Level
from deflint.model.nodes import place_of
from deflint.syntax.toml import TOML
from deflint.workspace import Workspace

_RUNS_DEFLINT = r"(?m)^[^#\n]*(?:\buses:[^#\n]*/deflint@|\bdeflint check\b)"


class Outcome(NamedTuple):
    message: str
    details: Sequence[str] = ()
    is_done: bool = True


class Setup:
    """Works at the project root, which is where hook runners and GitHub look."""

    def __init__(self) -> None:
        root = find_root(os.path.realpath(os.curdir), is_folder=True)
        options = Options(jobs=0)
        project = Workspace(root, Disk(), SettingsFinder(options))
        self._root = project.file(root)
        self._settings = project.settings.for_folder(root)
        self._result = KnownFindings([root], options, Disk()).remove_from(run([root], options))
        known = self._settings.catalog.dialects
        names = sorted(file.dialect for file in self._result.files if file.dialect != "team" and file.kind != "prompt")
        self._in_use = Counter(known[name] for name in names)

    def survey(self) -> str:
        found = ", ".join(f"{dialect.title} ({counted(count, 'file')})" for dialect, count in self._in_use.items())
        return f"Found {found or 'no agent definition files yet'}."

    def next_steps(self) -> list[str]:
        if not (count := self._result.count_levels()[Level.ERROR]):
            return []
        verb, pronoun = ("is", "it") if count == 1 else ("are", "them")
        today = f'There {verb} {counted(count, "error")} today: "deflint check" shows {pronoun}.'
        return [f"{today} To fail only on new ones, run: deflint baseline"]

    def add_settings(self) -> Outcome:
        own, shared = self._root.join("deflint.toml"), self._root.join("pyproject.toml")
        if self._settings.folder:
            folder = self._root.project.file(self._settings.folder)
            name = own.name if os.path.isfile(folder.join(own.name).path) else shared.name
            return Outcome(f"{shown_path(folder.join(name).path)}: already has the settings")
        text = toml_files.settings_text(self._in_use, in_pyproject=shared.is_file)
        if not shared.is_file:
            return _create(own, "the settings", text)
        return _extend(shared, TOML, "the settings", text, lambda old: toml_files.append_tables(old.text, text, "tool"))

    def add_hook(self, origin: Origin) -> Outcome:
        present = (file for file in map(self._root.join, HOOK_FILES) if os.path.lexists(file.path))
        file = next(present, self._root.join(HOOK_FILES[1]))
        is_toml = file.suffix == ".toml"
        text = toml_files.hook_text(origin, HOOK_ID) if is_toml else "repos:\n" + yaml_files.hook_text(origin)

        def edit(old: Document) -> str:
            return toml_files.append_tables(old.text, text, "repos") if is_toml else yaml_files.add_hook(old, origin)

        if our_hooks(file):
            return Outcome(f"{shown_path(file.path)}: already has the hook", _placeholder_note(file.text))
        if os.path.lexists(file.path):
            outcome = _extend(file, TOML if is_toml else YAML, "the hook", text, edit)
        else:
            outcome = _create(file, "the hook", text)
        if not outcome.is_done:
            return outcome
        notes = _placeholder_note(text)
        if origin.is_local:
            notes.append(f"It takes deflint from {origin.repo}. Before sharing it, put in a URL that others can reach.")
        runner = "pre-commit" if file.name == HOOK_FILES[1] else "prek"
        return outcome._replace(details=[*notes, f"To turn it on, run: {runner} install"])

    def add_workflow(self, origin: Origin) -> Outcome:
        folder = self._root.join(".github/workflows")
        own, text = folder.join("deflint.yml"), yaml_files.workflow_text(origin, _default_branch(self._root.path))
        for file in folder.children():
            if file.suffix in (".yml", ".yaml") and (re.search(_RUNS_DEFLINT, file.text) or file.text == text):
                return Outcome(f"{shown_path(file.path)}: already runs deflint", _placeholder_note(file.text))
        if own.is_file:
            return Outcome(f"{shown_path(own.path)}: already exists")
        outcome = _create(own, "the workflow", text)
        notes = _placeholder_note(text)
        if not notes and not re.fullmatch(r"[0-9a-f]{40}", origin.rev):
            notes.append(f"A tag can be moved, so consider pinning the commit of {origin.rev} there instead.")
        return outcome._replace(details=notes) if outcome.is_done else outcome


def _default_branch(root: str) -> str:
    """The remote's, else one with a usual name, else the one that is checked out."""
    repository = Repository(root)

    def branch_of(ref: str) -> str:
        return os.fsdecode(repository.run("symbolic-ref", "--short", ref, may_fail=True)[0]).strip()

    with suppress(UsageError):
        usual = next(filter(repository.commit, ("main", "master")), "")
        return branch_of("refs/remotes/origin/HEAD").removeprefix("origin/") or usual or branch_of("HEAD") or "main"
    return "main"


def _placeholder_note(text: str) -> list[str]:
    note = "It cannot run until you replace the marked placeholder with deflint's repository and a tag or commit."
    return [note] if PLACEHOLDER_MARK in text else []


def _create(file: File, what: str, text: str) -> Outcome:
    def write() -> None:
        if os.path.lexists(file.path):
            raise CannotEditError("it is not a regular file")
        os.makedirs(os.path.dirname(file.path), exist_ok=True)
        write_atomically(file.path, text.encode())

    return _attempt(file, what, text, write)


def _extend(file: File, syntax: Syntax, what: str, text: str, edit: Callable[[Document], str]) -> Outcome:
    def write() -> None:
        document = file.read(syntax)
        if document.failed:
            problem = document.problems[0]
            raise CannotEditError(f"it cannot be read (line {place_of(problem.at).line}: {problem.message})")
        before = file.project.source.read(file.path, limits.MAX_BYTES + 1)
        if decode(before)[0] != document.text:
            raise ChangedError
        mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
        write_atomically(file.path, mark + edit(document).encode(), expected=before)

    return _attempt(file, what, text, write)


def _attempt(file: File, what: str, text: str, write: Callable[[], None]) -> Outcome:
    name = shown_path(file.path)
    try:
        if file.is_outside:
            raise CannotEditError("it links out of the project")
        write()
        return Outcome(f"{name}: added {what}")
    except CannotEditError as error:
        reason = str(error)
    except ChangedError:
        reason = "it changed meanwhile"
    except OSError as error:
        reason = f"it cannot be written: {error.strerror}"
    return Outcome(f"{name}: left alone, because {reason}. Add {what} by hand:", text.splitlines(), is_done=False)
