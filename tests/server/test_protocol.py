"""The server as an editor meets it. Ranges are the protocol's: `line:character`, counted from 0."""

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from support import AGENT, HOT_AGENT, write_files

pytestmark = pytest.mark.asyncio

HOT = "4:15-4:16 holodeck/invalid-value"
CONFIG = "providers:\n  openai:\n    provider: openai\n    name: gpt-4x\n    temperature: 3\n"
PLUGIN = '''
from pathlib import Path
from deflint.api import NOTE, Definition, Problem, rule

Path(__file__).with_name("ran").touch()

@rule("acme/name", NOTE, on=Definition)
def name(definition):
    """Has a name."""
    print("Content-Length: 5", flush=True)
    if definition.node["name"].text == "boom":
        raise KeyError("oops")
    yield Problem(definition.node["name"], "a name")
'''


@pytest.mark.parametrize(("encoding", "start_column"), [(None, 28), ("utf-16", 28), ("utf-8", 31), ("utf-32", 27)])
async def test_diagnostic_after_an_emoji_is_fixed_and_clears(start, encoding, start_column):
    text = 'name: helper\nmodel: {name: "é🤖gpt-4xo", provder: openai}\ninstructions: {inline: Be brief.}\n'
    general = types.GeneralClientCapabilities(position_encodings=encoding and [encoding])
    editor = await start({"agent.yaml": text}, "--stdio", capabilities=types.ClientCapabilities(general=general))
    editor.open("agent.yaml")
    await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert editor.now("agent.yaml") == [f"1:{start_column}-1:{start_column + 7} holodeck/unknown-key"]
    (found,) = editor.client.diagnostics[editor.uri("agent.yaml")]
    assert (found.severity, found.source) == (types.DiagnosticSeverity.Error, "deflint")
    assert found.message == 'unknown key "provder" in "model"; did you mean "provider"?'

    fix = next(iter((await editor.actions("agent.yaml", 1)).values()))
    assert (fix.is_preferred, list(fix.diagnostics)) == (True, [found])
    assert editor.apply("agent.yaml", fix) == text.replace("provder", "provider")
    await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert editor.now("agent.yaml") == []
    assert (editor.folder / "agent.yaml").read_text("utf-8") == text


@pytest.mark.parametrize("client", ["neovim", "visual-studio-code"])
async def test_fix_all_keeps_bom_and_crlf(start, client):
    clean = "\ufeff" + AGENT.replace("\n", "\r\n")
    editor = await start({}, capabilities=client_capabilities(client))
    editor.open("new folder/é.yaml", clean.replace("name: helper", "Name: helper").replace("openai", "opneai"))
    mark = 3 if editor.encoding == "utf-8" else 1
    assert await editor.shown("new folder/é.yaml") == [
        f"0:{mark}-0:{mark + 4} holodeck/unknown-key",
        "2:12-2:18 holodeck/provider",
    ]
    (fix_all,) = (await editor.actions("new folder/é.yaml", 5, [types.CodeActionKind.SourceFixAll])).values()
    assert editor.apply("new folder/é.yaml", fix_all) == clean
    assert await editor.shown("new folder/é.yaml") == []
    assert await editor.actions("new folder/é.yaml", 0) == {}


async def test_actions_fit_the_text_that_was_just_typed(start):
    editor = await start({"agent.yaml": AGENT})
    editor.open("agent.yaml")
    for count in range(1, 20):
        editor.type("agent.yaml", "\n" * count + HOT_AGENT)
    action = (await editor.actions("agent.yaml", 23))["Suppress holodeck/invalid-value here"]
    assert editor.now("agent.yaml") == ["23:15-23:16 holodeck/invalid-value"]
    assert "  # deflint: ignore[holodeck/invalid-value]\n  temperature: 3" in editor.apply("agent.yaml", action)
    assert await editor.shown("agent.yaml") == []


async def test_related_file_is_reported_and_cleared(start):
    editor = await start({"agent.yaml": AGENT, "config.yaml": CONFIG})
    hot = ["4:17-4:18 holodeck/invalid-value"]
    editor.open("agent.yaml")
    assert await editor.shown("config.yaml") == hot
    editor.open("config.yaml", CONFIG.replace("3", "1"))
    assert await editor.shown("config.yaml") == []
    editor.close("config.yaml")  # Unsaved, so the disk counts again.
    assert await editor.shown("config.yaml") == hot
    editor.close("agent.yaml")
    assert await editor.shown("config.yaml") == []


