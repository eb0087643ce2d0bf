"""`--fix` and `--diff`: write the changes, or show them."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from deflint.base.limits import MAX_BYTES
from deflint.base.paths import shown_path
from deflint.base.source import Overlay, Source
from deflint.base.values import counted
from deflint.base.writing import ChangedError, write_atomically
from deflint.cli import Exit
from deflint.cli.console import ProgressLine, defuse, remark, warn, write
from deflint.cli.diffs import unified_diff
from deflint.cli.output import tell_of_crashes
from deflint.config import Options
from deflint.engine.fixing import Filter, Fixed, FixedFile, changed_meanwhile, fix
from deflint.engine.scope import open_projects
from deflint.model.files import File
from deflint.model.findings import Crash, Result


def _plan(paths: Sequence[str], options: Options, source: Source, unsafe: bool, keep: Filter) -> Fixed:
    with ProgressLine() as progress:
        fixed, notices = fix(paths, options, source, unsafe=unsafe, progress=progress, keep=keep)
    for notice in notices:
        remark(notice)
    return fixed


def _tally(changes: Sequence[FixedFile]) -> str:
    return f"{counted(sum(change.fixed for change in changes), 'finding')} in {counted(len(changes), 'file')}"


def fix_files(paths: Sequence[str], options: Options, source: Source, *, unsafe: bool, keep: Filter) -> Fixed:
    fixed, written = _plan(paths, options, source, unsafe, keep), []
    for change in fixed.changes:
        try:
            write_atomically(change.path, change.after, expected=change.before)
            written.append(change)
        except (ChangedError, FileNotFoundError):
            warn(changed_meanwhile(change.path))
        except OSError as error:
            warn(f"{shown_path(change.path)}: not fixed, because it cannot be written: {error.strerror}")
    if written:
        source.searches.clear()
        remark(f"fixed {_tally(written)}")
    return fixed._replace(source=source)


def fix_standard_input(path: str, options: Options, source: Source, *, unsafe: bool, keep: Filter) -> Fixed:
    """Print the fixed text, as editors expect of a filter. The tree that is given back has only that change."""
    real, fixed = source.resolve(path), _plan([path], options, source, unsafe, keep)
    text = fixed.source.read(real, MAX_BYTES + 1)
    sys.stdout.flush()
    sys.stdout.buffer.write(text)
    sys.stdout.flush()
    return fixed._replace(source=Overlay(source, {real: text}))


def show_diff(paths: Sequence[str], options: Options, source: Source, *, unsafe: bool, keep: Filter) -> Exit:
    crashes: set[Crash] = set()

    def watch(result: Result) -> Result:
        crashes.update(result.crashes)
        return keep(result)

    fixed = _plan(paths, options, source, unsafe, watch)
    changes = fixed.changes
    for before, after in zip(*(_open(changes, options, tree) for tree in (source, fixed.source)), strict=True):
        write(defuse("".join(unified_diff(before, after))))
    if crashes:
        tell_of_crashes(sorted(crashes))
        return Exit.BUG
    remark(f"would fix {_tally(changes)}" if changes else "nothing to fix")
    return Exit.FINDINGS if changes else Exit.CLEAN


def _open(changes: Sequence[FixedFile], options: Options, source: Source) -> list[File]:
    projects = open_projects([change.path for change in changes], options, source)
    return sorted((file for files in projects.values() for file in files), key=lambda file: file.path)
