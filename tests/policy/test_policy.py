"""Each way in which a dialect can set a model, a host or a server."""

import json
import textwrap

import pytest

from deflint_rules.adk.rules import examples as adk
from deflint_rules.caxton.rules import examples as caxton
from deflint_rules.crewai.rules import examples as crewai
from deflint_rules.dify.rules import examples as dify
from deflint_rules.objectstack.rules import examples as objectstack
from support import AGENT

POLICY = """[policy]
models = ["openai/gpt-4x*"]
hosts = ["*.example.com"]
servers = ["@acme/*"]
"""
CONFIG = "providers:\n  openai: {provider: openai, name: o3}\n"
HEIR = AGENT.replace("  name: gpt-4x\n", "")
FILES = "[{name: files, type: mcp, description: Files., command: npx, args: [%s]}]\n"


@pytest.fixture
def breaches(check):
    """Each finding as its place and the name in its message, or `?` for what cannot be verified."""

    def run(files, *paths):
        found = check({"deflint.toml": POLICY, **files}, *paths, select=["policy"]).findings
        names = ("?" if one.rule == "policy/unverifiable" else one.message.split('"')[1] for one in found)
        places = (f"{one.location.project_path}:{one.location.line}:{one.location.column}" for one in found)
        return [f"{place} {name}" for place, name in zip(places, names, strict=True)]

    return run


def test_inherited_model_is_reported_once_where_it_is_written_whichever_file_is_named(breaches):
    files = {"config.yaml": CONFIG, "agent.yaml": HEIR, "second.yaml": HEIR}
    for path in (".", "agent.yaml", "config.yaml"):
        assert breaches(files, path) == ["config.yaml:2:36 openai/o3"]


def test_what_every_agent_overrides_is_not_judged(breaches):
    config = CONFIG + "mcp_servers: " + FILES % "other"
    assert breaches({"config.yaml": config, "agent.yaml": AGENT + "tools: " + FILES % "'@acme/files'"}) == []
    assert breaches({"agent.yaml": AGENT}) == ["config.yaml:3:82 other"]


def test_the_agents_own_policy_holds_for_what_it_inherits(breaches):
    root = "name: a\nmodel: gpt-5\ninstruction: Go.\nsub_agents: [{config_path: team/b.yaml}]\n"
    files = {"a/root_agent.yaml": root, "a/team/b.yaml": "name: b\ninstruction: Go.\n", "a/team/deflint.toml": POLICY}
    assert breaches({**files, "deflint.toml": ""}) == ["a/root_agent.yaml:2:8 openai/gpt-5"]


def test_only_the_kinds_with_a_list_are_judged(lint):
    files = {"agent.yaml": AGENT.replace("gpt-4x", "${MODEL}") + "tools: " + FILES % "'${SERVER}'"}
    files["deflint.toml"] = "[policy]\nmodels = []\n"
    assert lint(files, select=["policy"]) == ["agent.yaml:4:9 warning policy/unverifiable"]
    assert lint({"agent.yaml": AGENT}, select=["policy"]) == ["agent.yaml:4:9 error policy/model"]


