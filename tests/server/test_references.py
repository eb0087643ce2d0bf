"""What each dialect's references lead to and offer. A `¦` in a file is the cursor. Lines count from 1."""

import re

import pytest
from lsprotocol import types

from deflint.api import Options
from deflint.base.source import Disk
from deflint.config.catalog import Catalog
from deflint.server.completing import completions
from deflint.server.cursor import Cursor
from deflint.server.following import definitions, hover
from deflint.server.view import Buffer, View
from deflint_rules.adk.rules import examples as adk
from deflint_rules.caxton.rules import examples as caxton
from deflint_rules.cleveragents.rules import examples as cleveragents
from deflint_rules.crewai.rules.examples import KICKOFF, bakery, flow, json_crew
from deflint_rules.dify.rules import examples as dify
from deflint_rules.holodeck.rules import examples as holodeck
from deflint_rules.langgraph.rules import examples as langgraph
from deflint_rules.objectstack.rules import examples as objectstack
from support import write_files

KEY = "sk-proj-" + "a1B2c3D4" * 6
FUNCTION = "tools:\n  - {name: price, type: function, description: Prices., file: %s, function: %s}\n"
GRADER = "evaluations:\n  metrics:\n    - {type: code, grader: '%s'}\n"
SHOP = {
    "shop.py": "import os\nfrom lib import cost as price\nRATE = 2\n",
    "lib.py": "try:\n    def cost(): ...\nfinally: ...\n",
}
SERVERS = "mcp_servers:\n  - name: files\n    description: Files.\n    command: npx\n    args: [files]\n"
ACTION = """import { defineAction } from '@objectstack/spec';
export const refund = defineAction({ name: 'refund', target: 'x', ai: { exposed: true, description: 'Refunds.' } });
export const purge = defineAction({ name: 'purge', target: 'x' });
"""
OVEN = "from crewai.tools import BaseTool\nclass Oven(BaseTool): ...\n"
PASSWORD = "correct-horse-9"
FILE = "refunds.yaml"
STATE = "name: refunds\noutput_key: sum\ninstruction: Double { s¦um? }, not {a b}.\n"
STORE = {"config.yaml": "vectorstores:\n  main: {provider: qdrant, connection_string: 'http://localhost'}\n"}
SKILL = "source: agent_skill\nagent_skill_path: sk¦ill\n"
EXPORTS = {"a.ts": "export * from './b.js';", "b.ts": "\nexport const g = 1;"}
JUDGES_OF_REFERENCES = [
    "adk/missing-file",
    "adk/missing-attribute",
    "adk/unknown-node",
    "adk/unset-state",
    "caxton/unmet-requirement",
    "cleveragents/wraps-target",
    "crewai/unknown-name",
    "crewai/unknown-entry",
    "crewai/missing-input",
    "crewai/never-runs",
    "crewai/python-reference",
    "holodeck/missing-file",
    "holodeck/missing-function",
    "holodeck/unknown-database",
    "langgraph/missing-file",
    "langgraph/missing-name",
    "objectstack/unknown-tool",
    "objectstack/transition-target",
]
STATES = ("asking: { on: { SOLVED: '%s' } }", "done: { type: 'final' }")


def marked(files, old, new):
    assert sum(old in text for text in files.values()) == 1
    return {name: text.replace(old, new, 1) for name, text in files.items()}


def without_class(files):
    return {name: text for name, text in files.items() if name != "crew.py"}


@pytest.fixture
def cursor(folder):
    def place(files):
        write_files(folder, {name: text.replace("¦", "") for name, text in files.items()})
        ((name, text),) = ((name, text) for name, text in files.items() if "¦" in text)
        lines = re.split(r"\r\n?|\n", text.partition("¦")[0])
        view = View([Buffer((folder / name).as_uri(), 1, text.replace("¦", ""))], Disk(), "utf-32")
        return Cursor(view, Options(), str(folder / name), types.Position(len(lines) - 1, len(lines[-1])))

    return place


