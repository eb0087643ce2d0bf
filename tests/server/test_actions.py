"""What a snapshot shows and offers, without a server process."""

import subprocess
import sys

import pytest
from lsprotocol import types

from deflint.config import Options
from deflint.server.actions import Actions
from deflint.server.snapshot import Buffer, Snapshot
from deflint.server.suppressing import suppression
from support import AGENT, DEFLINT, HOT_AGENT, write_files

TEAM = {
    "deflint.toml": '[[schemas]]\nname = "owner"\nschema = "owner.json"\npaths = ["bot.*"]\n',
    "owner.json": '{"properties": {"owner": {"type": "integer"}}}',
}
IGNORE = "# deflint: ignore[team/owner]"
SCANNER = '''
from deflint.api import WARNING, Definition, Problem, rule

@rule("acme/todo", WARNING, on=Definition)
def todo(definition):
    """Has a TODO."""
    prompt = definition.node["prompt"]
    start = prompt.text.index("TODO")
    yield Problem(prompt.within(start, start + 4), "unfinished")
'''


@pytest.fixture
def opened(folder):
    def snapshot(name, text, files=None, encoding="utf-16"):
        write_files(folder, files or {})
        return Snapshot(
            [Buffer((folder / name).as_uri(), 1, text)], Options(force_exclude=True, plugins=True), encoding
        )

    return snapshot


def findings(snapshot):
    return [finding for found in snapshot.findings.values() for finding in found]


def ranges(snapshot):
    return [str(found.range) for params in snapshot.publications().values() for found in params.diagnostics]


def suppressed(opened, name, text, files):
    """The text with its one finding suppressed, or None."""
    snapshot = opened(name, text, files)
    (finding,) = findings(snapshot)
    if (insertion := suppression(snapshot, finding)) is None:
        return None
    after = text[: insertion[0]] + insertion[1] + text[insertion[0] :]
    assert findings(opened(name, after)) == []
    return after


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("bot.yaml", "owner: x", f"{IGNORE}\nowner: x"),
        ("bot.yaml", "a: 1\r\nowner: x  # why\r\n", f"a: 1\r\n{IGNORE}\r\nowner: x  # why\r\n"),
        ("bot.yaml", "a: |+\n  text\n\nowner: x\n", f"a: |+\n  text\n\n{IGNORE}\nowner: x\n"),
        ("bot.yaml", '{a: "one\n two", owner: x}\n', f'{{a: "one\n two", owner: x}}  {IGNORE}\n'),
        ("bot.toml", '\towner = "x"\n', f'\t{IGNORE}\n\towner = "x"\n'),
        ("bot.toml", f'owner = "{IGNORE}"\n', f'{IGNORE}\nowner = "{IGNORE}"\n'),
        ("bot.yaml", f"a: |\n  {IGNORE}\nowner: x\n", f"a: |\n  {IGNORE}\n{IGNORE}\nowner: x\n"),
        ("bot.json", '{\n  "owner": "x"\n}\n', None),
        ("bot.yaml", "owner: [\n", None),
    ],
)
def test_suppression_goes_where_it_works(opened, name, before, after):
    assert suppressed(opened, name, before, TEAM) == after


@pytest.mark.parametrize(
    "layout", ["owner: x  # deflint: ignore[{}] a reason\n", "# deflint: ignore[ {}, ]\n# A reason.\nowner: x\n"]
)
def test_existing_comment_is_extended(opened, layout):
    files = {**TEAM, "deflint.toml": TEAM["deflint.toml"] + TEAM["deflint.toml"].replace('"owner"', '"other"')}
    after = suppressed(opened, "bot.yaml", layout.format("team/other"), files)
    assert after == layout.format("team/other, team/owner")


@pytest.mark.parametrize(
    ("name", "text"),
    [("bot.yaml", "prompt: |\n  Hello.\n  TODO\n"), ("bot.toml", 'prompt = """\nHello.\nTODO\n"""\n')],
)
def test_finding_inside_a_multi_line_string_is_suppressed_at_its_key(opened, name, text):
    files = {**TEAM, "deflint.toml": 'plugins = ["acme.py"]\n' + TEAM["deflint.toml"], "acme.py": SCANNER}
    assert findings(opened(name, text, files))[0].location.line == 3
    assert suppressed(opened, name, text, files) == f"# deflint: ignore[acme/todo]\n{text}"


def test_typescript_gets_its_own_kind_of_comment(opened):
    text = (
        'import { defineAgent } from "@objectstack/spec";\n'
        'export const desk = defineAgent({\n  name: "desk", label: "Desk", role: "Helper", instructions: "Help.",\n'
        '  model: { provider: "opnai", model: "gpt-4x" },\n});\n'
    )
    after = suppressed(
        opened,
        "desk.agent.ts",
        text,
        {"deflint.toml": '[rules]\nobjectstack = "off"\n"objectstack/provider" = "error"'},
    )
    assert after == text.replace("  model: {", "  // deflint: ignore[objectstack/provider]\n  model: {")


