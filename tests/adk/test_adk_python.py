"""Agents that are written in Python. In each module, `^` marks where the one finding is."""

import json
import re

import pytest

HEAD = """\
import os
from google.adk.agents import Agent, BaseAgent, LoopAgent, ParallelAgent, SequentialAgent
from google.adk.agents.config_agent_utils import from_config
from google.adk.apps import App
from google.adk.code_executors import BuiltInCodeExecutor
from google.adk.models import Gemini, LiteLlm
from google.adk.tools import AgentTool, McpToolset, exit_loop, google_search, load_web_page
from google.adk.tools.mcp_tool import SseConnectionParams, StdioConnectionParams
from google.adk.workflow import DEFAULT_ROUTE, START, Edge, Workflow, node
from google.genai import types
from mcp import StdioServerParameters
def price(item): ...
"""
AGENT = "shop/agent.py"
A = "a = Agent(name='a')\n"
WRITER = "w = Agent(name='w', output_key='the_draft')\n"
READER = "r = Agent(name='r', instruction='Use ^{the_draft}.')\n"
README = {"README.md": "Run `adk web`.\n", "shop/__init__.py": "from . import agent\n"}
OPT_IN = '[rules]\n"common/safeguard-off" = "warning"\n'
OLD = "model='gemini-2.5-flash'"


def pinned(version):
    return {"requirements.txt": f"google-adk=={version}\n"}


