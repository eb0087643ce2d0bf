"""Work through a list in batches, in several processes once that is seen to pay."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

BATCH_SIZE = 200
SECONDS_PER_PROCESS = 0.12
"""The least work that is worth starting a process for."""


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
            from deflint.engine.workers import in_workers

            yield from in_workers(do, parts[count:], processes)
            return


def _most_processes(jobs: int) -> int:
    if sys.platform != "linux":  # Elsewhere forking is unsafe or impossible.
        return 1
    return jobs or len(os.sched_getaffinity(0))
