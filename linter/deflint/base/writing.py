"""Change a user's file without ever leaving it half written."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile


class ChangedError(Exception):
    """The file no longer holds what the new content was based on."""


def write_atomically(path: str, data: bytes, *, expected: bytes | None = None) -> None:
    """Replace a file's content, keeping its mode and any link to it. Raises OSError or ChangedError."""
    path = os.path.realpath(path)
    if not os.path.exists(path) and expected is None:
        with open(path, "xb") as stream:
            stream.write(data)
        return
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".deflint-", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _copy_ownership(path, temporary)
        with open(path, "r+b") as current:  # Opened for writing, so that a read-only file is refused.
            if expected is not None and current.read() != expected:
                raise ChangedError
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def _copy_ownership(original: str, copy: str) -> None:
    if hasattr(os, "chown"):
        status = os.stat(original)
        with contextlib.suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)
    shutil.copymode(original, copy)
