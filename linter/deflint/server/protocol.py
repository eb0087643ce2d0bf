"""The messages that the server answers."""

from __future__ import annotations

import contextlib
import os
import sys

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from deflint.base import __version__
from deflint.config import Options
from deflint.server.actions import FIX_ALL, QUICK_FIX
from deflint.server.completing import TRIGGERS, completions
from deflint.server.following import definitions
from deflint.server.session import Session


def serve(options: Options) -> int:
    """Talk to a client until it leaves. The protocol asks for status 1 if it did not say "shutdown" first."""
    # Whole texts, because pygls misplaces a partial change that follows a form feed or U+2028.
    server = LanguageServer("deflint", __version__, types.TextDocumentSyncKind.Full)
    session = Session(server, options)
    status = 1

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        # Outside a git repository the working directory is the project root, as on the command line.
        root = params.root_uri or next((folder.uri for folder in params.workspace_folders or ()), "")
        with contextlib.suppress(OSError, ValueError):
            os.chdir(to_fs_path(root) or os.curdir)
        session.start()

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        nonlocal status
        status = 0
        session.stop()

    _follow_changes(server, session)
    _follow_references(server, session)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[QUICK_FIX, FIX_ALL]))
    async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        return await session.actions(params)

    # The protocol keeps standard output to itself: whatever a plug-in prints goes to standard error.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server.start_io(sys.stdin.buffer, channel)
    return status


def _follow_references(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        return await session.at(params, definitions) or None

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        return await session.hover(params)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
    async def completion(params: types.CompletionParams) -> types.CompletionList:
        # The next part of a path has other names, so the client is to ask again.
        items = await session.at(params, completions) or []
        return types.CompletionList(is_incomplete=bool(items), items=items)


def _follow_changes(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.forget(params.text_document.uri)
        session.recheck()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.recheck(is_typing=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.forget(params.text_document.uri)
        session.recheck()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        session.recheck()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        session.recheck()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configured(params: types.DidChangeConfigurationParams) -> None:
        """There is nothing to configure, but some clients send this regardless."""