def test_unsafe_fix_is_marked_and_left_out_of_fix_all(opened, folder):
    files = {**TEAM, "owner.json": '{"properties": {"owner": {"enum": ["billing"]}}}'}
    actions = Actions(opened("bot.yaml", "owner: biling\n", files), versioned=False)
    cursor = types.Range(types.Position(0, 0), types.Position(0, 0))
    document = types.TextDocumentIdentifier((folder / "bot.yaml").as_uri())
    fix, suppress = actions.at(types.CodeActionParams(document, cursor, types.CodeActionContext([])))
    assert (fix.title.endswith(" (unsafe)"), fix.is_preferred) == (True, False)
    assert suppress.title == "Suppress team/owner here"


@pytest.mark.parametrize(
    ("text", "expected"),
    [('{"a": "\u2028",\n"owner": "x"}', "1:9-1:12"), ('{"a": "\ud83e", "owner": "x"}', "0:20-0:23")],
    ids=["line separator", "half an emoji"],
)
def test_odd_characters_move_no_range(opened, text, expected):
    assert ranges(opened("bot.json", text, TEAM)) == [expected]


def test_closed_file_is_measured_without_its_bom(opened):
    config = "\ufeffproviders: {é: {provider: openai, name: gpt-4x, temperature: 3}}\r\n"
    assert ranges(opened("agent.yaml", AGENT, {"config.yaml": config}, "utf-8")) == ["0:62-0:63"]


def test_related_place_is_given(opened):
    snapshot = opened("agent.yaml", AGENT + "name: other\n")
    (related,) = snapshot.diagnostic(*findings(snapshot)).related_information
    assert {str(related.location.range), *ranges(snapshot)} == {"0:0-0:4", "6:0-6:4"}


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_file_opened_through_a_link_keeps_its_uri(opened, folder):
    write_files(folder, {"real/agent.yaml": AGENT})
    (folder / "link").symlink_to("real")
    snapshot = opened("link/agent.yaml", HOT_AGENT)
    assert list(snapshot.publications()) == [(folder / "link/agent.yaml").as_uri()]
    assert ranges(snapshot) == ["4:15-4:16"]


@pytest.mark.parametrize("name", ["deflint.toml", "owner.json", "acme.py", "config.yaml", "bots/pyproject.toml"])
def test_what_a_check_depends_on_is_watched(opened, folder, name):
    settings = 'plugins = ["acme"]\n' + TEAM["deflint.toml"]
    snapshot = opened(
        "bots/agent.yaml",
        AGENT + "prompt: TODO\n",
        {**TEAM, "deflint.toml": settings, "acme.py": SCANNER, "bots/.keep": ""},
    )
    assert (snapshot.complaints, snapshot.disk.has_changed()) == ([], False)
    write_files(folder, {"bots/config.yaml" if name == "config.yaml" else name: "# Changed.\n"})
    assert snapshot.disk.has_changed()


def test_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "deflint.server.protocol", raising=False)
    monkeypatch.setitem(sys.modules, "pygls.lsp.server", None)
    outcome = cli("server")
    assert (outcome.status, outcome.out) == (2, "")
    assert 'its "server" extra' in outcome.err


def test_server_ends_when_the_client_is_gone():
    ended = subprocess.run([DEFLINT, "server"], input=b"", capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")


def test_fix_that_brings_a_new_error_is_marked_and_left_out_of_fix_all(opened, folder):
    text = AGENT + "test_csaes: [{ground_truth: Fine.}]\nautor: Desk\n"
    cursor = types.Range(types.Position(6, 0), types.Position(7, 1))
    document = types.TextDocumentIdentifier((folder / "agent.yaml").as_uri())
    actions = Actions(opened("agent.yaml", text), versioned=False)
    safe, unsafe, *_, fix_all = actions.at(types.CodeActionParams(document, cursor, types.CodeActionContext([])))
    assert (safe.title, unsafe.title) == ('Rename to "author"', 'Rename to "test_cases" (unsafe)')
    assert [(str(edit.range), edit.new_text) for edit in fix_all.edit.changes[document.uri]] == [("7:0-7:5", "author")]


@pytest.mark.parametrize("name", ["deflint.toml", "base.toml", "owner.json", "scan.py", "sub/deflint.toml"])
def test_whatever_the_settings_are_made_of_is_watched(opened, folder, name):
    files = TEAM | {"base.toml": TEAM["deflint.toml"], "scan.py": SCANNER}
    files["deflint.toml"] = 'extend = "base.toml"\nplugins = ["scan.py"]\n'
    disk = opened("sub/bot.yaml", "prompt: TODO\n", files | {"sub/other.txt": ""}).disk
    assert not disk.has_changed()
    write_files(folder, {name: files.get(name, "") + "\n"})
    assert disk.has_changed()
