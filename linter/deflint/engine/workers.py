"""Other processes that share a job, and never outlive the one that started them."""

from __future__ import annotations

import contextlib
import gc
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

_MAX_WORKERS = 60
"""Windows can wait for no more at once."""


def in_workers(work: Callable[[T], R], tasks: Sequence[T], count: int, method: Literal["fork", "spawn"]) -> Iterator[R]:
    """The results in order. The tasks must pickle, and so must `work` unless a forked worker inherits it.

    A task that no worker manages is done in this process, so an error is raised here, as in a run without workers.
    """
    with contextlib.ExitStack() as stack:
        idle: list[Connection] = []
        with contextlib.suppress(OSError):  # The system may allow fewer processes, or none.
            idle.extend(_start(stack, method, work) for _ in range(min(count, _MAX_WORKERS)))
        for pipe in idle if method == "spawn" else ():  # Sending waits for the worker, so all are started first.
            with contextlib.suppress(OSError):
                pipe.send(work)
        waiting = list(reversed(range(len(tasks))))
        busy: dict[Any, int] = {}
        done: dict[int, R] = {}
        for index, task in enumerate(tasks):
            while True:
                while idle and waiting:
                    with contextlib.suppress(OSError):
                        (pipe := idle.pop()).send(tasks[waiting[-1]])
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


def _start(stack: contextlib.ExitStack, method: str, work: Callable[[T], R]) -> Connection:
    context: Any = multiprocessing.get_context(method)
    ours, theirs = multiprocessing.Pipe()
    stack.enter_context(ours)
    arguments = theirs, work if method == "fork" else None, os.getcwd(), gc.get_threshold()
    # A new Python first imports from its working folder, where a checked project may have a signal.py.
    with theirs, contextlib.chdir(os.path.dirname(__file__)), _signals_held(method):
        process = context.Process(target=_serve, args=arguments, daemon=True)
        process.start()
    stack.callback(process.join)
    stack.callback(process.kill)
    return ours


@contextlib.contextmanager
def _signals_held(method: str) -> Iterator[None]:
    """A new worker must not meet a signal while it still has its parent's handlers."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            if method == "spawn":  # Spawning would start this helper process, and that unblocks the signals.
                from multiprocessing import resource_tracker

                resource_tracker.ensure_running()
            stops = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
            before = signal.pthread_sigmask(signal.SIG_BLOCK, stops)
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(pipe: Connection, work: Callable[[T], R] | None, folder: str, thresholds: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and only the parent answers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    with contextlib.suppress(Exception):
        threading.Thread(target=_end_with_parent, daemon=True).start()
        os.chdir(folder)
        gc.set_threshold(*thresholds)
        gc.freeze()  # To look through what a fork inherits would copy all its pages.
        do = work or pipe.recv()
        while True:
            pipe.send(do(pipe.recv()))


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