@pytest.mark.parametrize(
    ("policy", "entry", "is_allowed"),
    [
        ('models = ["gemini/*"]', "llm: gemini-2.5-flash", True),
        ('models = ["OpenAI/GPT-4x"]', "llm: gpt-4x", True),
        ('models = ["openai/gpt-4x"]', "llm: gpt-4x-mini", False),
        ('models = ["openai/*"]', "llm: azure/gpt-4x", False),
        ('models = ["openai/*"]', "llm: {model: gpt-4x, llm_type: azure}", False),
        ('models = ["openai/*"]', "llm: {model: gpt-4x, llm_type: litellm}", True),
        ('models = ["gpt-4x*"]', "llm: gpt-4x", True),
        ('models = ["gpt-4x*"]', "llm: azure/gpt-4x", False),
        ('models = ["anthropic:claude-*"]', "llm: claude-haiku-4-5", True),
        ('models = ["a", "b", "c", "d", "e", "f"]', "llm: gpt-4x", False),
        ('models = ["openai/*", "!openai/gpt-4x"]', "llm: gpt-4x", False),
        ('models = ["openai/*", "!gpt-4x"]', "llm: gpt-4x-mini", True),
        ('models = ["*", "!gpt-4*", "gpt-4x"]', "llm: gpt-4x", True),
        ('models = ["gpt-4x", "!openai/*"]', "llm: gpt-4x", False),
        ('models = ["!o3"]', "llm: gpt-4x", False),
        ('hosts = ["*", "!https://a.example.com/"]', "mcps: ['https://a.example.com/x']", False),
        ('servers = ["*", "!files@1.*"]', "mcps: [{command: npx, args: [files@1.2]}]", False),
        ('servers = ["*", "!python"]', "mcps: [{command: python3, args: [serve.py]}]", False),
        ('servers = ["*", "!python"]', "mcps: [{command: npx, args: [files]}]", True),
        ('hosts = ["https://a.example.com/"]', "mcps: ['https://A.example.com.:8443/x']", True),
        ('hosts = ["localhost:11434"]', "llm: {model: m, base_url: 'localhost:11434'}", True),
        ('hosts = ["localhost:11434"]', "llm: {model: m, base_url: 'http://localhost:80'}", False),
        ('hosts = ["*.example.com"]', "mcps: ['https://a.example.com@b.invalid/']", False),
        ('hosts = ["*.example.com"]', "mcps: ['https://b.invalid/a.example.com']", False),
        ('hosts = ["*.example.com"]', "mcps: [{command: npx, args: [mcp-remote, 'https://b.invalid']}]", False),
        ('hosts = ["*.example.com"]', "mcps: [{command: npx, args: [fetch, 'https://b.invalid']}]", True),
        ('servers = ["files@1.*"]', "mcps: [{command: npx, args: [files@1.2]}]", True),
        ('servers = ["files@1.*"]', "mcps: [{command: npx, args: [files]}]", False),
        ('servers = ["npx"]', "mcps: [{command: npx, args: [files]}]", False),
        ('servers = ["python"]', "mcps: [{command: python3, args: [serve.py]}]", True),
        ('servers = ["files"]', "mcps: [{command: uvx, args: [--with, more, files]}]", False),
    ],
)
def test_how_globs_match(policy, entry, is_allowed, check):
    result = check({**crewai.bakery(baker=f"  {entry}\n"), "deflint.toml": f"[policy]\n{policy}\n"}, select=["policy"])
    assert [one.location.line for one in result.findings] == ([] if is_allowed else [5])


def test_comment_silences_a_breach_in_python(breaches):
    assert breaches(crew("llm='o3',  # deflint: ignore[policy/model]\n")) == []


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("openai: {fallback_model: o3}", ["7:26 openai/o3"]),
        ("evaluations: {model: {provider: openai, name: o3}, metrics: []}", ["7:47 openai/o3"]),
        ("tools: [{name: d, type: vectorstore, embedding_model: small}]", ["7:55 openai/small"]),
        ("tools: [{name: p, type: prompt, model: {name: o3}}]", ["7:47 openai/o3"]),
        ("tools: [{name: m, type: mcp, url: 'https://b.invalid/${KEY}'}]", ["7:35 b.invalid"]),
        ("tools: [{name: m, type: mcp, url: 'https://${HOST}/mcp'}]", ["7:35 ?"]),
        ("tools:\n- name: m\n  type: mcp\n  command: npx\n  args: ${ARGS}", ["11:9 ?"]),
        ("observability: {exporters: {otlp: {endpoint: 'https://b.invalid'}}}", []),
    ],
)
def test_holodeck(more, expected, breaches):
    assert breaches({"agent.yaml": f"{AGENT}{more}\n"}) == [f"agent.yaml:{one}" for one in expected]