async def test_reopened_file_gets_its_diagnostics_again(start):
    editor = await start({"agent.yaml": HOT_AGENT})
    editor.open("agent.yaml")
    assert await editor.shown("agent.yaml") == [HOT]
    editor.client.diagnostics.clear()
    editor.close("agent.yaml")
    editor.open("agent.yaml")
    assert await editor.shown("agent.yaml") == [HOT]


async def test_changes_on_disk_are_noticed_with_or_without_the_client(start, folder):
    editor = await start({"agent.yaml": HOT_AGENT.replace("inline: Answer briefly.", "file: prompt.md")})
    editor.open("agent.yaml")
    assert len(await editor.shown("agent.yaml")) == 2
    write_files(folder, {"prompt.md": "Answer briefly.\n"})
    await editor.until(lambda: editor.now("agent.yaml") == [HOT])

    write_files(folder, {"deflint.toml": '[rules]\n"holodeck/invalid-value" = "off"\n'})
    event = types.FileEvent(editor.uri("deflint.toml"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await editor.shown("agent.yaml") == []


async def test_bad_settings_are_shown_once_and_spare_other_folders(start, folder):
    editor = await start({"a/agent.yaml": HOT_AGENT, "a/deflint.toml": "exclud = []\n", "b/agent.yaml": HOT_AGENT})
    editor.open("a/agent.yaml")
    editor.open("b/agent.yaml")
    assert (await editor.shown("a/agent.yaml"), await editor.shown("b/agent.yaml")) == ([], [HOT])
    editor.type("a/agent.yaml", HOT_AGENT + "\n")
    await editor.shown("a/agent.yaml")
    assert [(message.type, message.message) for message in editor.client.messages] == [
        (
            types.MessageType.Error,
            'deflint: bad settings: a/deflint.toml:1:1: unknown key "exclud"; did you mean "exclude"?',
        )
    ]
    write_files(folder, {"a/deflint.toml": "exclude = []\n"})
    await editor.until(lambda: editor.now("a/agent.yaml") == [HOT])


async def test_excluded_foreign_and_nameless_buffers_get_nothing(start):
    editor = await start({"deflint.toml": 'exclude = ["fixtures/"]\n', "fixtures/.keep": ""})
    names = ["fixtures/agent.yaml", "node_modules/x/agent.yaml", "fixtures"]
    for name in names:
        editor.open(name, HOT_AGENT)
    editor.open("compose.yaml", "services: [\n")
    item = types.TextDocumentItem("untitled:Untitled-1", "yaml", 1, HOT_AGENT)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    editor.open("agent.yaml", HOT_AGENT)
    assert await editor.shown("agent.yaml") == [HOT]
    assert [uri for uri, found in editor.client.diagnostics.items() if found] == [editor.uri("agent.yaml")]
    assert editor.client.messages == []


async def test_plugins_do_not_run_unasked(start, folder):
    editor = await start({"agent.yaml": HOT_AGENT, "deflint.toml": 'plugins = ["acme.py"]\n', "acme.py": PLUGIN})
    editor.open("agent.yaml")
    assert await editor.shown("agent.yaml") == [HOT]
    assert await editor.actions("agent.yaml", 4)
    assert not (folder / "ran").exists()
    assert ["--plugins" in entry.message for entry in editor.client.log_messages] == [True]


async def test_plugin_that_prints_or_crashes_leaves_the_server_working(start, monkeypatch):
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    files = {"agent.yaml": HOT_AGENT, "deflint.toml": 'plugins = ["acme.py"]\n', "acme.py": PLUGIN}
    editor = await start(files, "--plugins")
    editor.open("agent.yaml")
    assert await editor.shown("agent.yaml") == ["0:6-0:12 acme/name", HOT]
    editor.type("agent.yaml", HOT_AGENT.replace("helper", "boom"))
    assert await editor.shown("agent.yaml") == [HOT]
    assert [message.message for message in editor.client.messages] == [
        "deflint: internal error in acme/name on agent.yaml: KeyError: 'oops'"
    ]
