"""A rule may search every file of a project, so only the texts that were read last are kept."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

MAX_BYTES = 2**26
_NEGLIGIBLE = 2**12


class RecentTexts:
    def __init__(self) -> None:
        self._texts: deque[tuple[int, Callable[[], None]]] = deque()
        self._bytes = 0

    def add(self, size: int, release: Callable[[], None]) -> None:
        if size > _NEGLIGIBLE:
            self._bytes += size
            while self._texts and self._bytes > MAX_BYTES:
                freed, release_oldest = self._texts.popleft()
                release_oldest()
                self._bytes -= freed
            self._texts.append((size, release))
