"""`deflint agents`, and the repository with every dialect."""

import json
import os
import shutil

import pytest

from deflint.config.catalog import Catalog
from deflint_rules.crewai.rules import examples as crewai
from deflint_rules.objectstack.rules import examples as objectstack
from support import AGENT, REPOSITORY, git, places, write_files

LISTS = dict.fromkeys(("other_models", "model_hosts", "tools", "mcp_servers", "sub_agents"), [])  # noqa: RUF024
SHELL = "tools: [{name: shell, type: function}]\n"


@pytest.fixture
def team(folder):
    shutil.copytree(REPOSITORY / "examples/team", folder, dirs_exist_ok=True)


@pytest.fixture
def agents(cli):
    return lambda files, *paths: json.loads(cli("agents", "--format", "json", *paths, files=files).out)["agents"]


@pytest.fixture
def commit(folder):
    def run(files):
        write_files(folder, files)
        for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Start")):
            git(*command)

    return run


def row(name, dialect, place, model, **lists):
    file, line = place.split(":")
    return {"name": name, "dialect": dialect, "file": file, "line": int(line), "model": model, **LISTS, **lists}


def test_one_policy_holds_every_dialect(team, check):
    result = check({})
    assert places(result) == [
        "crm/contacts.agent.ts:8:19 error policy/model",
        "ledger/ledger.toml:13:9 error policy/server",
        "orders/orders.yml:7:57 error policy/model",
        "research/crew.py:5:19 error policy/model",
        "sales/quotes.yaml:8:14 error policy/host",
        "sales/root_agent.yaml:2:8 error policy/model",
        "support/config.yaml:4:11 error policy/model",
        "tools/weather.yaml:4:13 error policy/host",
        "triage/graph.py:3:22 error policy/model",
    ]
    in_breach = {finding.location.path for finding in result.findings}
    assert {file.dialect for file in result.files if file.path in in_breach} == set(Catalog().dialects)


def test_inventory_of_every_dialect(team, cli):
    inherited = {
        "model_hosts": ["gateway.example.com"],
        "mcp_servers": ["@modelcontextprotocol/server-filesystem@2025.8.21"],
    }
    sheets = {"tools": ["sheets"], "mcp_servers": ["sheets-server@2.1.0"]}
    assert json.loads(cli("agents", "--format", "json").out) == {
        "version": 1,
        "agents": [
            row("contacts", "objectstack", "crm/contacts.agent.ts:4", "openai/gpt-5.4"),
            row("ledger", "caxton", "ledger/ledger.toml:1", "anthropic/claude-haiku-4-5", **sheets),
            row("orders", "dify", "orders/orders.yml:4", "deepseek/deepseek-chat"),
            row(
                "scout",
                "crewai",
                "research/config/agents.yaml:1",
                "anthropic/claude-sonnet-4-6",
                tools=["SerperDevTool"],
            ),
            row("editor", "crewai", "research/config/agents.yaml:7", "groq/openai/gpt-oss-120b"),
            row("quotes", "adk", "sales/quotes.yaml:1", "google/gemini-3.5-flash", mcp_servers=["prices.example.org"]),
            row("sales", "adk", "sales/root_agent.yaml:1", "google/gemini-3.5-flash", sub_agents=["quotes"]),
            row("support", "holodeck", "support/agent.yaml:1", "openai/gpt-5.5", **inherited),
            row("returns", "holodeck", "support/returns.yaml:1", "openai/gpt-6-luna", **inherited),
            row("triage", "langgraph", "triage/langgraph.json:3", "openai/gpt-5.4"),
        ],
    }


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["research/config/agents.yaml"], ["scout", "editor"]),
        (["research/crew.py"], ["scout", "editor"]),
        (["support/returns.yaml"], ["returns"]),
        (["--dialect", "adk"], ["quotes", "sales"]),
        (["tools"], []),
    ],
)
def test_paths_choose_the_agents(arguments, names, team, agents):
    assert [agent["name"] for agent in agents({}, *arguments)] == names


def test_claude_subagents_are_agents(agents):
    more = "claude:\n  agents:\n    reader: {tools: [Read]}\n    writer: {model: opus}\n"
    main = "anthropic/claude-x"
    assert agents({"agent.yaml": AGENT.replace("openai", "anthropic").replace("gpt-4o", "claude-x") + more}) == [
        row(
            "helper",
            "holodeck",
            "agent.yaml:1",
            main,
            other_models=["anthropic/claude-opus"],
            sub_agents=["reader", "writer"],
        ),
        row("reader", "holodeck", "agent.yaml:9", main, tools=["Read"]),
        row("writer", "holodeck", "agent.yaml:10", "anthropic/claude-opus"),
    ]


def test_tools_come_from_skills_tasks_and_code(agents):
    files = {**objectstack.agent("skills: ['order_lookup', 'elsewhere'],"), **objectstack.skill()}
    files |= crewai.bakery(plan="  tools: [oven]\n", baker="  mcps: ['notion#search']\n")
    files["crew.py"] = files["crew.py"].replace('["baker"])', '["baker"], tools=[scales, *more()])')
    found = {agent["dialect"]: (agent["model"], agent["tools"], agent["mcp_servers"]) for agent in agents(files)}
    assert found == {
        "crewai": (None, ["scales", "more", "oven"], ["notion#search"]),
        "objectstack": (None, ["query_records", "skill:elsewhere"], []),
    }


