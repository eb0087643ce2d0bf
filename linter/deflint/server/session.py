"""Keep an editor's diagnostics in step with its buffers and the disk."""

from __future__ import annotations

import asyncio
import gc
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from deflint.base.errors import UsageError, internal_error
from deflint.base.source import Disk
from deflint.config import Options
from deflint.server import following
from deflint.server.actions import Actions
from deflint.server.cursor import Cursor
from deflint.server.snapshot import Snapshot
from deflint.server.view import Buffer, View
from deflint.server.watching import WatchedDisk

T = TypeVar("T")
Pointing = types.HoverParams | types.DefinitionParams | types.CompletionParams

_TYPING_PAUSE = 0.15
_POLL_INTERVAL = 1.0
# In a huge project, looking at the disk gets no more than this share of the time.
_POLL_SHARE = 0.02


class Session:
    def __init__(self, server: LanguageServer, options: Options) -> None:
        self._server = server
        self._options = options
        self._snapshot = Snapshot([], options, "utf-16")
        self._actions = Actions(self._snapshot, versioned=False)
        self._published: Mapping[str, types.PublishDiagnosticsParams] = {}
        self._said: set[str] = set()
        # Checks run off the event loop, so that edits keep arriving, and one at a time.
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._due = 0.0
        self._disk: WatchedDisk | None = None
        """That of the last check, for as long as nothing but typing has happened."""
        self._outdated = asyncio.Event()
        self._current = asyncio.Event()
        self._current.set()
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        gc.freeze()  # The imported modules are then left out of each collection.
        self._tasks = [asyncio.create_task(self._keep_checking()), asyncio.create_task(self._keep_watching())]

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def recheck(self, *, is_typing: bool = False) -> None:
        self._due = time.monotonic() + (_TYPING_PAUSE if is_typing else 0)
        self._disk = self._disk if is_typing else None
        self._current.clear()
        self._outdated.set()

    async def actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """Edits must fit the text that the editor has now, so this waits for a pending check."""
        await self._caught_up()
        found = await self._in_worker(self._actions.at, params)
        self._tidy_up()
        return found

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        await self._caught_up()
        snapshot, position = self._snapshot, params.position
        return await self.at(params, lambda cursor: following.hover(cursor, snapshot.rules_at(cursor.path, position)))

    async def at(self, params: Pointing, answer: Callable[[Cursor], T]) -> T | None:
        """Answer from the buffers as they are, without waiting for their check."""
        buffers, encoding = self._buffers(), self._encoding()
        named = next((buffer.path for buffer in buffers if buffer.uri == params.text_document.uri), None)
        if named is None:
            return None
        cursor = Cursor(View(buffers, self._disk or Disk(), encoding), self._options, named, params.position)
        try:
            return await self._in_worker(answer, cursor)
        except UsageError:
            return None  # The check says what is wrong with the settings.
        except Exception as error:
            message = f"deflint: {internal_error(error)}"
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
            return None
        finally:
            self._tidy_up()

    async def _caught_up(self) -> None:
        while not self._current.is_set():
            await self._current.wait()

    def _buffers(self) -> list[Buffer]:
        return [Buffer(item.uri, item.version, item.source) for item in self._server.workspace.text_documents.values()]

    def _encoding(self) -> str:
        return types.PositionEncodingKind(self._server.workspace.position_encoding).value

    def _tidy_up(self) -> None:
        """A project and its files refer to each other. Left to itself, Python would keep dozens of past ones."""
        self._worker.submit(gc.collect)

    async def _in_worker(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    async def _keep_checking(self) -> None:
        while await self._outdated.wait():
            while (pause := self._due - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            self._outdated.clear()
            try:
                await self._check()
            except Exception as error:
                message = f"deflint: {internal_error(error)}"
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
            if not self._outdated.is_set():
                self._current.set()

    async def _check(self) -> None:
        disk = self._disk = self._disk or WatchedDisk()
        snapshot = await self._in_worker(Snapshot, self._buffers(), self._options, self._encoding(), disk)
        self._disk = self._disk and snapshot.disk
        publications = await self._in_worker(snapshot.publications)
        self._tidy_up()
        if self._outdated.is_set():
            return
        abilities = self._server.client_capabilities.workspace
        versioned = bool(abilities and abilities.workspace_edit and abilities.workspace_edit.document_changes)
        self._snapshot, self._actions = snapshot, Actions(snapshot, versioned=versioned)
        self._tell(snapshot)
        self._publish(publications)

    async def _keep_watching(self) -> None:
        spent = 0.0
        while True:
            await asyncio.sleep(max(_POLL_INTERVAL, spent / _POLL_SHARE))
            if self._current.is_set():
                has_changed, spent = await self._in_worker(_look, self._snapshot)
                if has_changed and self._current.is_set():
                    self.recheck()

    def _publish(self, publications: Mapping[str, types.PublishDiagnosticsParams]) -> None:
        for uri in self._published.keys() - publications.keys():
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        for uri, publication in publications.items():
            if publication != self._published.get(uri):
                self._server.text_document_publish_diagnostics(publication)
        self._published = publications

    def forget(self, uri: str) -> None:
        """Clients drop a file's diagnostics when it is closed or reloaded, so they are to be sent again."""
        if uri in self._published:
            self._published = {**self._published, uri: types.PublishDiagnosticsParams(uri, [], version=-1)}

    def _tell(self, snapshot: Snapshot) -> None:
        """Say each thing once for as long as it stays true, not at every keystroke."""
        for text in dict.fromkeys(snapshot.complaints):
            if text not in self._said:
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"deflint: {text}"))
        for text in dict.fromkeys(snapshot.notices):
            if text not in self._said:
                self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, text))
        self._said = {*snapshot.complaints, *snapshot.notices}


def _look(snapshot: Snapshot) -> tuple[bool, float]:
    started = time.monotonic()
    return snapshot.disk.has_changed(), time.monotonic() - started