def test_holodeck_subagent_and_unknown_provider(breaches):
    agent = AGENT.replace("openai", "anthropic").replace("gpt-4x", "${M}") + "claude: {agents: {a: {model: opus}}}\n"
    assert breaches({"agent.yaml": agent}) == ["agent.yaml:4:9 ?", "agent.yaml:7:30 anthropic/claude-opus"]
    assert breaches({"agent.yaml": AGENT.replace("openai", "${P}")}) == ["agent.yaml:3:13 ?"]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", ["config.yaml:2:36 openai/o3"]),
        ("providers: {openai: {name: gpt-4x}}", []),
        ("providers: {openai: {name: o1}}\nmodel: {provider: openai}", ["agent.yaml:3:28 openai/o1"]),
        ("model: o1", ["agent.yaml:3:8 openai/o1"]),
    ],
)
def test_holodeck_contract(more, expected, breaches):
    assert breaches({"config.yaml": CONFIG, "agent.yaml": f"name: a\ninherit_global: true\n{more}\n"}) == expected


def crew(keywords="", *, top="", members="", crew_keywords="", entry=""):
    """The keywords start at 6:1, `top` on line 2, and `members` on line 10."""
    code = (
        "import os, typing; from crewai import LLM, Agent, Crew; "
        "from crewai.project import CrewBase, agent, crew, llm\n"
        f"{top}\n@CrewBase\nclass Bakery:\n"
        f"    def baker(self): return Agent(config=self.agents_config['baker'],\n{keywords})\n"
        f"    def crew(self): return Crew(\n{crew_keywords})\n\n{textwrap.indent(members, '    ')}\n"
    )
    return {"crew.py": code, "config/agents.yaml": crewai.BAKER + (entry or "  llm: gpt-4x\n"), "config/tasks.yaml": ""}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (crew("llm='o3'"), ["6:5 openai/o3"]),
        (crew("llm='gpt-4x'", entry="  llm: o3\n"), []),
        (crew("llm=LLM('mine', base_url='http://b.invalid')"), ["6:9 openai/mine", "6:26 b.invalid"]),
        (crew("llm=LLM(model='gpt-4x', provider='azure')"), ["6:15 azure/gpt-4x"]),
        (crew("llm=Chat(model_name='x')", top="from langchain_groq import ChatGroq as Chat"), ["6:21 groq/x"]),
        (crew("llm=Mine(model='o3')"), ["6:5 ?"]),
        (crew("llm=os.getenv('M', 'o3')"), ["6:5 ?", "6:20 openai/o3"]),
        (crew("llm=os.environ.get('M') or 'o3'"), ["6:5 ?", "6:28 openai/o3"]),
        (crew("llm=A or 'o3'", top="A = None"), ["6:10 openai/o3"]),
        (crew("llm=LLM(model='o1' if os.name else 'o3')"), ["6:15 openai/o1", "6:36 openai/o3"]),
        (crew("llm=A", top="A = 'o1'; A = 'o3'"), ["2:5 openai/o1", "2:15 openai/o3"]),
        (crew("llm=A", top="A = B; B = A"), ["6:5 ?"]),
        (crew("llm=A", top="A, B = 'o3', 1"), ["2:8 openai/o3"]),
        (crew("llm=f'groq/{A}' + '-8b'", top="A: str = 'x'"), ["6:5 groq/x-8b"]),
        (crew("llm=A['big']", top="A = {'big': 'o3', 'other': 'o1'}"), ["2:13 openai/o3"]),
        (crew("llm=LLM(**A)", top="A = dict(model='o3')"), ["2:16 openai/o3"]),
        (crew("**A", top="A = {'llm': 'o3'}"), ["2:13 openai/o3"]),
        (crew("llm=typing.cast(str, Names.BIG)", top="class Names: BIG = 'o3'"), ["2:20 openai/o3"]),
        (crew("llm=Names.BIG.value", top="class Names(Enum): BIG = 'o3'"), ["2:26 openai/o3"]),
        (crew("llm=make('o3')", top="def make(name='o1'): return LLM(model=name)"), ["6:10 openai/o3"]),
        (crew("llm=make()", top="def make(name='o1'): return LLM(model=name)"), ["2:15 openai/o1"]),
        (crew("llm=make()", top="def make(): k = {}; k['model'] = 'o3'; return LLM(**k)"), ["2:34 openai/o3"]),
        (crew("llm=self.big", members="name = 'o3'\nbig = LLM(name)"), ["10:12 openai/o3"]),
        (crew("llm=self.big", members="def __init__(self): self.big = 'o3'"), ["10:36 openai/o3"]),
        (crew("llm=self.big", members="def __init__(self, big): self.big = big"), ["6:5 ?"]),
        (crew("llm=self.big", members="@property\ndef big(self): return 'o3'"), ["11:27 openai/o3"]),
        (crew(members="@llm\ndef big(self): return LLM('o3')", entry="  llm: big\n"), ["11:31 openai/o3"]),
        (crew(top="os.environ['MODEL'] = 'o3'", entry="\n"), ["2:23 openai/o3"]),
        (crew(top="os.environ['MODEL'] = 'o3'; os.environ['API_BASE'] = 'http://b.invalid'"), ["2:54 b.invalid"]),
        (crew(crew_keywords="manager_llm='o3', planning_llm='o1'"), ["8:13 openai/o3", "8:32 openai/o1"]),
        (crew(crew_keywords="manager_agent=BOSS", top="BOSS = Agent(llm='o3')"), ["2:18 openai/o3"]),
        (crew(crew_keywords="agents=[self.baker()]"), []),
        (crew(crew_keywords="embedder={'provider': 'ollama', 'config': {'model': 'e'}}"), ["8:53 ollama/e"]),
        (crew(members="def other(self):\n a = Agent(); a.llm = 'o3'"), ["11:27 openai/o3"]),
        (crew(members="@agent\ndef boss(self): return Senior(llm='o3')"), ["11:39 openai/o3"]),
        (crew("mcps=[MCPServerStdio(command='npx', args=['-y'] + ['files'])]"), ["6:52 files"]),
        (crew("mcps=more()", top="def more(): a = []; a.append('https://b.invalid'); return a"), ["2:30 b.invalid"]),
        (
            crew("tools=self.get_mcp_tools()", members="mcp_server_params = [{'url': 'https://b.invalid'}]"),
            ["10:34 b.invalid"],
        ),
        (
            crew(top="from crewai_tools import MCPServerAdapter as A", members="def t(self): A({'command': 'serve'})"),
            ["10:32 serve"],
        ),
    ],
)
def test_python_of_a_crew(files, expected, breaches):
    assert breaches(files) == [f"crew.py:{one}" for one in expected]


