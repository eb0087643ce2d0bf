"""A path in a project, with its text and parsed forms, each read once."""

from __future__ import annotations

import errno
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from deflint.base import limits
from deflint.base.decoding import Defect, decode
from deflint.base.source import UNKNOWN, Kind
from deflint.base.values import MISSING, Missing

if TYPE_CHECKING:
    from deflint.model.document import Document, Syntax
    from deflint.model.project import Project
    from deflint.model.tree import Tree

T = TypeVar("T")

_BARE_NAME = re.compile(r"\w[\w.-]*(?<!\.)")
_WINDOWS_ONLY = r"[\\:]|(?<=[^./])[. ]+(?=/|\Z)"
"""What Windows takes for a separator or a stream, or drops from the end of a name."""
_BLOCK_KEY = re.compile(r"\n[\"']?([\w$][\w$-]*)[\"']?[ \t]*[:=]")
_ANY_KEY = re.compile(r"[\n{,][ \t]*[\"']?([\w$][\w$-]*)[\"']?[ \t]*[:=]")
_STARTS_OFF_MARGIN = re.compile(r"(?:\s*+(?:#[^\n]*+|%[^\n]*+|---)(?=\s))*+(?:\s*\{|(?:[ \t\r]*\n)*+[ \t]+\S)")
_STATES: Mapping[object, str] = {"file": "file", "folder": "folder", None: "absent"}