@pytest.mark.parametrize(
    ("code", "tools"),
    [
        ("create_agent('o3', [search, shop.order, TavilySearch(limit=2)])", ["search", "order", "TavilySearch"]),
        ("create_agent('o3', tools=load())", ["?"]),
        ("build(ToolNode(TOOLS), ChatOpenAI().bind_tools([*TOOLS, make()]))", ["search", "?"]),
    ],
)
def test_tools_of_a_graph(code, tools, agents):
    config = '{"dependencies": ["."], "graphs": {"a": "./a.py:graph"}}'
    [agent] = agents({"langgraph.json": config, "a.py": f"def search(): ...\nTOOLS = [search]\ngraph = {code}\n"})
    assert agent["tools"] == tools


@pytest.mark.parametrize("format_name", ["text", "json", "markdown"])
def test_credentials_are_masked(format_name, cli):
    key = "sk-" + "a1B2" * 8
    servers = (
        "tools:\n  - {name: a, type: mcp, url: 'https://me:hunter2pass@a.invalid/hunter2path?key=hunter2key'}\n"
        "  - {name: b, type: mcp, command: uvx, args: [--from, 'git+https://me:hunter2git@b.invalid/r', serve]}\n"
    )
    shown = cli("agents", "--format", format_name, files={"agent.yaml": AGENT.replace("gpt-4o", key) + servers}).out
    assert ("a.invalid" in shown, "b.invalid" in shown, "hunter2" in shown, "a1B2" in shown) == (
        True,
        True,
        False,
        False,
    )


def test_what_a_finding_masks_the_inventory_masks(agents):
    config = {"dependencies": ["."], "graphs": {"a": "./a.py:graph"}, "env": {"LLM_URL": "https://private.invalid"}}
    assert agents({"langgraph.json": json.dumps(config)})[0]["model_hosts"] == ["********"]


def test_names_stay_text(cli):
    files = {"agent.yaml": AGENT.replace("helper", '"a|<b>\\e[1m"')}
    assert cli("agents", files=files).out.startswith("agent.yaml:1: a|<b>\\x1b[1m (holodeck)\n")
    assert cli("agents", "--format", "markdown").out.endswith(
        "| Agent | Dialect | Place | Model |\n|---|---|---|---|\n"
        "| a&#124;&lt;b&gt;\\\\x1b\\[1m | holodeck | agent.yaml:1 | openai/gpt-4o |\n"
    )


def test_file_that_does_not_parse_is_named_and_not_taken_for_removed(commit, cli):
    commit({"agent.yaml": AGENT})
    outcome = cli("agents", files={"agent.yaml": AGENT + "tools: [\n"})
    assert (outcome.status, outcome.out) == (0, "No agents were found.\n")
    assert "agent.yaml: left out, because it does not parse" in outcome.err
    assert cli("agents", "--since", "HEAD").out == "No agent was added, removed or altered.\n"


def test_since_says_what_a_change_did(commit, cli):
    named = {name: AGENT.replace("helper", name) for name in ("support", "gone", "moved", "same", "fresh")}
    heir = AGENT.replace("  name: gpt-4o\n", "") + SHELL
    config = "providers:\n  openai: {provider: openai, name: %s}\n"
    commit(
        {f"{name}.yaml": named[name] for name in list(named)[:4]}
        | {"h/agent.yaml": heir, "h/config.yaml": config % "o1"}
    )
    os.remove("gone.yaml")
    os.rename("moved.yaml", "elsewhere.yaml")
    files = {
        "support.yaml": named["support"].replace("gpt-4o", "o3") + SHELL,
        "same.yaml": "# A comment.\n" + named["same"].replace("briefly", "at length"),
        "new/fresh.yaml": named["fresh"] + SHELL,
        "h/config.yaml": config % "'${MODEL}'",
        "h/agent.yaml": heir.removesuffix(SHELL),
    }
    assert cli("agents", "--since", "HEAD", files=files).out.replace(os.sep, "/").splitlines() == [
        "gone.yaml:1: removed gone: model openai/gpt-4o",
        "h/agent.yaml:1: altered helper: model openai/o1 to unknown, loses the tool shell",
        "new/fresh.yaml:1: added fresh: model openai/gpt-4o, the tool shell",
        "support.yaml:1: altered support: model openai/gpt-4o to openai/o3, gains the tool shell",
        "Agents: 1 added, 1 removed, 2 altered.",
    ]
    assert json.loads(cli("agents", "--since", "HEAD", "--format", "json", "new", "support.yaml").out) == {
        "version": 1,
        "added": [row("fresh", "holodeck", "new/fresh.yaml:1", "openai/gpt-4o", tools=["shell"])],
        "removed": [],
        "altered": [
            row("support", "holodeck", "support.yaml:1", "openai/o3", tools=["shell"])
            | {"changes": ["model openai/gpt-4o to openai/o3", "gains the tool shell"]}
            | {"before": row("support", "holodeck", "support.yaml:1", "openai/gpt-4o")}
        ],
    }
    assert (
        "| removed | gone: model openai/gpt-4o | gone.yaml:1 |"
        in cli("agents", "--since=HEAD", "--format=markdown").out
    )


def test_since_needs_a_known_ref(commit, cli):
    commit({"agent.yaml": AGENT})
    outcome = cli("agents", "--since", "nowhere")
    assert (outcome.status, 'no branch, tag or commit "nowhere"' in outcome.err) == (2, True)
