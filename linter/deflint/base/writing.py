"""Write a user's file without ever leaving it half written."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterator

_LOCK_ATTEMPTS, _LOCK_PAUSE = 100, 0.01


class ChangedError(Exception):
    """The file no longer holds what the new content was based on."""


def write_atomically(path: str, data: bytes, *, expected: bytes | None = None) -> None:
    """Replace a file that holds `expected`, keeping its mode and any link to it, or else create one.

    Raises OSError or ChangedError.
    """
    path = os.path.realpath(path)
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".deflint-{os.urandom(8).hex()}.tmp")
    mode = 0o666 if expected is None else 0o600
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with _turn_in(folder):
            if expected is not None:
                _copy_ownership(path, temporary)
                with open(path, "r+b") as current:  # Opened for writing, so that a read-only file is refused.
                    if current.read() != expected:
                        raise ChangedError
            elif os.path.exists(path):
                raise ChangedError
            os.replace(temporary, path)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


@contextlib.contextmanager
def _turn_in(folder: str) -> Iterator[None]:
    """Keep other runs from writing between a comparison and the replacement. Locking the folder leaves no file."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):  # Not every file system has locks.
                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                for _ in range(_LOCK_ATTEMPTS):  # Another program may hold the lock for good.
                    with contextlib.suppress(BlockingIOError):
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(_LOCK_PAUSE)
        yield


def _copy_ownership(original: str, copy: str) -> None:
    if hasattr(os, "chown"):
        status = os.stat(original)
        with contextlib.suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)
    shutil.copymode(original, copy)