@pytest.fixture
def holds(lint):
    def run(code, expected, files=None):
        files, places = {AGENT: f"{HEAD}{code}\n", "deflint.toml": OPT_IN, **(files or {})}, []
        for name, text in files.items():
            if "^" in text and expected:
                before = text.partition("^")[0].split("\n")
                places.append(f"{name}:{len(before)}:{len(before[-1]) + 1} {expected}")
        assert len(places) == bool(expected)
        assert lint({name: text.replace("^", "") for name, text in files.items()}) == places

    return run


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Agent(name='a', ^instructions='Hi.')", "error adk/unknown-key"),
        ("SequentialAgent(name='a', ^model='gemini-3.5-flash')", "error adk/unknown-key"),
        ("Agent(name='a', model=Gemini(^model_name='x'))", "warning adk/unknown-key"),
        (
            "Agent(name='a', generate_content_config=types.GenerateContentConfig(^max_tokens=1))",
            "error adk/unknown-key",
        ),
        (
            "Agent(name='a', generate_content_config={'thinkingConfig': types.ThinkingConfig(^budget=1)})",
            "error adk/unknown-key",
        ),
        ("Agent(name='a', generate_content_config={'topP': '0.5'}, tools=(price, BaseAgent))", None),
        ("^Agent(model='gemini-3.5-flash')", "error adk/missing-key"),
        ("from google.adk import Runner\nRunner(**price(1)).run(^input_data={})", "error adk/unknown-key"),
        ("^App(name='a-b')", "error adk/missing-key"),
        (A + "App(name=^'1st', root_agent=a)", "error adk/invalid-value"),
        ("Agent(name='a', include_contents=^'None')", "error adk/invalid-value"),
        ("Workflow(name='w', edges=[('START', price, ^'END')])", "error adk/wrong-type"),
        ("Agent(name='a', tools=^None)", "error adk/wrong-type"),
        ("Agent(name='a', tools=[^'google_search'])", "error adk/wrong-type"),
        ("Agent(name='a', tools=[^load_web_page])", "error adk/wrong-type"),
        (A + "Agent(name='b', tools=[^a])", "error adk/wrong-type"),
        ("McpToolset(connection_params=^'https://a.invalid')", "warning adk/wrong-type"),
        ("[Agent(name=^f'desk {n}') for n in (1, 2)], Agent(name=f'desk_{price(1)}')", "error adk/agent-name"),
        ("Agent(name=^'front desk')", "error adk/agent-name"),
        ("def make(name): return Agent(name=name)\nmake('class'), make(^'user')", "error adk/agent-name"),
        ("Agent(name='a', model=^'gemeni-3.5-flash')", "warning adk/model-name"),
        ("Agent(name='a', model=^'llama3.2')", "warning adk/model-name"),
        ("LLMRegistry = 0\nAgent(name='a', model='llama3.2')", None),
        ("Agent(name='a', generate_content_config={^'tools': [price]})", "error adk/misplaced-setting"),
        ("Agent(name='a', generate_content_config={'tools': os.environ.get('A') and [price]})", None),
        ("LoopAgent(name='a', sub_agents=[Agent(name='b', tools=[exit_loop])])", None),
        ("def stop(context): context.actions.escalate = True\nLoopAgent(name='a')", None),
        ("from langchain_core.tools import tool\nAgent(name='a', tools=[^tool(price)])", "warning adk/wrong-type"),
        ("^LoopAgent(name='a')", "warning adk/unbounded-loop"),
        ("Agent(name='a', instruction=^'agent.py')", "warning adk/instruction-path"),
        (
            "Agent(name='a', generate_content_config={'safety_settings': [types.SafetySetting(\n"
            "threshold=^types.HarmBlockThreshold.OFF)]})",
            "warning common/safeguard-off",
        ),
        (
            "McpToolset(connection_params=SseConnectionParams(url=^'http://ledger.example.com',\n"
            "headers={'Authorization': os.environ['KEY']}))",
            "warning common/plain-http",
        ),
        ("Agent(name='a', ^name='b')", "error common/invalid-python"),
        ("Agent(name='a', instruction=^price())", "error common/undefined-name"),
        # Not certain, or not ADK's.
        ("def make(**more): return Agent(**more)", None),
        ("if False:\n    Agent(colour=1)", None),
        ("if os.getenv('A'):\n    Agent(name='a', ^colour=1)", "warning adk/unknown-key"),
        ("from other import Agent\nAgent(colour=1)", None),
        ("class Own(Agent):\n    colour: str\n    name: str = 'own'\nOwn(colour='red')", None),
        (
            "class Own(Agent):\n    def __init__(self, n): super().__init__(name=n)\nOwn('a'), Own(^'b c')",
            "error adk/agent-name",
        ),
        (
            "from pydantic import model_validator as validator\n"
            "class Own(Agent):\n    @validator(mode='before')\n    def take(cls, v): ...\nOwn(colour=1)",
            None,
        ),
        # Fields.
        (A + "^a.colour = 1", "error adk/undeclared-field"),
        (A + "a.instruction = 'Hi.'\na._own = 1", None),
        (
            "class Own(BaseAgent):\n    model_config = {'extra': 'allow'}\n    def __init__(self): self.x = 1\nOwn()",
            None,
        ),
        # Callbacks.
        ("def ^f(ctx): ...\nAgent(name='a', before_model_callback=[f])", "error adk/callback"),
        ("def f(ctx, request, more=1): ...\nAgent(name='a', before_model_callback=f)", None),
        ("def ^f(): ...\nAgent(name='a', instruction=f)", "error adk/callback"),
        # Search.
        (A + f"Agent(name='b', {OLD}, tools=[^google_search], sub_agents=[a])", "error adk/search-tool"),
        (
            f"a = Agent(name='a', tools=[^google_search, price])\nAgent(name='b', {OLD}, sub_agents=[a])",
            "warning adk/search-tool",
        ),
        (
            f"Agent(name='a', {OLD}, tools=[^google_search], code_executor=BuiltInCodeExecutor())",
            "warning adk/search-tool",
        ),
        (f"Agent(name='a', {OLD}, tools=[google_search] if os.getenv('A') else [price])", None),
    ],
)
def test_one_module(holds, code, expected):
    holds(code, expected)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (A + "ParallelAgent(name='p', sub_agents=[a, ^a])", "error adk/second-parent"),
        (A + "Agent(name='b', sub_agents=[a])\nAgent(name='c', sub_agents=[^a])", "error adk/second-parent"),
        (A + "def make(): return Agent(name='b', sub_agents=[^a])\nb, c = make(), make()", "error adk/second-parent"),
        (A + "def make(): return Agent(name='b', sub_agents=[a])\ndef outer(): return make()\nb = outer()", None),
        (A + "Agent(name='b', sub_agents=[a])\nAgent(name='c', sub_agents=[a.clone()], tools=[AgentTool(a)])", None),
        (
            A + "if os.getenv('A'):\n    Agent(name='b', sub_agents=[a])\nelse:\n    Agent(name='c', sub_agents=[a])",
            None,
        ),
        (A + "Agent(name='b', sub_agents=[a])\na.parent_agent = None\nAgent(name='c', sub_agents=[a])", None),
        (
            "def make(): return Agent(name='a')\nParallelAgent(name='p', sub_agents=[make(), ^make()])",
            "warning adk/duplicate-name",
        ),
        ("Agent(name='a', tools=[AgentTool(Agent(name='a'))])", None),
        (READER, "warning adk/unset-state"),
        (READER + "def seed(context): context.state['the_draft'] = 1", None),
        (READER + "def seed(context, key): context.state[key] = 1", None),
        (READER + "def seed(context): context.state.update(price(1))", None),
        (READER + "def seed(context): context.state.update({'other': 1})", "warning adk/unset-state"),
        (READER + "Agent(name='b', output_key=os.environ['KEY'])", None),
        ("Agent(name='a', instruction=lambda context: '{x}', description='{x}', static_instruction='{x}')", None),
        ("Agent(name='a', global_instruction=f'{os.name} ^{{x}} ${{y}} {{z?}}')", "warning adk/unset-state"),
        (WRITER + READER + "SequentialAgent(name='s', sub_agents=[w, r])", None),
        (WRITER + READER + "Agent(name='s', sub_agents=[r, w])", None),
        (WRITER + READER + "SequentialAgent(name='s', sub_agents=[r, w])", "warning adk/state-order"),
        (WRITER + READER + "ParallelAgent(name='s', sub_agents=[w, r])", "warning adk/state-order"),
        (WRITER + READER + "SequentialAgent(name='s', sub_agents=[r])", "warning adk/state-order"),
        (WRITER + READER + "ParallelAgent(name='s', sub_agents=[w, r])\nSEED = {'the_draft': ''}", None),
        ("Agent(name='a', instruction='^{note}', output_key='note')", "warning adk/state-order"),
        (WRITER + "Agent(name='r', instruction='Read state[\"^the_draft\"].')", "warning adk/state-in-prose"),
        (WRITER + "Agent(name='r', instruction='It is in state[\"the_draft\"].', tools=[AgentTool(w)])", None),
    ],
)
def test_trees_and_state(holds, code, expected):
    holds(code, expected)


