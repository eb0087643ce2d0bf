"""What a rule may ask about the project around a file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from deflint.model.tree import Tree

if TYPE_CHECKING:
    from deflint.model.dialect import Definition, Dialect
    from deflint.model.files import File

T = TypeVar("T")


class Project(Tree, ABC):
    """The files under one root. Each is recognised, parsed and loaded at most once."""

    notices: list[str]
    """What `notice` has been told and has not yet passed on."""

    @abstractmethod
    def dialects_of(self, file: File) -> Sequence[Dialect]:
        """The dialects that recognise a file. Only a Python file can have more than one."""

    def dialect_of(self, file: File) -> Dialect | None:
        """The first dialect that recognises a file."""
        return next(iter(self.dialects_of(file)), None)

    @abstractmethod
    def assigned_dialect(self, file: File) -> str | None:
        """The dialect that the settings map the file to, whatever its content."""

    @abstractmethod
    def load(self, file: File) -> Sequence[Definition]:
        """The definitions in a file, of every dialect that recognises it."""

    @property
    @abstractmethod
    def named(self) -> list[File]:
        """Files that are being checked, and that count even though a search may skip them."""

    @abstractmethod
    def search(
        self, dialect: str, *, below: File | None = None, holding: Collection[str] = (), suffixes: tuple[str, ...] = ()
    ) -> Sequence[File]:
        """Every file of a dialect in the project. This reads all that have its suffixes, so narrow it if you can.

        `below` keeps to one folder's tree. With `holding`, files with none of these words in their name or text may
        be left out, and with `suffixes`, so may those that have another.
        """

    @abstractmethod
    def definitions(self, dialect: str) -> list[Definition]:
        """The dialect's definitions in `search(dialect)`. Not for use while loading: it would never end."""

    @abstractmethod
    def files_with_suffix(self, *suffixes: str, below: File | None = None, holding: Collection[str] = ()) -> list[File]:
        """The project's files with these extensions, recognised or not. It is narrowed as `search` is."""

    @abstractmethod
    def derive(self, compute: Callable[[Project], T]) -> T:
        """`compute(self)`, worked out once. Use it for an index that many definitions consult."""

    @abstractmethod
    def deployment_of(self, file: File) -> str:
        """A key that is equal for files whose definitions share one namespace."""

    @abstractmethod
    def options_for(self, file: File, dialect: str) -> Mapping[str, object]:
        """The dialect's table from the settings, as it applies to a file."""

    @abstractmethod
    def is_ignored(self, file: File) -> bool:
        """Whether git ignores a path."""

    @abstractmethod
    def notice(self, text: str) -> None:
        """Tell the user something that is not a finding."""
