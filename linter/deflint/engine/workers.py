"""Other processes that share a job, and never outlive the one that started them."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, Literal, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_workers(
    work: Callable[[T], R], tasks: Sequence[T], count: int, method: Literal["fork", "spawn"] = "fork"
) -> Iterator[R]:
    """The results in order. A forked worker inherits `work` and `tasks`; a spawned one needs them to pickle.

    A task that no worker manages is done in this process, so an error is raised here, as in a run without workers.
    """
    with contextlib.ExitStack() as stack:
        idle: list[Connection] = []
        with contextlib.suppress(OSError):  # The system may allow fewer processes, or none.
            idle.extend(_start(stack, method, work, tasks) for _ in range(count))
        waiting = list(reversed(range(len(tasks))))
        busy: dict[Any, int] = {}
        done: dict[int, R] = {}
        for index, task in enumerate(tasks):
            while True:
                while idle and waiting:
                    with contextlib.suppress(OSError):
                        (pipe := idle.pop()).send(waiting[-1])
                        busy[pipe] = waiting.pop()
                if index not in busy.values():
                    break
                idle += _collect(busy, done)
            yield done.pop(index) if index in done else work(task)


def _collect(busy: dict[Any, int], done: dict[int, Any]) -> Iterator[Connection]:
    """Wait for results, and give the workers that are free again. One that has ended drops out."""
    ready: list[Any] = wait(list(busy))
    for pipe in ready:
        index = busy.pop(pipe)
        with contextlib.suppress(EOFError, OSError):
            done[index] = pipe.recv()
            yield pipe


def _start(stack: contextlib.ExitStack, method: str, work: Callable[[T], R], tasks: Sequence[T]) -> Connection:
    context: Any = multiprocessing.get_context(method)
    ours, theirs = multiprocessing.Pipe()
    stack.enter_context(ours)
    with theirs, _signals_held():
        process = context.Process(target=_serve, args=(theirs, work, tasks), daemon=True)
        process.start()
    stack.callback(process.join)
    stack.callback(process.kill)
    return ours


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """A new worker must not meet a signal while it still has its parent's handlers."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            stops = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
            before = signal.pthread_sigmask(signal.SIG_BLOCK, stops)
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(pipe: Connection, work: Callable[[T], R], tasks: Sequence[T]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and only the parent answers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    with contextlib.suppress(Exception):
        threading.Thread(target=_end_with_parent, daemon=True).start()
        while True:
            pipe.send(work(tasks[pipe.recv()]))


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