@pytest.mark.parametrize(
    ("files", "places", "names"),
    [
        (bakery(bake="  context: [pl¦an]\n"), "config/tasks.yaml:1 crew.py:12", "plan"),
        (without_class(bakery(bake="  context: [pl¦an]\n")), "config/tasks.yaml:1", "plan"),
        (bakery(bake="  context: [nothing¦]\n"), "", "plan"),
        (json_crew(bake='"name": "bake", "context": ["pl¦an"]'), "crew.jsonc:4", "plan"),
        (marked(json_crew(), '"baker"}', '"ba¦ker"}'), "agents/baker.jsonc:1", "baker"),
        ({**marked(json_crew(), '["baker', '["ba¦ker'), "agents/b.json": ""}, "agents/baker.jsonc:1", "b baker"),
        (marked(json_crew(crew='"inputs": {"flour": 1}'), "good", "{fl¦our}"), "crew.jsonc:2", "flour"),
        ({**json_crew(bake='"callback": {"python": "shop.pri¦ce"}'), **SHOP}, "lib.py:2", "shop.price"),
        ({**json_crew(bake='"callback": {"python": "sh¦"}'), **SHOP}, "", "lib shop"),
        ({**json_crew(baker='"tools": ["oven:Ov¦en"]'), "oven.py": OVEN}, "oven.py:2", "oven:Oven"),
        (
            {**json_crew(), "pyproject.toml": '[tool.crewai]\ndefinition = "cr¦ew.jsonc"\n'},
            "crew.jsonc:1",
            "crew.jsonc agents/",
        ),
        (marked(flow(), "listen: count", "listen: co¦unt"), "flow.yaml:4", "count"),
        (flow("    emit: [big]\n  last: {listen: {or: [b¦ig]}}\n"), "flow.yaml:10", "count report big"),
        (marked(flow(), "outputs.count", "outputs.co¦unt"), "flow.yaml:4", "count report"),
        (marked(flow("state: {default: {orders: []}}\n"), "state.orders", "state.or¦ders"), "flow.yaml:10", "orders"),
        ({**flow("  last: {do: {ref: 'shop:pri¦ce'}}\n"), **SHOP}, "lib.py:2", "shop:price"),
        (
            {**flow("  last: {do: {call: crew, from_declaration: ¦.}}\n"), **json_crew()},
            "crew.jsonc:1",
            "crew.jsonc agents/",
        ),
        (
            flow("  last: {do: {call: crew, with: {manager_agent: he¦ad, agents: {head: {}}}}}\n"),
            "flow.yaml:10",
            "head",
        ),
        (marked(bakery(), '["baker"]', '["ba¦ker"]'), "config/agents.yaml:1", "baker"),
        (marked(bakery(), "baker:", "ba¦ker:"), "crew.py:8", ""),
        (marked(bakery(code=KICKOFF), "the loaves", "the {fl¦our} loaves"), "crew.py:24", "flour"),
        (
            marked(bakery(), "class Bakery:\n", 'class Bakery:\n    tasks_config = "config/ta¦sks.yaml"\n'),
            "config/tasks.yaml:1",
            "",
        ),
        (caxton.agent("[tool_config.http¦_client]\n"), "agent.toml:4", "http_client"),
        (adk.with_tool("shop.tools.pri¦ce"), "shop/tools.py:1", "shop.tools.price"),
        (adk.with_tool("shop.¦"), "", "shop.tools"),
        (adk.workflow("[START, .tools.pr¦ice]"), "shop/tools.py:1", ".tools.price"),
        (
            adk.workflow("[START, refunds.yaml]", "[ref¦unds, .tools.price]"),
            "shop/refunds.yaml:1",
            f"START refunds {FILE}",
        ),
        (adk.workflow("[START, .tools.price]", "[pr¦ice, refunds.yaml]"), "shop/tools.py:1", f"START price {FILE}"),
        (
            adk.workflow("[START, {name: a, agent_class: JoinNode}]", "[a¦]"),
            "shop/root_agent.yaml:4",
            f"START a {FILE}",
        ),
        (adk.with_sub_agents("../out¦side.yaml"), "", FILE),
        (adk.with_sub_agents(FILE, files={f"shop/{FILE}": STATE}), f"shop/{FILE}:2", "sum"),
        (holodeck.agent(FUNCTION % ("shop.py", "pri¦ce"), files=SHOP), "lib.py:2", "price"),
        (holodeck.agent(FUNCTION % ("shop.py", "o¦s"), files=SHOP), "shop.py:1", "price"),
        (holodeck.agent(FUNCTION % ("sh¦op.py", "price"), files=SHOP), "shop.py:1", "lib.py shop.py"),
        (holodeck.agent(FUNCTION % ("gone.py", "pri¦ce"), files=SHOP), "", ""),
        (holodeck.agent(GRADER % "lib:co¦st", files=SHOP), "lib.py:2", "lib:cost"),
        (holodeck.agent(GRADER % "¦", files=SHOP), "", "lib shop"),
        (holodeck.agent(f"{holodeck.DOCS_TOOL}    database: ma¦in\n", files=STORE), "config.yaml:2", "main"),
        (holodeck.agent(f"{holodeck.DOCS_TOOL}test_cases: [{{expected_tools: [d¦ocs]}}]"), "agent.yaml:8", "docs"),
        (marked(holodeck.agent(files={"config.yaml": SERVERS}), "name: helper", "na¦me: helper"), "config.yaml:2", ""),
        (langgraph.project(graph="ag¦ent:graph"), "agent.py:4", "./agent.py agent"),
        ({**langgraph.project(needs='[".¦"]'), "shop/a.py": ""}, "", "./shop/"),
        (langgraph.project(graph="./ag¦ent.py:nothing"), "agent.py:1", "./agent.py"),
        (langgraph.project(graph="./agent.py:gr¦aph", code="from far import *\n"), "agent.py:1", ""),
        ({"langgraph.json": '{"graphs": {"a": "./a.ts:g¦"}}', **EXPORTS}, "b.ts:2", "g"),
        ({**cleveragents.validation(SKILL), "skill/SKILL.md": "Be brief."}, "skill/SKILL.md:1", "skill/ validations/"),
        (objectstack.lifecycle(STATES[0] % "do¦ne", STATES[1]), "desk.agent.ts:13", "asking done"),
        (objectstack.lifecycle(STATES[0] % "done", STATES[1], initial="as¦king"), "desk.agent.ts:12", "asking done"),
        (dify.app(dify.LLM.replace("start.topic", "start.to¦pic")), "app.yml:10", "topic"),
    ],
)
def test_reference(files, places, names, cursor, folder):
    at = cursor(files)
    found = [f"{to.uri.removeprefix(folder.as_uri() + '/')}:{to.range.start.line + 1}" for to in definitions(at)]
    assert found == places.split()
    assert [item.label for item in completions(at)] == names.split()