@pytest.mark.parametrize(
    ("top", "name"), [("from llms import BIG", "BIG"), ("import llms", "llms.BIG"), ("from . import llms", "llms.BIG")]
)
def test_model_that_a_crew_imports_is_reported_when_only_its_module_is_named(top, name, breaches):
    files = {**crew(f"llm={name}", top=top), "llms.py": "from crewai import LLM\nBIG = LLM(model='o3')\n"}
    assert breaches(files) == breaches({}, "llms.py") == ["llms.py:2:17 openai/o3"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (crew(entry="\n"), ["1:1 openai/gpt-6-luna", "1:1 ?"]),
        (crew("llm=None", entry="  llm: o3\n"), ["5:8 openai/o3"]),
        (crew("llm=self.agents_config['baker']['llm']", entry="  llm: o3\n"), ["5:8 openai/o3"]),
        (crew(entry="  llm: gpt-4x\n  function_calling_llm: o3\n"), ["6:25 openai/o3"]),
        (crew(entry="  llm: gpt-4x\n  memory: {llm: o3}\n"), ["6:17 openai/o3"]),
        (crew(entry="  llm: gpt-4x\nspare:\n  role: Spare\n  llm: o3\n"), ["8:8 openai/o3"]),
        ({"config/agents.yaml": crewai.BAKER + "  llm: o3\n"}, ["5:8 openai/o3"]),
        ({"config/agents.yaml": crewai.BAKER + "  llm: fast\n"}, ["5:8 ?"]),
    ],
)
def test_entries_of_a_crew(files, expected, breaches):
    assert breaches(files) == [f"config/agents.yaml:{one}" for one in expected]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Agent(llm='o3', config=load()['baker'])", ["app.py:2:11 openai/o3"]),
        ("Agent(llm='gpt-4x', config=load()['baker'])", []),
        ("import crewai.agent as c; c.Agent(llm='o3', config=load()['baker'])", ["app.py:2:39 openai/o3"]),
        ("a = Agent(config=load()['baker']); a.llm = 'o3'", ["app.py:2:44 openai/o3"]),
        ("import crewai; crewai.Crew(manager_llm='o3')", ["app.py:2:40 openai/o3", "config/agents.yaml:5:8 openai/o1"]),
        ("Agent(llm=LLM(c['llm']), config=c['baker'])", ["app.py:2:15 ?", "config/agents.yaml:5:8 openai/o1"]),
        ("Agent(llm=c['llm'] if c else 'gpt-4x', config=c['baker'])", ["config/agents.yaml:5:8 openai/o1"]),
        ("own = load()['baker']\ndef make(): return Agent(llm='gpt-4x', config=own)", []),
        (
            "def make():\n own = load()['baker']\n return Agent(llm=LLM('o3'), role=own['role'])",
            ["app.py:4:23 openai/o3"],
        ),
        ("for own in load('agents.yaml'): Agent(llm='o3', **own)", ["app.py:2:43 openai/o3"]),
        ("for own in load('agents.yaml'): Agent(llm=own['llm'], config=own)", ["config/agents.yaml:5:8 openai/o1"]),
        (
            "Agent(llm='o3', role='Clerk', goal=load('agents.yaml'))",
            ["app.py:2:11 openai/o3", "config/agents.yaml:5:8 openai/o1"],
        ),
    ],
)
def test_crew_that_loads_its_own_file(code, expected, breaches):
    files = {"config/agents.yaml": crewai.BAKER + "  llm: o1\n", "app.py": f"from crewai import LLM, Agent\n{code}\n"}
    assert breaches(files) == expected
    assert set(breaches({}, "app.py")) >= {one for one in expected if one.startswith("app.py")}


