"""The language server's memory stays level over 500 edits in a repository of 20,000 files."""

from __future__ import annotations

import asyncio
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measuring import Row, program
from benchmarks.projects import write_unrelated

_CREW = Path(__file__).parent.parent / "examples" / "clean" / "crewai"
_EDITS, _WARM_UP = 500, 5
_MOST_GROWTH = 20
"""MiB. The run ends once this is passed, or a leak would take the machine's memory."""
_PATIENCE = 120


def _mebibytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) / 1024


async def _sizes(folder: Path) -> list[float]:
    """The server's size after each edit that follows the warm-up."""
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue[types.PublishDiagnosticsParams]()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(program("deflint"), "server")
    assert client._server
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
    client.initialized(types.InitializedParams())
    tasks, sizes = folder / "crew" / "config" / "tasks.yaml", list[float]()
    uri, text = tasks.as_uri(), tasks.read_text(encoding="utf-8")
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", 0, text)))
    for version in range(1, _WARM_UP + _EDITS + 1):
        change = types.TextDocumentContentChangeWholeDocument(text.replace("agent: grower", f"agent: no{version}"))
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=version)
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while (answer := await asyncio.wait_for(published.get(), _PATIENCE)).version != version:
            pass
        assert any(f"no{version}" in diagnostic.message for diagnostic in answer.diagnostics)
        if version >= _WARM_UP:
            sizes.append(_mebibytes(client._server.pid))
            if sizes[-1] > sizes[0] + _MOST_GROWTH:
                break
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return sizes


def measure(scratch: Path, rounds: int) -> Iterator[Row]:
    write_unrelated(scratch, 20_000)
    shutil.copytree(_CREW, scratch / "crew")
    first, *later = asyncio.run(_sizes(scratch.resolve()))
    growth = max(later) - first
    measured = f"{first:.0f} MiB at first; {later[-1]:.0f} MiB after {len(later)} edits"
    outcome, target = f"{growth:.0f} MiB more at its largest", f"at most {_MOST_GROWTH} MiB"
    yield Row("Edits of a CrewAI tasks.yaml", measured, outcome, target, growth <= _MOST_GROWTH)
