"""Work through a list in batches, in several processes once that is seen to pay."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

BATCH_SIZE = 200
SECONDS_PER_PROCESS = 0.12
"""The least work that is worth starting a process for."""

_inherited: Callable[[int], Any]
"""The work of a forked process. It is inherited, since a project cannot be pickled."""


def in_batches(work: Callable[[Sequence[T]], R], items: Sequence[T], jobs: int) -> Iterator[tuple[int, R]]:
    """The results in order, each with the number of items done. `jobs` caps the processes; 0 is one for each core."""

    def do(start: int) -> tuple[int, R]:
        batch = items[start : start + BATCH_SIZE]
        return start + len(batch), work(batch)

    yield do(0)  # It pays for the imports, so it says nothing about the pace.
    starts = range(BATCH_SIZE, len(items), BATCH_SIZE)
    began = time.process_time()
    for done, start in enumerate(starts, 1):
        yield do(start)
        rest = starts[done:]
        expected = (time.process_time() - began) / done * len(rest)
        processes = min(_most_processes(jobs), len(rest), int(expected / SECONDS_PER_PROCESS))
        if processes > 1:
            yield from _forked(do, rest, processes)
            return


def _most_processes(jobs: int) -> int:
    if sys.platform != "linux":  # Elsewhere forking is unsafe or impossible.
        return 1
    return jobs or len(os.sched_getaffinity(0))


def _forked(do: Callable[[int], R], starts: range, processes: int) -> Iterator[R]:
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
        yield from map(do, starts)
        return
    try:
        yield from pool.map(_do_inherited, starts)
    finally:
        pool.shutdown(cancel_futures=True)


def _do_inherited(start: int) -> Any:
    return _inherited(start)
