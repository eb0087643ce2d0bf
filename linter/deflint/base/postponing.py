"""Spare a run the modules that a library imports at its top, but hardly uses. They are a sixth of a small run."""

import _thread
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


@contextmanager
def postponed(name: str, **ready: object) -> Iterator[None]:
    """Give what is imported meanwhile a stand-in for a module. A name that is not `ready` imports the real one."""

    def withdraw() -> None:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]

    def real(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        withdraw()
        return getattr(import_module(name), attribute)

    stand_in = ModuleType(name)
    vars(stand_in).update(ready, __getattr__=real)
    if not _thread._count():  # Another thread could import the stand-in for a use of its own.
        sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        withdraw()