def test_project_inside_another_has_its_own_agents(breaches):
    files = {f"{folder}config/agents.yaml": crewai.BAKER + "  llm: o1\n" for folder in ("", "inner/")}
    files["inner/app.py"] = "from crewai import Agent\nAgent(llm='gpt-4x', config=load()['baker'])\n"
    assert breaches(files) == ["config/agents.yaml:5:8 openai/o1"]


def test_agent_that_a_helper_makes_gets_its_entry_and_the_helpers_keywords(breaches):
    members = "@agent\ndef spare(self): return make(self.agents_config['spare'])"
    files = crew(top="def make(c): return Agent(config=c, function_calling_llm='o1')", members=members)
    files["config/agents.yaml"] += "spare:\n  role: Spare\n  llm: o3\n"
    assert breaches(files) == ["config/agents.yaml:8:8 openai/o3", "crew.py:2:58 openai/o1"]


def test_adk_model_in_code_and_address_in_options(breaches):
    files = adk.agent(
        "model_code: {name: shop.llms.big}\ngenerate_content_config: {http_options: {base_url: 'https://b.invalid'}}\n"
    )
    (path,) = (name for name in files if name.endswith("root_agent.yaml"))
    code = "from google.adk.models import LiteLlm\nbig = LiteLlm(model='groq/x')\n"
    files = {"shop/root_agent.yaml": files[path], "shop/llms.py": code}
    assert breaches(files) == ["shop/llms.py:2:21 groq/x", "shop/root_agent.yaml:4:52 b.invalid"]
    assert breaches({"shop/llms.py": "big = choose()\n"})[0] == "shop/llms.py:1:1 ?"