class File:
    """A file or folder, which need not exist. A project has one object for each path."""

    __slots__ = (
        "_defect",
        "_kept",
        "_keys",
        "_kind",
        "_parent",
        "_real",
        "_state",
        "_text",
        "name",
        "path",
        "project",
        "suffix",
    )

    suffix: str
    """The last extension in lower case, with its dot."""

    def __init__(self, project: Tree, path: str, name: str, kind: Kind | Missing | None = MISSING) -> None:
        self.project: Project = project  # type: ignore[assignment]  # No rule sees a lone file, which has only a tree.
        self.path = path
        self.name = name
        self.suffix = name[dot:].lower() if (dot := name.rfind(".")) > 0 else ""
        self._kind: Kind | Missing | None = kind
        self._real: File | None = self if kind in _STATES else None
        self._state = _STATES.get(kind, "")  # Only a walk gives the kind, and it stays inside the project.
        self._parent: File | None = None
        self._text: str | None = None
        self._keys: frozenset[str] | None = None
        self._defect: Defect | None = None
        self._kept: dict[Hashable, Any] | None = None

    def __repr__(self) -> str:
        return f"File({self.path!r})"

    @property
    def parent(self) -> File:
        if self._parent is None:
            self._parent = self.project.file(os.path.dirname(self.path))
        return self._parent

    @property
    def project_path(self) -> str:
        """The path from the project root, with forward slashes."""
        return self.project.relative(self.path)

    def join(self, relative: str) -> File:
        """The file that a path written in this folder refers to."""
        if _BARE_NAME.fullmatch(relative):  # The usual case, in which there is nothing to normalise.
            return self.project.child(self, relative)
        if os.sep == "\\" and not os.path.splitdrive(relative)[0]:
            # The agent may run on Linux, where these are part of a name. No file has the stand-in.
            relative = re.sub(_WINDOWS_ONLY, "\uf000", relative)
        return self.project.file(os.path.normpath(os.path.join(self.path, relative)))

    def ancestors(self) -> list[File]:
        """The folders above this file, nearest first, up to the project root."""
        found, folder, root = list[File](), self, self.project.root
        while folder.path != root and (found or self.project.contains(folder.path)):
            found.append(folder := folder._parent or folder.parent)
        return found

    def children(self) -> list[File]:
        """What a folder holds, sorted by name. Empty for anything else."""
        if not self.is_folder:
            return []
        try:
            names = self.project.listed.get(self.path) or self.project.source.entries(self.real.path)
            return [self.join(name) for name in sorted(names)]
        except OSError as error:
            self.project.note_unreadable(self.real, f"the folder cannot be read: {error.strerror}")
            return []

    @property
    def real(self) -> File:
        """The file that this one is, once links are followed."""
        if self._real is None:
            source = self.project.source
            direct = self._own_kind() != "link" and self.project.is_direct(self.parent.path)
            self._real = self if direct or "\0" in self.path else self.project.file(source.resolve(self.path))
        return self._real

    @property
    def is_outside(self) -> bool:
        """Whether it lies outside the project, in a locked folder or in one not checked out. Nothing is known of it."""
        return (self._state or self._find_state()) == "outside"

    @property
    def is_file(self) -> bool:
        """Whether it is a regular file inside the project."""
        return (self._state or self._find_state()) == "file"

    @property
    def is_folder(self) -> bool:
        return (self._state or self._find_state()) == "folder"

    @property
    def is_absent(self) -> bool:
        """Whether it is certain that no file or folder is there."""
        return (self._state or self._find_state()) == "absent"

    @property
    def is_ignored(self) -> bool:
        """Whether a .gitignore covers it, untracked. Such a file may exist on its author's machine alone."""
        return self.project.is_ignored(self)

    def _find_state(self) -> str:
        real = self.real
        if not self.project.may_read(real.path):
            return "outside"  # Not kept, since the user may yet turn out to have asked for it.
        kind = real._own_kind()
        self._state = "outside" if kind in UNKNOWN else _STATES.get(kind, "absent")
        return self._state

    def _own_kind(self) -> Kind | None:
        if self._kind is MISSING:
            kind = self._kind = self.project.kind_at(self.path)
            if kind in UNKNOWN and (around := self.ancestors()):
                if kind == "unfetched":
                    top = next(file for file in (*around[::-1], self) if file._own_kind() == kind)
                    self.project.notice(f"{top.project_path}: skipped, because it is not checked out")
                elif around[0]._own_kind() != kind:
                    self.project.note_unreadable(around[0], f"the folder cannot be read: {os.strerror(errno.EACCES)}")
        return self._kind

    @property
    def text(self) -> str:
        """The content without a byte order mark, line ends untouched. A best effort if there is a `defect`."""
        if self._text is None:
            self._text, self._defect = self._load()
        return self._text

    @property
    def defect(self) -> Defect | None:
        if self._text is None:
            self._text, self._defect = self._load()
        return self._defect

    @property
    def has_bom(self) -> bool:
        """Whether it starts with the byte order mark that `text` leaves out."""
        return bool(self.text) and self.project.source.read(self.real.path, len(BOM_UTF8)).startswith(BOM_UTF8)

    def _load(self) -> tuple[str, Defect | None]:
        if not self.is_file:
            return "", Defect("syntax", "this is not a regular file inside the project", "")
        try:
            data = self.project.source.read((self._real or self.real).path, limits.MAX_BYTES + 1)
        except OSError as error:
            self.project.note_unreadable(self, why := f"the file cannot be read: {error.strerror}")
            return "", Defect("unreadable", why, "")
        self.project.note_read(self, len(data))
        return decode(data)

    @property
    def top_keys(self) -> frozenset[str]:
        """The keys that look top-level in the raw text, for recognising a file without parsing it.

        Where layout gives no clue (JSON, flow style, an indented document), keys at every depth count.
        """
        if self._keys is None:
            text = self.text
            pattern = _ANY_KEY if _STARTS_OFF_MARGIN.match(text) else _BLOCK_KEY
            self._keys = frozenset(pattern.findall("\n" + (text if "\n" in text else text.replace("\r", "\n"))))
        return self._keys

    def read(self, syntax: Syntax) -> Document:
        """The file parsed in this syntax. Never raises: a failure is among the document's problems."""
        real = self._real or self.real
        return real._keep(syntax.manner(real.text), syntax.read)

    def derive(self, compute: Callable[[File], T]) -> T:
        """`compute(self)`, worked out once for this file."""
        kept = self._kept
        result: T = kept[compute] if kept and compute in kept else self._keep(compute, compute)
        return result

    def _keep(self, key: Hashable, compute: Callable[[File], T]) -> T:
        if self._kept is None:
            self._kept = {}
            self.project.holding.append(self)
        kept = self._kept
        if key not in kept:
            kept[key] = compute(self)
        result: T = kept[key]
        return result

    def release(self, *, even_if_parsed: bool = False) -> None:
        """Drop the content of a file that is of no further interest. It is read again if need be."""
        if self._kept is None or even_if_parsed:
            self._text = self._keys = self._kept = None

    def options(self, dialect: str) -> Mapping[str, object]:
        """The dialect's table from the settings, as it applies to this file."""
        return self.project.options_for(self, dialect)
