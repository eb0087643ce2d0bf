"""An editor made of pytest-lsp's client, talking to a real server process."""

import asyncio
import re

import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig

from support import DEFLINT, write_files

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 60
"""Seconds. It only turns a hang into a failure."""


class Editor:
    def __init__(self, client, folder, encoding):
        self.client = client
        self.folder = folder
        self.encoding = encoding
        self.texts = {}
        self.versions = {}

    def uri(self, name):
        return (self.folder / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[name] = 1
        item = types.TextDocumentItem(self.uri(name), "yaml", 1, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name] = text
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(uri=self.uri(name), version=self.versions[name])
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def actions(self, name, line, only=None):
        """The actions with the cursor at the start of a line, counted from 0, by title."""
        cursor = types.Range(types.Position(line, 0), types.Position(line, 0))
        document, context = types.TextDocumentIdentifier(self.uri(name)), types.CodeActionContext([], only)
        request = self.client.text_document_code_action_async(types.CodeActionParams(document, cursor, context))
        return {action.title: action for action in await asyncio.wait_for(request, PATIENCE)}

    async def ask(self, method, name, marked):
        """The answer to a request, with the cursor where `marked`, a piece of the buffer, has a `|`."""
        text = self.texts[name]
        lines = re.split(r"\r\n?|\n", text[: text.index(marked.replace("|", "")) + marked.index("|")])
        codec, unit = CODECS[self.encoding]
        position = types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)
        params = getattr(types, f"{method.title()}Params")(types.TextDocumentIdentifier(self.uri(name)), position)
        return await asyncio.wait_for(getattr(self.client, f"text_document_{method}_async")(params), PATIENCE)

    async def shown(self, name):
        """A file's diagnostics once the server has caught up: it answers for actions only then."""
        await self.actions(name, 0, ["refactor"])
        return self.now(name)

    def now(self, name):
        return [f"{found.range} {found.code}" for found in self.client.diagnostics.get(self.uri(name), ())]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)

    def apply(self, name, action):
        if action.edit.document_changes:
            (change,) = action.edit.document_changes
            assert (change.text_document.uri, change.text_document.version) == (self.uri(name), self.versions[name])
            edits = change.edits
        else:
            edits = action.edit.changes[self.uri(name)]
        return self.edit(name, edits)

    def edit(self, name, edits):
        text = self.texts[name]
        spans = [(self._offset(text, e.range.start), self._offset(text, e.range.end), e.new_text) for e in edits]
        for start, end, replacement in reversed(spans):
            text = text[:start] + replacement + text[end:]
        self.type(name, text)
        return text

    def _offset(self, text, position):
        codec, unit = CODECS[self.encoding]
        start = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))][position.line]
        return start + len(text[start:].encode(codec)[: position.character * unit].decode(codec))


@pytest_asyncio.fixture
async def start(folder):
    """Write files into `folder`, start `deflint server` with the arguments, and give an `Editor`."""
    clients = []

    async def run(files, *arguments, capabilities=None):
        write_files(folder, files)
        client = await ClientServerConfig([DEFLINT, "server", *arguments]).start()
        clients.append(client)
        params = types.InitializeParams(capabilities or types.ClientCapabilities(), root_uri=folder.as_uri())
        result = await client.initialize_session(params)
        return Editor(client, folder, result.capabilities.position_encoding)

    yield run
    for client in clients:
        await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        await client.stop()
        assert client._server.returncode == 0
