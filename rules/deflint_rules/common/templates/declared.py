"""The names that a prompt's placeholders may have, where it takes work to find them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import cached_property


class OnDemand(Collection[object]):
    """A collection that is worked out when it is first asked, which for most prompts is never."""

    def __init__(self, find: Callable[[], Collection[object]]) -> None:
        self._find = find

    @cached_property
    def _found(self) -> Collection[object]:
        return self._find()

    def __contains__(self, name: object) -> bool:
        return name in self._found

    def __iter__(self) -> Iterator[object]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)
