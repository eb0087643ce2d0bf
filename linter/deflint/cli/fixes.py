"""`--fix` and `--diff`: write the changes, or show them."""

from __future__ import annotations

import difflib
import re
import sys
from collections.abc import Iterator, Sequence

from deflint.base.limits import MAX_BYTES
from deflint.base.masking import mask
from deflint.base.paths import shown_path
from deflint.base.source import Overlay, Source
from deflint.base.values import counted
from deflint.base.writing import ChangedError, write_atomically
from deflint.cli import Exit
from deflint.cli.console import ProgressLine, defuse, warn, write
from deflint.cli.output import tell_of_crashes
from deflint.config import Options
from deflint.engine.fixing import Change, Fixed, Sift, changed_meanwhile, fix
from deflint.model.findings import Crash, Result
from deflint.report.common import printable


def _plan(paths: Sequence[str], options: Options, source: Source, unsafe: bool, sift: Sift) -> Fixed:
    with ProgressLine() as progress:
        fixed, notices = fix(paths, options, source, unsafe=unsafe, progress=progress, sift=sift)
    for notice in notices:
        warn(notice)
    return fixed


def _tally(changes: Sequence[Change]) -> str:
    return f"{counted(sum(change.fixed for change in changes), 'finding')} in {counted(len(changes), 'file')}"


def fix_files(paths: Sequence[str], options: Options, source: Source, *, unsafe: bool, sift: Sift) -> None:
    written = []
    for change in _plan(paths, options, source, unsafe, sift).changes:
        try:
            write_atomically(change.path, change.after, expected=change.before)
            written.append(change)
        except (ChangedError, FileNotFoundError):
            warn(changed_meanwhile(change.path))
        except OSError as error:
            warn(f"{shown_path(change.path)}: not fixed, because it cannot be written: {error.strerror}")
    if written:
        warn(f"fixed {_tally(written)}")


def fix_standard_input(path: str, options: Options, source: Source, *, unsafe: bool, sift: Sift) -> Source:
    """Print the fixed text, as editors expect of a filter. Gives the tree with that text in it."""
    real = source.resolve(path)
    fixed = _plan([path], options, source, unsafe, sift).source.read(real, MAX_BYTES + 1)
    sys.stdout.flush()
    sys.stdout.buffer.write(fixed)
    sys.stdout.flush()
    return Overlay(source, {real: fixed})


def show_diff(paths: Sequence[str], options: Options, source: Source, *, unsafe: bool, sift: Sift) -> Exit:
    crashes: set[Crash] = set()

    def watch(result: Result) -> Result:
        crashes.update(result.crashes)
        return sift(result)

    changes = _plan(paths, options, source, unsafe, watch).changes
    write(defuse("".join(line for change in changes for line in _diff(change))))
    if crashes:
        tell_of_crashes(sorted(crashes))
        return Exit.BUG
    warn(f"would fix {_tally(changes)}" if changes else "nothing to fix")
    return Exit.FINDINGS if changes else Exit.CLEAN


def _diff(change: Change) -> Iterator[str]:
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", mask(data.decode())) for data in (change.before, change.after))
    name = printable(shown_path(change.path))
    for line in difflib.unified_diff(before, after, f"a/{name}", f"b/{name}"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
