"""Work through a scope's candidates in batches, in several processes once that is seen to pay."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, Literal, TypeVar

from deflint.base.limits import MAX_PYTHON
from deflint.base.source import Disk
from deflint.engine.scope import RunScope
from deflint.model.files import File

R = TypeVar("R")
Prepare = Callable[[RunScope], Callable[[Sequence[File]], R]]
"""Gives what to do with each batch. Another process has to find it by its name."""

BATCH_SIZE = 200
_LARGE_MODULE = 2**16
"""Characters. A syntax tree takes up to 200 times the size of its text."""
START_METHOD: Literal["fork", "spawn"] = "fork" if sys.platform == "linux" else "spawn"
"""Elsewhere forking is unsafe or impossible."""
SECONDS_PER_PROCESS = {"fork": 0.12, "spawn": 0.5}
"""The least work that is worth starting a process for."""


class _Work(Generic[R]):
    def __init__(self, prepare: Prepare[R], scope: RunScope) -> None:
        self._prepare, self._scope, self._do = prepare, scope, prepare(scope)

    def __call__(self, paths: Sequence[str]) -> list[R]:
        """The results for a batch, which is cut where its large modules add up to the limit for one."""
        project, results, files, size = self._scope.project, list[R](), list[File](), 0
        for file in map(project.file, paths):
            length = len(file.text) if file.suffix == ".py" else 0
            length = length if _LARGE_MODULE < length <= MAX_PYTHON else 0
            if size + length > MAX_PYTHON:
                results.append(self._do(files))
                files, size = [], 0
                project.forget(even_indexes=True)
                gc.collect()  # What is worked out about a module refers to itself.
            files.append(file)
            size += length
        return [*results, self._do(files)]

    def __reduce__(self) -> tuple[object, ...]:
        return _Work, (self._prepare, self._scope)


def in_batches(prepare: Prepare[R], scope: RunScope) -> Iterator[tuple[int, R]]:
    """The results in order, each with the number of candidates done."""
    return ((done, result) for done, results in _by_batch(prepare, scope) for result in results)


def _by_batch(prepare: Prepare[R], scope: RunScope) -> Iterator[tuple[int, list[R]]]:
    work, paths = _Work(prepare, scope), [file.path for file in scope.candidates]
    # The first two are short: one pays for the imports, and the other shows the pace.
    trial = max(BATCH_SIZE // 4, 1)
    ends = [*([trial, *range(2 * trial, len(paths), BATCH_SIZE)] if len(paths) > BATCH_SIZE else []), len(paths)]
    batches = [paths[start:end] for start, end in pairwise([0, *ends])]
    yield ends[0], work(batches[0])
    began = time.process_time()
    for count, done in enumerate(ends[1:], 2):
        yield done, work(batches[count - 1])
        expected = (time.process_time() - began) / (done - trial) * (len(paths) - done)
        processes = min(_most_processes(scope), len(ends) - count, int(expected / SECONDS_PER_PROCESS[START_METHOD]))
        if processes > 1:
            from deflint.engine.workers import in_workers

            yield from zip(ends[count:], in_workers(work, batches[count:], processes, START_METHOD), strict=True)
            return


def _most_processes(scope: RunScope) -> int:
    source = scope.project.source
    if not isinstance(source, Disk) or source.reads_from_git:  # Processes cannot share a pipe to git.
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return scope.project.settings.options.jobs or cores