@pytest.mark.parametrize(
    ("files", "heading"),
    [
        (
            marked(
                marked(adk.with_sub_agents(FILE), "clerk", "clerk\nmodel: gemini-2.5-flash"),
                ": refunds\n",
                ": ref¦unds\n",
            ),
            'gets the model "google/gemini-2.5-flash" from shop/root_agent.yaml:2',
        ),
        (
            marked(marked(bakery(), '["baker"]', '["baker"], llm="gpt-4o"'), "baker:", "ba¦ker:"),
            'gets the model "openai/gpt-4o" from crew.py:9',
        ),
    ],
)
def test_hover_on_an_agents_name_says_where_its_model_comes_from(files, heading, cursor):
    assert heading in hover(cursor(files), []).contents.value.splitlines()


def test_json_crew_is_offered_its_own_tools_before_the_librarys(cursor):
    at = cursor({**json_crew(baker='"tools": ["custom:ov¦en"]'), "tools/oven.py": OVEN})
    assert "class Oven" in hover(at, []).contents.value
    assert [item.label for item in completions(at)][:2] == ["custom:oven", "AIMindTool"]
    assert hover(cursor(json_crew(baker='"tools": ["file_¦read"]')), []).contents.value.startswith("FileReadTool")


def test_frameworks_own_names_are_offered_with_the_projects(cursor):
    at = cursor({**objectstack.skill(tools="'action_ref¦und'"), "refund.ts": ACTION})
    assert "name: 'refund'" in hover(at, []).contents.value
    assert {"query_records", "action_refund", "action_purge"} - {item.label for item in completions(at)} == {
        "action_purge"
    }
    at = cursor(adk.with_tool("google_¦search"))
    assert (hover(at, []).contents.value, definitions(at)) == ("built-in tool", [])
    assert {"google_search", "shop"} <= {item.label for item in completions(at)}