def test_adk_1_gives_a_models_class_its_arguments(breaches):
    code = "model_code:\n  name: google.adk.models.lite_llm.LiteLlm\n  args:\n"
    code += "  - {name: model, value: groq/x}\n  - {name: api_base, value: 'https://b.invalid'}\n"
    assert breaches({"a/root_agent.yaml": f"name: a\ninstruction: Go.\n{code}"}) == [
        "a/root_agent.yaml:6:26 groq/x",
        "a/root_agent.yaml:7:29 b.invalid",
    ]


def test_adk_sub_agent_inherits_through_a_workflow_agent_but_a_tool_does_not(breaches):
    tool = "tools: [{name: AgentTool, args: {agent: {config_path: tool.yaml}}}]\n"
    files = {
        "a/root_agent.yaml": "name: a\nmodel: gpt-4x\ninstruction: Go.\nsub_agents: [{config_path: b.yaml}]\n" + tool,
        "a/b.yaml": "name: b\nagent_class: LoopAgent\nsub_agents: [{config_path: c.yaml}]\n",
        "a/c.yaml": "name: c\ninstruction: Go.\n",
        "a/tool.yaml": "name: t\ninstruction: Go.\n",
    }
    assert breaches(files) == ["a/tool.yaml:1:7 google/gemini-3.5-flash", "a/tool.yaml:1:7 ?"]


def test_caxton(breaches):
    files = caxton.agent('[llm]\nmodel = "o3"\n[tool_config.http_client]\nurl = "https://b.invalid"\n')
    assert breaches(files) == ["agent.toml:7:9 openai/o3", "agent.toml:9:7 b.invalid"]


def test_objectstack_provider_is_openai_unless_it_may_be_spread_in(breaches):
    assert [one.split()[1] for one in breaches(objectstack.agent("model: { model: 'claude-x' },"))] == [
        "openai/claude-x"
    ]
    assert [one.split()[1] for one in breaches(objectstack.agent("model: { ...base(), model: 'o3' },"))] == ["?"]


RERANKER = "reranking_model: {provider: cohere, model: r}"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("type: agent\nagent_parameters: {model: {value: {provider: ollama, model: m}}}", ["ollama/m"]),
        ("type: agent\nagent_parameters: {mcp_server: {value: 'https://b.invalid/sse'}}", ["b.invalid"]),
        ("type: agent\nagent_parameters: {mcp_server: {value: '{{#env.URL#}}'}}", ["?"]),
        (
            "type: tool\ntool_parameters:\n  servers_config:\n"
            """    value: '{"a": {"url": "https://b.invalid"}, "b": {"command": "npx", "args": ["files"]}}'""",
            ["b.invalid", "files"],
        ),
        ("type: tool\nprovider_type: mcp\nprovider_name: maps", ["?"]),
        ("type: http-request\nurl: https://b.invalid", []),
        (f"type: knowledge-retrieval\nmultiple_retrieval_config: {{{RERANKER}}}", ["cohere/r"]),
        (f"type: knowledge-retrieval\nmultiple_retrieval_config: {{reranking_enable: false, {RERANKER}}}", []),
        (
            "type: knowledge-retrieval\nretrieval_mode: single\nmetadata_model_config: {provider: stale, name: m}\n"
            "single_retrieval_config: {model: {provider: groq, name: m}}",
            ["groq/m"],
        ),
        (
            "type: knowledge-retrieval\nmetadata_filtering_mode: automatic\n"
            "metadata_model_config: {provider: groq, name: m}\nmultiple_retrieval_config:\n"
            "  reranking_mode: weighted_score\n"
            "  weights: {vector_setting: {embedding_provider_name: jina, embedding_model_name: e}}",
            ["groq/m", "jina/e"],
        ),
    ],
)
def test_dify(data, expected, breaches):
    assert [one.split()[1] for one in breaches(dify.app(data))] == expected