@pytest.mark.parametrize(
    ("edges", "is_refused"),
    [
        ("[('START', a, price), (price, {'again': a, DEFAULT_ROUTE: (b, c)})]", False),
        ("[Edge(from_node=START, to_node=a), Edge(from_node=a, to_node=a, route=['x', 'y'])]", False),
        ("[(START, a), *price(1), (b, c)]", False),
        ("[(START, a), (price(1), c)]", False),
        ("[(START, a), (^b, c)]", True),
        ("[(START, a, b, ^a)]", True),
        ("[(START, a, ^{})]", True),
        ("[(START, a, b), (a, ^b)]", True),
        ("[(START, a, ^Agent(name='a'))]", True),
        ("[(START, {^'x': a})]", True),
    ],
)
def test_workflow(holds, edges, is_refused):
    code = f"{A}@node\ndef b(): ...\ndef c(): ...\nWorkflow(name='w', edges={edges})"
    holds(code, "error adk/workflow-graph" if is_refused else None)


YAML_ROOT = "agent_class: SequentialAgent\nname: flow\nsub_agents:\n  - {}\n  - {}\n"
PARTS = "from google.adk import Agent\n"
READER_FILE = {"shop/r.yaml": "name: r\ninstruction: Use ^{the_draft}.\n"}


