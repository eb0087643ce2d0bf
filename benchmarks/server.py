"""The language server on a CrewAI tasks.yaml among 20,000 files: how soon it answers, and that its memory is level."""

from __future__ import annotations

import asyncio
import statistics
import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measuring import Row, program
from benchmarks.projects import write_repository

_EDITS, _WARM_UP = 500, 5
_MAX_GROWTH = 20
"""MiB. The run ends once this is passed, or a leak would take the machine's memory."""
_PATIENCE = 120
_TARGET, _AIM = 2, 1.2


class _Editor:
    def __init__(self, tasks: Path) -> None:
        self.client = LanguageClient("benchmark", "1")
        self.uri, self.text = tasks.as_uri(), tasks.read_text(encoding="utf-8")
        self._version = 0
        self._published = published = asyncio.Queue[types.PublishDiagnosticsParams]()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))

    async def edit(self) -> types.Diagnostic:
        """Misspell an agent's name, and wait for the finding."""
        self._version += 1
        slip = f"growe{self._version % 10}"
        change = types.TextDocumentContentChangeWholeDocument(self.text.replace("agent: grower", f"agent: {slip}"))
        document = types.VersionedTextDocumentIdentifier(uri=self.uri, version=self._version)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while (answer := await asyncio.wait_for(self._published.get(), _PATIENCE)).version != self._version:
            pass
        return next(diagnostic for diagnostic in answer.diagnostics if slip in diagnostic.message)

    async def ask_for_actions(self, about: types.Diagnostic) -> None:
        document, context = types.TextDocumentIdentifier(self.uri), types.CodeActionContext([about])
        actions = await self.client.text_document_code_action_async(
            types.CodeActionParams(document, about.range, context)
        )
        assert any("grower" in action.title for action in actions or ())

    def mebibytes(self) -> float:
        assert self.client._server
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.client._server.pid)])) / 1024


@asynccontextmanager
async def _editor(folder: Path) -> AsyncIterator[_Editor]:
    editor = _Editor(folder.resolve() / "agents" / "config" / "tasks.yaml")
    client, item = editor.client, types.TextDocumentItem(editor.uri, "yaml", 0, editor.text)
    await client.start_io(program("deflint"), "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    for _ in range(_WARM_UP):
        await editor.edit()
    yield editor
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]


async def _waits(editor: _Editor) -> tuple[float, float]:
    """For the findings of an edit, which includes the server's pause for more typing, and then for their actions."""
    start = time.perf_counter()
    diagnostic = await editor.edit()
    middle = time.perf_counter()
    await editor.ask_for_actions(diagnostic)
    return middle - start, time.perf_counter() - middle


async def _all_waits(large: Path, small: Path, rounds: int) -> list[tuple[float, ...]]:
    async with _editor(large) as one, _editor(small) as other:
        return [(*await _waits(one), *await _waits(other)) for _ in range(rounds)]


def waits(scratch: Path, rounds: int) -> Iterator[Row]:
    many, few = (write_repository(scratch / str(count), count, "clean/crewai") for count in (20_000, 8))
    medians = list(map(statistics.median, zip(*asyncio.run(_all_waits(many, few, 7 * rounds)), strict=True)))
    for work, large, small in zip(("an edit", "a code action"), medians[:2], medians[2:], strict=True):
        measured, outcome = f"{large:.3f} s; among a few: {small:.3f} s", f"{large / small:.2f}x the time"
        target = f"at most {_TARGET}x; aim {_AIM}x"
        yield Row(f"Server among 20,000 files: {work}", measured, outcome, target, large <= _TARGET * small)


async def _sizes(folder: Path) -> list[float]:
    async with _editor(folder) as editor:
        sizes = [editor.mebibytes()]
        while len(sizes) <= _EDITS and sizes[-1] <= sizes[0] + _MAX_GROWTH:
            await editor.edit()
            sizes.append(editor.mebibytes())
        return sizes


def memory(scratch: Path, rounds: int) -> Iterator[Row]:
    first, *later = asyncio.run(_sizes(write_repository(scratch, 20_000, "clean/crewai")))
    growth = max(later) - first
    measured = f"{first:.0f} MiB at first; {later[-1]:.0f} MiB after {len(later)} edits"
    outcome, target = f"{growth:.0f} MiB more at its largest", f"at most {_MAX_GROWTH} MiB"
    yield Row("Edits of a CrewAI tasks.yaml", measured, outcome, target, growth <= _MAX_GROWTH)
