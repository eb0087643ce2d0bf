"""examples/team, which has an agent of every dialect."""

import json
import shutil
from importlib.resources import files

import pytest
from jsonschema import Draft7Validator
from referencing import Registry, Resource

import deflint
from deflint.config.catalog import Catalog
from support import AGENT, REPOSITORY, places

pytestmark = pytest.mark.dated


@pytest.fixture
def team(folder):
    shutil.copytree(REPOSITORY / "examples/team", folder, dirs_exist_ok=True)


def test_one_policy_holds_every_dialect(team, check):
    result = check({})
    assert places(result) == [
        "crm/contacts.agent.ts:8:19 error policy/model",
        "desk/main.py:10:72 error policy/model",
        "events/crew.py:3:88 error policy/model",
        "invoices/reader.py:5:16 warning policy/unverifiable",
        "invoices/reader.py:5:42 error policy/model",
        "ledger/ledger.toml:13:9 error policy/server",
        "orders/orders.yml:16:65 error policy/model",
        "repairs/settings.py:1:9 error policy/model",
        "research/crew.py:5:19 error policy/model",
        "sales/quotes.yaml:8:14 error policy/host",
        "sales/root_agent.yaml:2:8 error policy/model",
        "stock/count.py:6:80 error policy/model",
        "support/config.yaml:4:11 error policy/model",
        "tools/weather.yaml:4:13 error policy/host",
        "travel/team.py:6:36 error policy/model",
        "triage/graph.py:6:25 error policy/model",
    ]
    in_breach = {finding.location.path for finding in result.findings}
    assert {file.dialect for file in result.files if file.path in in_breach} == set(Catalog().dialects)


@pytest.mark.parametrize(
    ("format_name", "name"), [("json", "team.json"), ("mermaid", "team.mmd"), ("cyclonedx", "team.cdx.json")]
)
def test_inventory_of_every_dialect(format_name, name, team, cli, request):
    snapshot = REPOSITORY / "tests/policy/snapshots" / name
    shown = cli("agents", "--format", format_name).out.replace(f'"{deflint.__version__}"', '"VERSION"')
    if request.config.getoption("--update-snapshots"):
        snapshot.write_text(shown, "utf-8", newline="\n")
    assert shown == snapshot.read_text("utf-8")


def valid_bill(cli, files_to_write=None):
    """The bill, which the official schema accepts, and whose references all lead to one entry."""
    names = ("bom-1.6", "spdx", "jsf-0.82")
    schemas = {
        n: json.loads((files("cyclonedx") / f"schema/_res/{n}.SNAPSHOT.schema.json").read_bytes()) for n in names
    }
    registry = Registry().with_resources(
        (f"http://cyclonedx.org/schema/{name}.SNAPSHOT.schema.json", Resource.from_contents(schema))
        for name, schema in schemas.items()
    )
    validator = Draft7Validator(schemas["bom-1.6"], registry=registry)
    bill = json.loads(cli("agents", "--format", "cyclonedx", files=files_to_write).out)
    validator.validate(bill)
    assert not validator.is_valid(bill | {"components": [{"type": "agent", "name": "a"}]})
    known = [entry["bom-ref"] for entry in (*bill["components"], *bill["services"])]
    assert len(known) == len(set(known))
    assert {one for entry in bill["dependencies"] for one in (entry["ref"], *entry["dependsOn"])} == set(known)
    return bill


def test_bill_of_materials_is_valid_for_no_agent_and_for_all(cli, request):
    assert valid_bill(cli)["components"] == []
    request.getfixturevalue("team")
    assert {entry["type"] for entry in valid_bill(cli)["components"]} == {"application", "machine-learning-model"}


