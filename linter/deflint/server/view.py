"""The disk as the editor has it: with the open buffers in place of their files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path

from deflint.base import limits
from deflint.base.decoding import decode
from deflint.base.source import Overlay, Source
from deflint.model.findings import Location
from deflint.server.texts import Text


class Buffer(NamedTuple):
    uri: str
    version: int | None
    content: str

    @property
    def path(self) -> str | None:
        """A document's path as the editor spells it, if it can be a file."""
        path = to_fs_path(self.uri)
        return path if path and "\0" not in path and not os.path.isdir(path) else None


class View:
    def __init__(self, buffers: Iterable[Buffer], disk: Source, encoding: str) -> None:
        self.buffers = {os.path.realpath(path): buffer for buffer in buffers if (path := buffer.path)}
        """By resolved path, as findings have it."""
        self._encoding = encoding
        self._texts = {path: Text(buffer.content, encoding) for path, buffer in self.buffers.items()}
        self.source = Overlay(disk, {path: text.body.encode() for path, text in self._texts.items()})

    def text(self, path: str) -> Text:
        if path not in self._texts:
            try:
                content = decode(self.source.read(path, limits.MAX_BYTES + 1))[0]
            except OSError:
                content = ""
            self._texts[path] = Text(content, self._encoding)
        return self._texts[path]

    def uri(self, path: str) -> str:
        """An open file keeps the editor's own spelling, which may lead through a link."""
        return self.buffers[path].uri if path in self.buffers else Path(path).as_uri()

    def location(self, at: Location) -> types.Location:
        return types.Location(self.uri(at.path), self.text(at.path).range(at))
