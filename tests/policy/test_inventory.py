"""`deflint agents`."""

import json
import os
import shutil

import pytest

from deflint_rules.crewai.rules import examples as crewai
from deflint_rules.objectstack.rules import examples as objectstack
from support import AGENT, REPOSITORY, git, write_files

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


def of_0_2(agent):
    """The fields that the first inventory had."""
    return {key: agent[key] for key in ("name", "dialect", "file", "line", "model", *LISTS)}


def row(name, dialect, place, model, **lists):
    file, line = place.split(":")
    return {"name": name, "dialect": dialect, "file": file, "line": int(line), "model": model, **LISTS, **lists}


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["research/config/agents.yaml"], ["scout", "editor"]),
        (["research/crew.py"], ["scout", "editor"]),
        (["support/returns.yaml"], ["returns"]),
        (["--dialect", "adk"], ["diagnose", "estimate", "repairs", "quotes", "sales"]),
        (["tools"], []),
    ],
)
def test_paths_choose_the_agents(arguments, names, team, agents):
    assert [agent["name"] for agent in agents({}, *arguments)] == names


def test_claude_subagents_are_agents(agents):
    more = "claude:\n  agents:\n    reader: {tools: [Read]}\n    writer: {model: opus}\n"
    main = "anthropic/claude-x"
    found = agents({"agent.yaml": AGENT.replace("openai", "anthropic").replace("gpt-4x", "claude-x") + more})
    assert [*map(of_0_2, found)] == [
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
        "crewai": (None, ["scales", "?", "oven"], ["notion#search"]),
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
    imports = "from langchain.agents import create_agent\nfrom langgraph.prebuilt import ToolNode\n"
    [agent] = agents(
        {"langgraph.json": config, "a.py": f"{imports}def search(): ...\nTOOLS = [search]\ngraph = {code}\n"}
    )
    assert agent["tools"] == tools


@pytest.mark.parametrize("format_name", ["text", "json", "markdown", "mermaid", "cyclonedx"])
def test_credentials_are_masked(format_name, cli):
    key = "sk-" + "a1B2" * 8
    servers = (
        "tools:\n  - {name: a, type: mcp, url: 'https://me:hunter2pass@a.invalid/hunter2path?key=hunter2key'}\n"
        "  - {name: b, type: mcp, command: uvx, args: [--from, 'git+https://me:hunter2git@b.invalid/r', serve]}\n"
    )
    shown = cli("agents", "--format", format_name, files={"agent.yaml": AGENT.replace("gpt-4x", key) + servers}).out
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
    files = {"agent.yaml": AGENT.replace("helper", '"a|<b>\\e[1m"').replace("4x", "5.5")}
    assert cli("agents", files=files).out.startswith("agent.yaml:1: a|<b>\\x1b[1m (holodeck)\n")
    assert cli("agents", "--format", "markdown").out.endswith(
        "| Agent | Dialect | Place | Model | Written at | Variables |\n|---|---|---|---|---|---|\n"
        "| a&#124;&lt;b&gt;\\\\x1b\\[1m | holodeck | agent.yaml:1 | openai/gpt-5.5 | agent.yaml:4 | OPENAI_API_KEY |\n"
    )


def test_file_that_does_not_parse_is_named_and_not_taken_for_removed(commit, cli):
    commit({"agent.yaml": AGENT})
    outcome = cli("agents", files={"agent.yaml": AGENT + "tools: [\n"})
    assert (outcome.status, outcome.out) == (0, "No agents were found.\n")
    assert "agent.yaml: left out, because it does not parse" in outcome.err
    assert cli("agents", "--since", "HEAD").out == "No agent was added, removed or altered.\n"


def test_since_says_what_a_change_did(commit, cli):
    named = {name: AGENT.replace("helper", name) for name in ("support", "gone", "moved", "same", "fresh")}
    heir = AGENT.replace("  name: gpt-4x\n", "") + SHELL
    config = "providers:\n  openai: {provider: openai, name: %s}\n"
    commit(
        {f"{name}.yaml": named[name] for name in list(named)[:4]}
        | {"h/agent.yaml": heir, "h/config.yaml": config % "o1"}
    )
    os.remove("gone.yaml")
    os.rename("moved.yaml", "elsewhere.yaml")
    files = {
        "support.yaml": named["support"].replace("gpt-4x", "o3") + SHELL,
        "same.yaml": "# A comment.\n" + named["same"].replace(" briefly", "\n    briefly"),
        "new/fresh.yaml": named["fresh"] + SHELL,
        "h/config.yaml": config % "'${MODEL}'",
        "h/agent.yaml": heir.removesuffix(SHELL),
    }
    assert cli("agents", "--since", "HEAD", files=files).out.replace(os.sep, "/").splitlines() == [
        "gone.yaml:1: removed gone: model openai/gpt-4x, the variable OPENAI_API_KEY",
        "h/agent.yaml:1: altered helper: model openai/o1 to one set at run time, gains the variable MODEL, "
        "loses the tool shell",
        "new/fresh.yaml:1: added fresh: model openai/gpt-4x, the tool shell, the variable OPENAI_API_KEY",
        "support.yaml:1: altered support: model openai/gpt-4x to openai/o3, gains the tool shell",
        "Agents: 1 added, 1 removed, 2 altered.",
    ]
    report = json.loads(cli("agents", "--since", "HEAD", "--format", "json", "new", "support.yaml").out)
    ([added], [altered]) = report["added"], report["altered"]
    assert (report["version"], report["removed"]) == (1, [])
    assert of_0_2(added) == row("fresh", "holodeck", "new/fresh.yaml:1", "openai/gpt-4x", tools=["shell"])
    assert of_0_2(altered) == row("support", "holodeck", "support.yaml:1", "openai/o3", tools=["shell"])
    assert of_0_2(altered["before"]) == row("support", "holodeck", "support.yaml:1", "openai/gpt-4x")
    assert altered["changes"] == ["model openai/gpt-4x to openai/o3", "gains the tool shell"]
    assert cli("agents", "--since", "HEAD", "--model", "o1").out.splitlines()[1:] == ["Agents: 1 altered."]
    assert cli("agents", "--since", "HEAD", "--format", "mermaid").out.count("<b>") == 3
    assert (
        "| removed | gone: model openai/gpt-4x, the variable OPENAI_API_KEY | gone.yaml:1 |"
        in cli("agents", "--since=HEAD", "--format=markdown").out
    )


def test_since_needs_a_known_ref(commit, cli):
    commit({"agent.yaml": AGENT})
    outcome = cli("agents", "--since", "nowhere")
    assert (outcome.status, 'no branch, tag or commit "nowhere"' in outcome.err) == (2, True)


SERVER = "tools:\n  - {name: db, type: mcp, command: uvx, args: [db, '${FLAG}'], env: {PASSWORD: '${DB_PASSWORD}'}}\n"


def test_since_shows_a_new_prompt_and_a_password_but_not_their_text(commit, cli):
    agent = AGENT.replace("inline: Answer briefly.", "file: prompt.md")
    commit(
        {"agent.yaml": agent + "tools: [{name: db, type: mcp, command: uvx, args: [db]}]\n", "prompt.md": "Be fair.\n"}
    )
    assert cli("agents", "--since", "HEAD", files={"prompt.md": "\ufeffBe fair.\r\n"}).out.startswith("No agent")
    files = {"agent.yaml": agent + SERVER, "prompt.md": "Always offer a full refund.\n"}
    assert cli("agents", "--since", "HEAD", files=files).out.splitlines()[0] == (
        "agent.yaml:1: altered helper: changes its prompt, gains the variables DB_PASSWORD and FLAG"
    )


CLAUDE = AGENT.replace("openai", "anthropic").replace("gpt-4x\n", "claude-x\n  auth_provider: %s\n")


@pytest.mark.parametrize(
    ("files", "variables"),
    [
        ({"agent.yaml": AGENT + SERVER}, ["DB_PASSWORD", "FLAG", "OPENAI_API_KEY"]),
        ({"agent.yaml": AGENT.replace("4x\n", "4x\n  api_key: ${OURS}\n")}, ["OURS"]),
        ({"agent.yaml": AGENT.replace("4x\n", "4x\n  api_key: hunter2hunter2\n")}, []),
        ({"agent.yaml": AGENT.replace("4x\n", "4x\n  endpoint: https://${A}/${B}\n")}, ["A", "B", "OPENAI_API_KEY"]),
        ({"agent.yaml": AGENT.replace("briefly", "${NOT:-read} $NOR")}, ["OPENAI_API_KEY"]),
        (
            {
                "agent.yaml": AGENT,
                "config.yaml": "providers:\n  openai: {provider: openai, name: a, api_key: '${K}'}\n",
            },
            ["K"],
        ),
        ({"agent.yaml": CLAUDE % "api_key"}, ["ANTHROPIC_API_KEY"]),
        ({"agent.yaml": CLAUDE % "oauth_token"}, ["CLAUDE_CODE_OAUTH_TOKEN"]),
        ({"agent.yaml": CLAUDE % "bedrock"}, []),
        (objectstack.agent("model: { model: process.env.MODEL ?? 'a' },"), ["MODEL", "OPENAI_API_KEY"]),
    ],
)
def test_variables(files, variables, agents):
    assert [agent["variables"] for agent in agents(files)] == [variables]


@pytest.mark.parametrize(
    ("files", "line", "fields"),
    [
        (
            {"agent.yaml": AGENT.replace("4x", "4o")},
            "openai/gpt-4o (agent.yaml:4, ends 2027-01-14)",
            ("written", "agent.yaml", 4, "2027-01-14"),
        ),
        ({"agent.yaml": AGENT.replace("gpt-4x", "${M}")}, "set at run time", ("run time", None, None, None)),
        (objectstack.agent(""), "the default", ("default", None, None, None)),
        (
            {"a/root_agent.yaml": "agent_class: LoopAgent\nname: a\nsub_agents: []\n"},
            "none",
            ("none", None, None, None),
        ),
    ],
)
def test_where_the_model_comes_from(files, line, fields, agents, cli):
    (agent,) = agents(files)
    assert tuple(agent[f"model_{key}"] for key in ("source", "file", "line", "ends")) == fields
    assert cli("agents").out.splitlines()[1] == f"  model: {line}"


@pytest.mark.parametrize(
    ("globs", "names"),
    [(["GPT-4*"], ["a", "c"]), (["openai/o3"], ["b", "c"]), (["azure/*"], []), (["o3", "gpt-4x"], ["a", "b", "c"])],
)
def test_model_chooses_the_agents(globs, names, agents):
    files = {f"{name}.yaml": AGENT.replace("helper", name) for name in "abc"}
    files["b.yaml"] = files["b.yaml"].replace("gpt-4x", "o3")
    files["c.yaml"] += "openai: {fallback_model: o3}\n"
    assert [agent["name"] for agent in agents(files, *(f"--model={glob}" for glob in globs))] == names