def test_servers_have_package_urls(cli):
    commands = ("npx, args: ['@a/b@1.2.3']", "npx, args: [c@latest]", "uvx, args: ['D_e>=1']", "python, args: [f.py]")
    commands += ("docker, args: [run, 'mcp/g:2.0']", "npx, args: ['${H}']")
    tools = "".join(f"  - {{name: t, type: mcp, command: {command}}}\n" for command in commands)
    bill = valid_bill(cli, {"agent.yaml": f"{AGENT}tools:\n{tools}"})
    assert [(entry["type"], entry["name"], entry.get("purl")) for entry in bill["components"][2:]] == [
        ("application", "@a/b", "pkg:npm/%40a/b@1.2.3"),
        ("application", "c", "pkg:npm/c"),
        ("application", "D_e", "pkg:pypi/d-e"),
        ("application", "f.py", None),
        ("container", "mcp/g", "pkg:docker/mcp/g@2.0"),
    ]


def test_one_fix_moves_every_agent_off_its_model(team, cli, folder):
    """Each file gets the new names in its own spelling, and no other byte changes."""
    moves = {
        "openai/gpt-5.*": "openai/gpt-6.1-sol",
        "openai/gpt-6-luna": "openai/gpt-6.1-terra",
        "anthropic/claude-sonnet-4-6": "anthropic/claude-sonnet-5",
        "anthropic/claude-haiku-4-5": "openai/gpt-6-sol",
        "google/gemini-3.*": "google/gemini-4-neon",
        "groq/*": "anthropic/claude-haiku-5-5",
        "deepseek/deepseek-chat": "deepseek/deepseek-reasoner",
    }
    edits = {
        "crm/contacts.agent.ts": {"'gpt-5.4'": "'gpt-6.1-sol'"},
        "desk/main.py": {'"gpt-5.4"': '"gpt-6.1-sol"', '"gpt-6-luna"': '"gpt-6.1-terra"'},
        "events/crew.py": {'"openai/gpt-5.4"': '"openai/gpt-6.1-sol"'},
        "invoices/reader.py": {'"openai:gpt-5.4"': '"openai:gpt-6.1-sol"'},
        "ledger/ledger.toml": {'"anthropic"': '"openai"', '"claude-haiku-4-5"': '"gpt-6-sol"'},
        "orders/orders.yml": {"deepseek-chat": "deepseek-reasoner"},
        "repairs/settings.py": {"gemini-3.1-flash-lite": "gemini-4-neon"},
        "research/config/agents.yaml": {"claude-sonnet-4-6": "claude-sonnet-5"},
        "research/crew.py": {"groq/openai/gpt-oss-120b": "anthropic/claude-haiku-5-5"},
        "sales/root_agent.yaml": {"gemini-3.5-flash": "gemini-4-neon"},
        "stock/count.py": {'"gpt-5.4"': '"gpt-6.1-sol"'},
        "support/config.yaml": {"gpt-5.5": "gpt-6.1-sol"},
        "support/returns.yaml": {"gpt-6-luna": "gpt-6.1-terra"},
        "travel/team.py": {"claude-sonnet-4-6": "claude-sonnet-5", "openai:gpt-5.4": "openai:gpt-6.1-sol"},
        "triage/graph.py": {"openai:gpt-5.4": "openai:gpt-6.1-sol"},
    }
    settings = "[policy.replace]\n" + "".join(f'"{old}" = "{new}"\n' for old, new in moves.items())
    (folder / "deflint.toml").write_text(settings)

    def contents():
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    expected = contents()
    for name, changes in edits.items():
        for old, new in changes.items():
            assert expected[name].count(old.encode()) == 1
            expected[name] = expected[name].replace(old.encode(), new.encode())
    status = cli("check", "--fix").status
    assert (contents(), status) == (expected, 0)
    agents = json.loads(cli("agents", "--format", "json").out)["agents"]
    assert {agent["model"] or agent["default_model"] for agent in agents} == {*moves.values(), None}
    assert [agent["name"] for agent in agents if not (agent["model"] or agent["default_model"])] == ["repairs"]
    assert {agent["dialect"] for agent in agents} == set(Catalog().dialects) - {"cleveragents"}