@pytest.mark.parametrize(
    ("code", "files", "expected"),
    [
        (
            "",
            {
                "shop/root_agent.yaml": YAML_ROOT.format("config_path: r.yaml", "code: shop.parts.w"),
                "shop/parts.py": PARTS + WRITER,
                **READER_FILE,
            },
            "warning adk/state-order",
        ),
        (
            "",
            {
                "shop/root_agent.yaml": YAML_ROOT.format("code: shop.parts.w", "code: shop.parts.r"),
                "shop/parts.py": PARTS + WRITER + READER,
            },
            None,
        ),
        (
            "",
            {
                "shop/root_agent.yaml": YAML_ROOT.format("code: shop.parts.b", "code: ^shop.parts.a"),
                "shop/parts.py": PARTS + A + "b = Agent(name='b', sub_agents=[a])",
            },
            "error adk/second-parent",
        ),
        (
            WRITER + "SequentialAgent(name='s', sub_agents=[from_config('shop/r.yaml'), w])",
            READER_FILE,
            "warning adk/state-order",
        ),
        (
            "Agent(name='r', sub_agents=[from_config('r.yaml')])",
            {"shop/r.yaml": "name: ^r\ninstruction: Hi.\n"},
            "warning adk/duplicate-name",
        ),
        (
            "",
            {
                "shop/root_agent.yaml": "name: a\ninstruction: Hi.\nafter_tool_callbacks: [{name: shop.b.f}]\n",
                "shop/b.py": "def ^f(tool): ...\n",
            },
            "error adk/callback",
        ),
        # A script's own trial does not run when it is imported.
        (
            "from .b import a\nAgent(name='c', sub_agents=[a])",
            {"shop/b.py": PARTS + A + "if __name__ == '__main__':\n    Agent(name='t', sub_agents=[a])\n"},
            None,
        ),
        (
            "from . import b\nAgent(name='a', instruction=b.^BREIF)",
            {"shop/b.py": "BRIEF = 'Hi.'\n"},
            "error common/undefined-name",
        ),
        (
            "class Own(Agent): ...",
            {"shop/b.py": "from .agent import Own\nOwn(name=^'a b')\n"},
            "error adk/agent-name",
        ),
        # The root.
        (A + "^root_agent = a,", {}, "error adk/wrong-root"),
        (A + "^root_agent = App(name='a', root_agent=a)", {}, "error adk/wrong-root"),
        (A + "root_agent = a,\napp = App(name='a', root_agent=a)", {}, None),
        (
            "async def make(): ...\nroot_agent = make()",
            pinned("0.5.0") | {AGENT: PARTS + "async def make(): ...\nroot_agent = make()\n"},
            None,
        ),
        (
            "",
            {
                AGENT: "from .b import make\n^root_agent = make\n",
                "shop/b.py": PARTS + "def make(): return Agent(name='a')\n",
            },
            "error adk/wrong-root",
        ),
        (A + "root_agent = a,", {"main.py": "from shop.agent import root_agent\n"}, None),
        ("if __name__ == '__main__':\n    root_agent = ^Agent(name='a')", README, "warning adk/missing-root"),
        ("a = ^Agent(name='a')", README, "warning adk/missing-root"),
        (A, {**README, "main.py": "from shop.agent import a\n"}, None),
        # A sibling without its package.
        (
            "from ^own import x\nroot_agent = Agent(name='a')",
            {**README, "shop/own.py": "x = 1\n"},
            "error adk/missing-module",
        ),
        ("import ^own\nroot_agent = Agent(name='a')", {"shop/own.py": ""}, "warning adk/missing-module"),
        ("import own\nroot_agent = Agent(name='a')\nif __name__ == '__main__': ...", {"shop/own.py": ""}, None),
        (
            "import own\nroot_agent = Agent(name='a')",
            {**README, "shop/own.py": "", "Dockerfile": "ENV PYTHONPATH=shop\n"},
            None,
        ),
        # Releases and packages.
        ("", {AGENT: PARTS + "root_agent = Agent(name=^'a')\n", **pinned("1.21.0")}, "warning adk/model-name"),
        (
            "",
            {AGENT: PARTS + "def ^f(ctx): ...\nAgent(name='a', before_agent_callback=f)\n", **pinned("2.8.0")},
            "error adk/callback",
        ),
        (
            "",
            {
                AGENT: PARTS
                + "Agent(name='a', generate_content_config={^'thinking_config': {'thinking_budget': 1}})\n",
                **pinned("1.22.0"),
            },
            "error adk/misplaced-setting",
        ),
        ("Agent(name='a', model=^LiteLlm('openai/gpt-6-luna'))", pinned("2.17.1"), "warning common/missing-package"),
        (
            "Agent(name='a', model=^'claude-sonnet-4-6')",
            {"requirements.lock": "google-adk==2.17.1\n"},
            "error common/missing-package",
        ),
        (
            "Agent(name='a', sub_agents=[Agent(name='b', model=^'gpt-6-luna')])",
            {"requirements.lock": "google-adk==2.17.1\n"},
            "warning common/missing-package",
        ),
        ("Agent(name='a', model='openai/gpt-6-luna')", {"requirements.txt": "google-adk[extensions]\n"}, None),
        ("^McpToolset(connection_params=price(1))", pinned("2.17.1"), "warning common/missing-package"),
    ],
)
def test_several_files(holds, code, files, expected):
    holds(code, expected, files)


def test_the_package_is_imported_along_with_its_agent(lint):
    files = {AGENT: PARTS + "root_agent = Agent(name='a')\n", "shop/__init__.py": "from .agent import clerk\n"}
    assert lint(files, "shop/__init__.py") == ["shop/__init__.py:1:20 error common/missing-import"]


def test_a_folder_that_the_command_refuses(lint):
    files = {"README.md": "Run `adk web`.\n", "my-shop/agent.py": PARTS + "root_agent = Agent(name='a')\n"}
    assert lint(files) == ["my-shop/agent.py:1:1 warning adk/folder-name"]
    assert lint(pinned("1.27.5")) == []


