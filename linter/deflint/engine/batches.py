"""Work through a list in batches, in several processes once that is seen to pay."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

BATCH_SIZE = 200
SECONDS_PER_PROCESS = 0.12
"""The least work that is worth starting a process for."""

_inherited: Callable[[slice], Any]
"""The work of a forked process. It is inherited, since a project cannot be pickled."""


def in_batches(work: Callable[[Sequence[T]], R], items: Sequence[T], jobs: int) -> Iterator[tuple[int, R]]:
    """The results in order, each with the number of items done. `jobs` caps the processes; 0 is one for each core."""

    def do(part: slice) -> tuple[int, R]:
        return part.stop, work(items[part])

    # The first two are short: one pays for the imports, and the other shows the pace.
    trial = max(BATCH_SIZE // 4, 1)
    starts = [0, trial, *range(2 * trial, len(items), BATCH_SIZE)] if len(items) > BATCH_SIZE else [0]
    parts = [slice(*bounds) for bounds in pairwise([*starts, len(items)])]
    yield do(parts[0])
    began = time.process_time()
    for count, part in enumerate(parts[1:], 2):
        yield do(part)
        expected = (time.process_time() - began) / (part.stop - trial) * (len(items) - part.stop)
        processes = min(_most_processes(jobs), len(parts) - count, int(expected / SECONDS_PER_PROCESS))
        if processes > 1:
            yield from _forked(do, parts[count:], processes)
            return


def _most_processes(jobs: int) -> int:
    if sys.platform != "linux":  # Elsewhere forking is unsafe or impossible.
        return 1
    return jobs or len(os.sched_getaffinity(0))


def _forked(do: Callable[[slice], R], parts: list[slice], processes: int) -> Iterator[R]:
    import multiprocessing
    import signal
    from concurrent.futures import ProcessPoolExecutor

    global _inherited
    _inherited = do
    try:
        # Ctrl-C reaches every process, and only this one should speak of it.
        pool = ProcessPoolExecutor(
            processes, multiprocessing.get_context("fork"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        yield from map(do, parts)
        return
    try:
        yield from pool.map(_do_inherited, parts)
    finally:
        pool.shutdown(cancel_futures=True)


def _do_inherited(part: slice) -> Any:
    return _inherited(part)
