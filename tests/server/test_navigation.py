"""Go to definition, hover and completion, as an editor meets them. Lines and characters count from 0."""

import shutil

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from support import AGENT, HOT_AGENT, REPOSITORY

pytestmark = pytest.mark.asyncio

# The file, the cursor in it, where that leads, a piece of its hover, and the names that are offered.
TOUR = [
    (
        "crewai/config/tasks.yaml",
        "agent: gro|wer",
        ["crewai/config/agents.yaml 0:0-0:6", "crewai/crew.py 10:4-10:21"],
        "role: Vegetable grower",
        ["grower", "organiser"],
    ),
    (
        "adk/bike_shop/root_agent.yaml",
        "config_path: |quote",
        ["adk/bike_shop/quote.yaml 0:0-0:4"],
        "Look up the price",
        ["diagnose.yaml", "quote.yaml"],
    ),
    ("holodeck/agent.yaml", "function: quote|", ["holodeck/prices.py 3:0-3:30"], "return PRICES[repair]", ["quote"]),
    (
        "cleveragents/validations/no-broken-links.yaml",
        "wraps: site/|count",
        ["cleveragents/tools/count-broken-links.yaml 0:0-0:4"],
        "name: site/count-broken-links",
        ["site/count-broken-links"],
    ),
    (
        "dify/seed-orders.yml",
        "{{#spl|it.plants",
        ["dify/seed-orders.yml 19:8-19:12"],
        "title: Split the list",
        ["start", "split", "any", "sys", "env", "conversation"],
    ),
    (
        "langgraph/langgraph.json",
        "timetable.py:gr|aph",
        ["langgraph/ferry/timetable.py 10:0-10:25"],
        "graph = builder.compile()",
        ["graph", "next_sailing", "builder"],
    ),
    (
        "objectstack/src/agents/workshop.agent.ts",
        "['repair|_status",
        ["objectstack/src/skills/repair-status.skill.ts 2:28-2:29"],
        "label: 'Repair Status'",
        ["repair_status"],
    ),
    (
        "caxton/seed-librarian.toml",
        '["sowing|-dates',
        ["caxton/sowing-calendar.toml 2:16-2:30"],
        'capability of "sowing-calendar"',
        ["seed-lending", "sowing-dates"],
    ),
]


async def test_reference_is_followed_described_and_completed_in_every_dialect(start, folder):
    shutil.copytree(REPOSITORY / "examples" / "clean", folder, dirs_exist_ok=True)
    editor = await start({}, capabilities=client_capabilities("neovim"))
    for name, cursor, places, described, names in TOUR:
        editor.open(name)
        found = await editor.ask("definition", name, cursor)
        assert [f"{at.uri.removeprefix(folder.as_uri() + '/')} {at.range}" for at in found] == places
        assert described in (await editor.ask("hover", name, cursor)).contents.value
        assert [item.label for item in (await editor.ask("completion", name, cursor)).items] == names
        editor.close(name)


async def test_unsaved_buffers_count_and_positions_are_the_editors(start):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    editor = await start({"a.py": "old = make()\n"}, capabilities=types.ClientCapabilities(general=general))
    config = '\ufeff{"graphs": {"é🤖": "./a.py:"}, "dependencies": ["."]}\r\n'
    editor.open("a.py", '# 🤖\r\nx = "é"; fresh = builder.compile()\r\n')
    editor.open("langgraph.json", config)
    (item,) = (await editor.ask("completion", "langgraph.json", "a.py:|")).items
    assert editor.edit("langgraph.json", [item.text_edit]) == config.replace("py:", "py:fresh")
    (found,) = await editor.ask("definition", "langgraph.json", "fres|h")
    assert (found.uri, str(found.range.start)) == (editor.uri("a.py"), "1:10")


async def test_hover_explains_a_finding_and_says_what_is_inherited(start):
    config = "providers:\n  openai:\n    provider: openai\n    name: gpt-4x\n    api_key: hunter2hunter2\n"
    editor = await start({"agent.yaml": HOT_AGENT, "config.yaml": config, "other.yaml": "a: b\n"})
    editor.open("agent.yaml")
    explained = (await editor.ask("hover", "agent.yaml", "temperature: |")).contents.value
    assert explained.startswith("**holodeck/invalid-value**: A value")
    inherited = await editor.ask("hover", "agent.yaml", "mod|el:")
    assert inherited.contents.value == 'inherits "api_key" from config.yaml:5\n\n```yaml\napi_key: **************\n```'
    assert str(inherited.range) == "1:0-1:5"

    editor.open("other.yaml")
    for name, cursor in (("agent.yaml", "hel|per"), ("other.yaml", "|b")):
        assert await editor.ask("hover", name, cursor) is None
        assert await editor.ask("definition", name, cursor) is None
        assert not (await editor.ask("completion", name, cursor)).items


PLUGIN = """from deflint.api import *

class Note(Definition):
    dialect, kind = "notes", "agent"

class Notes(Dialect):
    name, title, suffixes = "notes", "Notes", (".note",)

    def recognise(self, file):
        return True

    def load(self, file):
        return [Note(file.read(Json()).root)]

    def references(self, note):
        yield Reference(note.node["see"], [Referent(note.node["topic"], f"{1 / len(note.node['topic'].text)}")])

DIALECT = Notes()
"""


async def test_plugin_declares_references_and_its_bug_costs_one_answer(start):
    editor = await start({"deflint.toml": 'plugins = ["notes.py"]', "notes.py": PLUGIN}, "--plugins")
    editor.open("a.note", '{"see": "it", "topic": "a"}')
    assert [str(at.range) for at in await editor.ask("definition", "a.note", "i|t")] == ["0:14-0:21"]
    editor.type("a.note", '{"see": "it", "topic": ""}')
    assert await editor.ask("definition", "a.note", "i|t") is None
    assert editor.client.log_messages[-1].message == "deflint: internal error: ZeroDivisionError: division by zero"

    (editor.folder / "deflint.toml").write_text("[")
    editor.open("agent.yaml", AGENT)
    assert await editor.ask("definition", "agent.yaml", "hel|per") is None