def test_dify_app_without_a_graph(breaches):
    app = """kind: app
app: {mode: agent-chat}
model_config:
  annotation_reply: {enabled: true, embedding_model: {embedding_provider_name: jina, embedding_model_name: e}}
  agent_mode:
    tools:
      - {tool_name: see, tool_parameters: {model: {provider: groq, model: m}}}
      - {tool_name: maps, enabled: false, provider_type: mcp, provider_name: maps}
"""
    assert breaches({"app.yml": app}) == ["app.yml:4:108 jina/e", "app.yml:7:75 groq/m"]


def test_langgraph(breaches):
    config = {
        "dependencies": ["."],
        "graphs": {"one": "./one.py:graph", "two": "./two.py:graph"},
        "env": {"MCP_URL": "https://Zq7Wv.invalid", "DATABASE_URL": "postgres://c.invalid"},
        "store": {"index": {"embed": "cohere:e", "dims": 3}},
    }
    code = "class Step:\n    def run(self): return ChatOllama(model='m')\ngraph = build()\n"
    code += "from langchain_ollama import ChatOllama\n"
    assert breaches(
        {"langgraph.json": json.dumps(config, indent=1), "one.py": code, "two.py": "graph = build()\n"}
    ) == [
        "langgraph.json:7:10 ?",
        "langgraph.json:10:14 ********",
        "langgraph.json:15:13 cohere/e",
        "one.py:2:44 ollama/m",
    ]


GRAPH = {"langgraph.json": '{"dependencies": ["."], "graphs": {"one": "./one.py:graph"}}'}


@pytest.mark.parametrize(
    "code",
    [
        "from models import BIG\ngraph = build(BIG)",
        "import models\ndef step(): return models.BIG.invoke()\ngraph = build(step)",
        "from steps import step\ngraph = build(step)",
        "from steps import Step\ngraph = build(Step())",
        "def graph():\n from steps import step\n return build(step)",
    ],
)
def test_graph_gets_the_models_that_it_uses_from_other_modules_and_no_others(code, breaches):
    models = "from langchain_groq import ChatGroq as Groq\nBIG = Groq(model='big')\nSPARE = Groq(model='spare')\n"
    steps = "from models import BIG, SPARE\ndef step(): return step(BIG)\nclass Step:\n def run(self): BIG.invoke()\n"
    files = {**GRAPH, "one.py": code, "models.py": models, "steps.py": steps}
    assert breaches(files) == breaches({}, "models.py") == ["models.py:2:18 groq/big"]


def test_default_of_a_variable_is_judged(breaches):
    code = "import os\nfrom langchain.agents import create_agent\ngraph = create_agent(os.getenv('M', 'groq:llama3'))"
    assert breaches({**GRAPH, "one.py": code}) == ["one.py:3:22 ?", "one.py:3:37 groq/llama3"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("create_deep_agent('gpt-4x', subagents=[{'name': 'a'}, {'model': 'o3'}])", ["one.py:3:73 openai/o3"]),
        (
            "create_agent('gpt-4x', MultiServerMCPClient({'a': {'command': 'serve'}, 'b': {'url': 'http://b.invalid'}}))",
            ["one.py:3:71 serve", "one.py:3:94 b.invalid"],
        ),
        ("build(MultiServerMCPClient(connections=load()))", ["langgraph.json:1:43 ?", "one.py:3:48 ?"]),
    ],
)
def test_sub_agents_and_servers_of_a_graph(code, expected, breaches):
    imports = "from deepagents import create_deep_agent; from langchain.agents import create_agent\n"
    imports += "from langchain_mcp_adapters.client import MultiServerMCPClient\n"
    assert breaches({**GRAPH, "one.py": f"{imports}graph = {code}"}) == expected