@pytest.mark.parametrize(
    ("files", "name", "line"),
    [
        (bakery(bake="  context:\n    - ¦\n"), "plan", "    - plan"),
        (bakery(bake="  context: [¦\n"), "plan", "  context: [plan"),
        (bakery(bake="  context: ['a[', ¦\n"), "plan", "  context: ['a[', plan"),
        (bakery(bake="  context: ['p¦\n"), "plan", "  context: ['plan"),
        (bakery(bake='  context: ["p¦ot"] # "[\r\n'), "plan", '  context: ["plan"] # "['),
        (
            dify.app(nodes=dify.node('"17"', dify.END), edges=dify.edge("start", "¦")),
            "17",
            '      - {source: start, target: "17"}',
        ),
        (
            {**holodeck.agent("test_cases_file: te¦/a.yaml\n"), "tests/a.yaml": ""},
            "tests/",
            "test_cases_file: tests/a.yaml",
        ),
        ({**holodeck.agent("test_cases_file: ¦\n"), "a #1.yaml": ""}, "a #1.yaml", 'test_cases_file: "a #1.yaml"'),
        ({**holodeck.agent("test_cases_file: '¦'\n"), "it's.yaml": ""}, "it's.yaml", None),
        ({**holodeck.agent("test_cases_f¦ile: >\n  a\n"), "a": ""}, "a", None),
    ],
)
def test_completion_writes_a_name_that_reads_back(files, name, line, cursor):
    at = cursor(files)
    edit = next((item.text_edit for item in completions(at) if item.label == name), None)
    old = edit and at.text.line(edit.range.start.line + 1)
    assert (edit and old[: edit.range.start.character] + edit.new_text + old[edit.range.end.character :]) == line


@pytest.mark.parametrize(
    "files",
    [
        holodeck.agent(
            FUNCTION % ("a.py", "f¦"), files={"a.py": f'def f():\n    password = "{PASSWORD}"\n    g("{KEY}")\n'}
        ),
        marked(holodeck.agent(files={"a.md": f"Use {KEY}."}), "inline: Answer briefly.", "file: a¦.md"),
        marked(holodeck.agent(files={"config.yaml": f"{SERVERS}    env: {{A: {PASSWORD}}}"}), "name: h", "n¦ame: h"),
        marked(
            holodeck.agent(files={"config.yaml": SERVERS.replace("[files]", f"[files, --token, {PASSWORD}]")}),
            "name: h",
            "n¦ame: h",
        ),
        dify.app(dify.END + f"\ntitle: {KEY}", edges=dify.edge("start", "st¦ep")),
    ],
)
def test_no_answer_holds_a_credential(files, cursor):
    at = cursor(files)
    said = hover(at, []).contents.value + str(completions(at))
    assert "********" in said
    assert KEY[-12:] not in said
    assert PASSWORD not in said


def test_hover_names_a_file_that_is_no_definition_or_prompt_without_showing_it(cursor):
    files = holodeck.agent(holodeck.mcp_tool("    command: npx\n    env_file: .e¦nv\n"), files={".env": "A=b\n"})
    assert hover(cursor(files), []).contents.value == ".env"


def test_hover_is_short_and_keeps_markup_as_text(cursor):
    files = holodeck.agent(files={"[a](b).md": "```\n" + "é" * 300 + "\n" + "more\n" * 20})
    shown = hover(cursor(marked(files, "inline: Answer briefly.", "file: '[a](b¦).md'")), []).contents.value
    assert shown == "\\[a\\](b).md:1\n\n````md\n```\n" + "é" * 200 + "…\n" + "more\n" * 10 + "…\n````"


@pytest.mark.parametrize("rule_id", JUDGES_OF_REFERENCES)
def test_name_that_a_rule_finds_unknown_is_a_reference_without_a_referent(rule_id, check, folder):
    (finding,) = check(Catalog().find(rule_id).bad, select=[rule_id]).findings
    path, where = finding.location.path, finding.location
    view = View([], Disk(), "utf-32")
    at = Cursor(view, Options(), path, types.Position(where.end_line - 1, where.end_column - 3))
    assert at.references()[1]
    assert not definitions(at)