def test_a_renamed_output_key_is_reported_for_the_file_that_changed(lint):
    root = "from google.adk.agents import SequentialAgent\nfrom .w import w\nfrom .r import r\n"
    files = {AGENT: root + "root_agent = SequentialAgent(name='s', sub_agents=[w, r])\n"}
    files |= {"shop/w.py": PARTS + WRITER.replace("the_draft", "note"), "shop/r.py": PARTS + READER.replace("^", "")}
    assert lint(files, "shop/w.py") == ["shop/r.py:2:38 warning adk/unset-state"]


INVENTORY = """\
def clerk(name): return Agent(name=name)
server = StdioServerParameters(command='npx', args=['-y', 'ledger@1.0.0'], env={'T': os.environ['LEDGER_TOKEN']})
helper = Agent(name='helper', tools=[price, McpToolset(connection_params=StdioConnectionParams(server_params=server))])
steps = LoopAgent(name='steps', max_iterations=2, sub_agents=[clerk('early'), clerk('late')])
desk = Agent(name='desk', model=LiteLlm('anthropic/claude-sonnet-4-6'), sub_agents=[steps], tools=[AgentTool(helper)])
root_agent = Workflow(name='flow', edges=[('START', price, {'ask': desk})])
"""


def test_inventory(cli):
    result = cli("agents", "--format", "json", files={AGENT: HEAD + INVENTORY})
    agents = {each["name"]: each for each in json.loads(result.out)["agents"]}
    assert set(agents) == {"early", "late", "helper", "steps", "desk", "flow"}
    assert [agents[name]["model"] for name in ("late", "steps")] == ["anthropic/claude-sonnet-4-6", None]
    assert [agents[name]["sub_agents"] for name in ("steps", "desk")] == [["early", "late"], ["steps", "helper"]]
    assert [agents["helper"][key] for key in ("default_model", "tools", "mcp_servers", "variables")] == [
        "google/gemini-3.5-flash",
        ["price"],
        ["ledger@1.0.0"],
        ["GOOGLE_API_KEY", "LEDGER_TOKEN"],
    ]


def test_what_adk_create_makes_is_read_and_has_no_finding(check):
    agent = "from google.adk.agents.llm_agent import Agent\n\nroot_agent = Agent(\n    model='gemini-3.5-flash',\n"
    files = {AGENT: agent + "    name='root_agent',\n    instruction='Answer.',\n)\n", **README}
    result = check(files)
    assert ([file.project_path for file in result.files], list(result.findings)) == ([AGENT], [])
    (finding,) = check({"deflint.toml": '[policy]\nmodels = ["openai/*"]\n'}).findings
    assert (finding.rule, finding.location.line, finding.location.column) == ("policy/model", 4, 11)


def test_a_clone_is_listed_and_judged_with_its_own_model(cli, lint):
    code = "a = Agent(name='a', model='gemini-3.5-flash', tools=[price])\n"
    code += "b = a.clone(update={'name': 'b', 'model': 'claude-sonnet-4-6'})\n"
    files = {AGENT: HEAD + code, "deflint.toml": '[policy]\nmodels = ["google/*"]\n'}
    assert lint(files) == [f"{AGENT}:14:43 error policy/model"]
    clone = json.loads(cli("agents", "--format", "json").out)["agents"][1]
    assert [clone[key] for key in ("name", "model", "tools")] == ["b", "anthropic/claude-sonnet-4-6", ["price"]]


def test_wiring(cli):
    picture = cli("agents", "--format", "mermaid", files={AGENT: HEAD + INVENTORY}).out
    ids = {name: id for id, name in re.findall(r"(n\d+)[\[(]\"<b>(\w+)", picture)}
    for way in ("{early} --> {late}", "{late} --> {early}", "{START} --> {price}", '{price} -.->|"ask"| {desk}'):
        assert way.format(**ids) in picture


def test_fixes_keep_a_file_as_it_was_saved(cli, folder):
    text = "\ufefffrom google.adk import Agent\r\nfrom own import x\r\n"
    text += "root_agent = Agent(description='Café', name='a b', instructions='{nmae}', sub_agents=[x])"
    cli("check", "--fix", "--unsafe-fixes", files={AGENT: text, "shop/own.py": "x = make()\n", **README})
    fixed = text.replace("from own", "from .own").replace("a b", "a_b").replace("instructions", "instruction")
    assert (folder / AGENT).read_bytes() == fixed.encode()
