"""The OpenAI Agents SDK: what is reported and where, what passes, and what the inventory says."""

import pytest

from sdk_support import Script

NAMES = """Agent, AgentHooks, AgentOutputSchema, AsyncOpenAI, InputGuardrail, ModelSettings,
OpenAIChatCompletionsModel, OpenAIResponsesModel, OutputGuardrail, RunConfig, RunContextWrapper, RunHooks, Runner,
WebSearchTool, function_tool, handoff, input_guardrail, output_guardrail, set_default_openai_api,
set_default_openai_client""".replace("\n", " ")
SCRIPT = Script(
    "openai-agents",
    f"from agents import {NAMES}; from agents.mcp import MCPServerSse, MCPServerStdio; "
    "from typing import Annotated, ClassVar, Dict; import pydantic",
)
TOOL = "@function_tool\ndef book(%s): ...\n"
A = 'a = Agent("A", %s)\n'
B = 'b = Agent("B")\n'
RUN = 'Runner.run_sync(a, "Hi"%s)\n'
CHAT = 'OpenAIChatCompletionsModel("x/y", AsyncOpenAI(base_url="https://a.invalid"))'
SERVER = 's = MCPServerStdio({"command": "diary"})\n' + A % "mcp_servers=[s]"

REPORTED = [
    ("error unknown-key: params", 'MCPServerStdio(«command="diary")'),
    # Keywords
    ("error unknown-key: give it as model_settings", A % "«temperature=1"),
    ("error unknown-key: instructions", B + 'b.clone(name="C").clone(«system_prompt="x")'),
    ("error missing-key", '«Agent(instructions="x")'),
    ("error missing-key: tool_description", B + 'b.«as_tool("b")'),
    ("error unknown-key: name_override", '@function_tool(«name="x")\ndef book(): ...'),
    ("error unknown-key: run_config", A % "" + RUN % ", «config=1"),
    ("error unknown-key: 0.0.18", "# ==0.0.17\n" + A % "«prompt={}"),
    ("error unknown-key: 0.8.0", "# <0.8\n@function_tool(«needs_approval=True)\ndef book(): ..."),
    ("warning unknown-key: ignores", A % "model_settings=ModelSettings(«top_k=1)"),
    ("error unknown-key: temperature", A % 'model_settings={«"temprature": 1}'),
    ("error wrong-type: ModelSettings(", "# ==0.18.0\n" + A % '«model_settings={"temperature": 1}'),
    ("error invalid-value", A % 'tool_use_behavior=«"stop"'),
    # Kinds of value
    ("error wrong-type", TOOL % "" + A % "«tools=(book, book)"),
    ("error wrong-type: one text", A % '«instructions=("a", "b")'),
    ("warning wrong-type: does not check", "# ==0.2.6\n" + A % '«instructions=("a", "b")'),
    ("error wrong-type: instructions=", 'X = "Be brief."\n' + A % "«prompt=X"),
    ("error wrong-type: @function_tool", "# ==0.1.0\ndef book(): ...\n" + A % "tools=[«book]"),
    ("error wrong-type", A % 'tools=[«"book"]'),
    ("error wrong-type: call it", A % "tools=[«WebSearchTool]"),
    ("error wrong-type: as_tool", B + A % "tools=[«b]"),
    ("error wrong-type: under handoffs", B + A % "tools=[«handoff(b)]"),
    ("error wrong-type: under mcp_servers", A % 'tools=[«MCPServerSse({"url": "https://a.invalid"})]'),
    ("error wrong-type: @input_guardrail", "def check(a, b, c): ...\n" + A % "input_guardrails=[«check]"),
    ("error wrong-type: call it", 'def make(): return Agent("B")\nhandoff(«make)'),
    ("error wrong-type", A % "model=«AsyncOpenAI()"),
    ("error wrong-type", "class Log(RunHooks): ...\n" + A % "hooks=«Log()"),
    ("warning wrong-type", "# ==0.5.0\n@output_guardrail\ndef check(a, b, c): ...\n" + A % "input_guardrails=[«check]"),
    # Functions
    ("error context-position", TOOL % "day: str, «ctx: RunContextWrapper[int]"),
    (
        "error context-position: bound method",
        "class Desk:\n  @function_tool\n  def book(self, «c: RunContextWrapper): ...",
    ),
    ("warning untyped-context", TOOL % "«ctx, day: str"),
    ("warning untyped-context", "@function_tool\ndef book(«context): return context.context.name"),
    ("error strict-schema", TOOL % "days: list[«dict[str, int]] | None"),
    ("error strict-schema", TOOL % 'days: Annotated[«Dict, "the days"]'),
    ("error strict-schema", TOOL % "**«more"),
    ("warning strict-schema: pydantic 2.10", "# \\npydantic==2.10.6\n" + TOOL % "days: «dict"),
    ("error strict-schema", "class Day(pydantic.BaseModel):\n  notes: «dict\n" + A % "output_type=list[Day]"),
    ("error strict-schema: extra", 'class Day(pydantic.BaseModel, extra="allow"): ...\n' + A % "output_type=«Day"),
    ("error strict-schema", 'class D(pydantic.BaseModel):\n  model_config = {"extra": "allow"}\nAgentOutputSchema(«D)'),
    ("error plain-class", "class Day: ...\n" + A % "output_type=«Day"),
    ("error signature", "def «brief(ctx): return 'x'\n" + A % "instructions=brief"),
    ("error signature: exactly 2", "def «brief(ctx, agent, more=1): return 'x'\n" + A % "instructions=brief"),
    ("error signature", "@input_guardrail\ndef «check(ctx, text): ..."),
    ("error signature", "def «check(a, b, c, d): ...\nOutputGuardrail(check)"),
    ("error signature", B + "def «note(ctx, data): ...\nhandoff(b, on_handoff=note)"),
    ("error signature", B + "def «note(ctx): ...\nhandoff(b, on_handoff=note, input_type=str)"),
    ("error signature: on_handoff", B + "handoff(b, «input_type=str)"),
    ("warning lost-instructions", "def «brief(ctx, agent):\n  'Be brief.'\n" + A % "instructions=brief"),
    ("warning lost-instructions", A % '«"Be brief."'),
    # Handoffs, tools and servers
    ("warning dropped-handoff", A % 'handoffs=[«"B"]'),
    ("warning dropped-handoff: call it", 'def make(): return Agent("B")\n' + A % "handoffs=[«make]"),
    ("warning dropped-handoff", B + A % 'handoffs=[«b.as_tool("b", "B")]'),
    ("warning duplicate-name: transfer_to_a_b", A % 'handoffs=[Agent("A b"), «handoff(Agent("a_b"))]'),
    ("warning duplicate-name", B + A % 'handoffs=[b, «handoff(Agent("C"), tool_name_override="transfer_to_b")]'),
    ("warning duplicate-name", TOOL % "" + A % 'tools=[book, «Agent("Book").as_tool(None, None)]'),
    ("error hosted-tool", A % f"model={CHAT}, tools=[«WebSearchTool()]"),
    ("error hosted-tool", A % "tools=[«WebSearchTool()]" + RUN % f", run_config=RunConfig(model={CHAT})"),
    ("error hosted-tool", 'set_default_openai_api("chat_completions")\n' + A % "tools=[«WebSearchTool()]"),
    ("error unconnected-server", SERVER.replace("[s]", "[«s]") + RUN % ""),
    ("warning unconnected-server", SERVER.replace("[s]", "[«s]")),
    ("error wrong-type: @function_tool", "def book(): ...\n" + A % "" + "a.tools = [«book]"),
    ("warning wrong-type: to run", "def book(): ...\n" + A % "" + 'Agent("B", tools=[«book])\n' + RUN % ""),
    ("warning dropped-handoff", A % "" + 'a.handoffs.append(«"B")'),
    ("warning untyped-context: self", "class Desk:\n  @function_tool\n  def book(«self): ..."),
    (
        "error duplicate-name",
        A % 'handoffs=[Agent("B"), «Agent("b")]' + RUN % ', run_config=RunConfig(tool_name_collision_policy="error")',
    ),
    # Models
    ("warning model-prefix: to run", 'Agent("B", model=«"groq/x").clone(model="y")\n' + A % "" + RUN % ""),
    ("warning model-prefix: another", "import os\n" + A % 'model=os.getenv("MODEL", «"groq/x")'),
    ("warning model-prefix: later", A % 'model=«"groq/x"' + 'a.model = "y"'),
    ("error model-prefix", 'def make(model): return Agent("A", model=model)\nmake(«"groq/x")'),
    ("error model-prefix: litellm/anthropic/x", A % 'model=«"anthropic/x"' + RUN % ""),
    ("error model-prefix: litellm/groq/x", "# ==0.13.0\n" + A % 'model=«"any-llm/groq/x"'),
    ("error model-prefix", A % "" + RUN % ', run_config=RunConfig(model=«"groq/x")'),
    ("warning model-prefix: as it is written", A % 'model=«"openai:gpt-6-luna"'),
    ("warning common/missing-package: openai-agents[litellm]", "# >=0.1\n" + A % 'model=«"litellm/groq/x"'),
]
QUIET = [
    'def make(**more): return Agent(**more)\nmake(name="A")',
    B + A % "" + "a.handoffs.append(b)\nb.handoffs = [a]",
    "def book(): ...\nbook = function_tool(book)\n" + A % "tools=[book, book]",
    "from functools import partial\ndef brief(x, ctx, agent): return x\n" + A % "instructions=partial(brief, 'x')",
    "# ==0.2.6\ndef brief(ctx, agent, more=1): return 'x'\n" + A % "instructions=brief",
    "# ==0.1.0\n" + A % '"Be brief."',
    "@input_guardrail(name='x')\ndef check(a, b, c, d=1): ...\n"
    + A % "input_guardrails=[check, InputGuardrail(print)]",
    "@function_tool(strict_mode=False)\ndef book(days: dict, **more): ...",
    "from agents.tool_context import ToolContext\n@function_tool\ndef book(c: ToolContext, n=1) -> dict: ...",
    TOOL % "context, days: list[str]",
    "from pydantic.json_schema import SkipJsonSchema\n"
    + TOOL % "a: SkipJsonSchema[dict], b: Annotated[dict, pydantic.X()]",
    A % "output_type=AgentOutputSchema(dict, strict_json_schema=False)",
    "class Day(pydantic.BaseModel):\n  _a: dict\n  b: ClassVar[dict]\n  next: 'Day'\n" + A % "output_type=Day",
    "import enum, attrs\nclass Day(enum.Enum): ...\n@attrs.define\nclass Week: ...\n" + TOOL % "a: Day, b: Week",
    'from dataclasses import dataclass\n@dataclass\nclass Own(Agent):\n  town: str = ""\n'
    'Own("A", town="x").clone(town="y")',
    "class Log(AgentHooks): ...\n" + A % "hooks=Log(), tool_use_behavior={}, prompt={'id': 'x'}",
    B + A % 'handoffs=[handoff(b, is_enabled=False), handoff(b), handoff(b, tool_name_override="again")]',
    A % f"model={CHAT}",
    "# ==0.0.11\n" + A % 'model="groq/x"',
    "import own\n" + A % 'model="groq/x"' + RUN % ", run_config=RunConfig(model_provider=own.Provider())",
    "import own\n" + A % 'model="groq/x"' + RUN % ", run_config=own.CONFIG",
    "import own\n" + A % 'model="groq/x"' + RUN % ", **own.OPTIONS",
    "import own\n" + A % 'model="groq/x"' + RUN % "" + "own.Plugin(model_provider=own.Provider())",
    A % 'model="groq/x"' + RUN % ', run_config=RunConfig(model="gpt-6-luna")',
    A % 'model="ft:gpt-6-luna:org:a:1"',
    "# [litellm]\n" + A % 'model="litellm/groq/x"',
    'set_default_openai_api("responses")\n' + A % "tools=[WebSearchTool()]",
    SERVER + "async def main():\n  await s.connect()\n" + RUN % "",
    "import own\n" + SERVER + "own.start([s])\n" + RUN % "",
    SERVER + "async def main():\n  for each in a.mcp_servers: await each.connect()\n" + RUN % "",
    "import functools\ndef logged(f):\n  @functools.wraps(f)\n  def inner(*given, **more): ...\n  return inner\n"
    + A % "tools=[function_tool(logged(min)), function_tool(logged(max))]",
    "import enum, own\nclass M(enum.StrEnum):\n  X = enum.auto()\nAgent(M.X, model=M(own.X)).clone(model=M['X'])",
    "import typing\n" + A % "output_type=typing.TypedDict('Day', {})",
    "# ==0.1.0\n" + A % "tools=(WebSearchTool(),)",
    A % 'handoffs=[Agent("B", "Books piano tunings.")]',
    A % "output_type=dict" + "a.output_type = AgentOutputSchema(dict, strict_json_schema=False)",
    "if False:\n  Agent(nam='A')",
]


@pytest.mark.parametrize(("expected", "code"), REPORTED)
def test_reported(expected, code, check):
    SCRIPT.assert_reported(check, code, expected)


@pytest.mark.parametrize("code", QUIET)
def test_quiet(code, lint):
    assert lint(SCRIPT.files(code)) == []


OWN = "class Agent:\n  def __init__(self, role): ...\n"
USE = "from agents import Agent\nAgent(role='x')\n"


@pytest.mark.parametrize(
    "files",
    [
        {"agents/__init__.py": OWN, "main.py": USE},
        {"agents.py": OWN, "main.py": USE, "requirements.txt": "openai-agents\n"},
        {"lib/agents/__init__.py": OWN, "scripts/main.py": USE},
        {"agents/agent.py": OWN, "main.py": USE.replace("agents", "agents.agent")},
        {"agents/writer.py": "", "main.py": "from agents import writer\nfrom agents.reader import read\n"},
        {"main.py": "from agents.tools import search\nfrom agents import Writer\n"},
    ],
)
def test_own_package_is_not_the_sdk(files, check):
    assert check(files).files == []


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({}, "error"),
        ({"agents/writer.py": ""}, "error"),
        ({"shop/__init__.py": "", "shop/agents/__init__.py": OWN, "requirements.txt": "openai-agents\n"}, "error"),
        (
            {
                "src/agents/__init__.py": OWN,
                "src/agents/py.typed": "",
                "pyproject.toml": '[project]\nname = "openai-agents"\n',
            },
            "warning",
        ),
    ],
    ids=["alone", "beside a folder", "beside a subpackage", "in its own repository"],
)
def test_sdk_is_seen(files, level, lint):
    found = lint({**files, "main.py": "from agents import Agent\nAgent('A', role='x')\n"})
    assert found == [f"main.py:2:12 {level} openai-agents/unknown-key"]


def test_own_repository_may_have_any_name(lint):
    files = {"pyproject.toml": '[project]\nname = "openai-agents"\n', "main.py": "from agents import Runner, Agnet\n"}
    assert lint(files) == []


def test_own_module_hides_the_sdk(lint):
    found = lint({"agents.py": "from agents import Agent, Runner\n"})
    assert found == ["agents.py:1:1 error common/hidden-package"]


def test_clone_in_a_module_that_imports_only_the_agent_is_checked(lint):
    files = {**SCRIPT.files(A % ""), "more.py": "from main import a\na.clone(role='x')\n"}
    assert lint(files) == ["more.py:2:9 error openai-agents/unknown-key"]


def test_target_names_the_release(cli):
    files = SCRIPT.files(A % "prompt={}")
    assert [cli("check", "--target", f"openai-agents={each}", files=files).status for each in ("0.0.17", "0.1")] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        (A % "", {"model": None, "default_model": "openai/gpt-5.6-luna", "variables": ["OPENAI_API_KEY"]}),
        ("# <0.20\n" + A % "", {"default_model": "openai/gpt-5.4-mini"}),
        ("# ==0.2.8\n" + A % "", {"default_model": "openai/gpt-4o"}),
        ("import own\n" + A % "**own.MORE", {"model_source": "run time"}),
        (A % "" + 'RunConfig(model="gpt-5.5")', {"model_source": "run time"}),
        (A % 'model="litellm/anthropic/x"', {"model": "anthropic/x"}),
        (A % 'model="x"' + 'a.model = "y"', {"model": None, "other_models": ["openai/x", "openai/y"]}),
        (A % f"model={CHAT}", {"model": "openai/x/y", "model_hosts": ["a.invalid"]}),
        ("import openai\n" + A % 'model=OpenAIResponsesModel("x", openai.AsyncAzureOpenAI())', {"model": "azure/x"}),
        ("import own\n" + A % 'model=OpenAIResponsesModel("x", own.CLIENT)', {"model_hosts": ["?"]}),
        (
            'set_default_openai_client(AsyncOpenAI(base_url="https://a.invalid"))\n' + A % "",
            {"model_hosts": ["a.invalid"]},
        ),
        (B + A % "handoffs=[b]" + RUN % ', run_config=RunConfig(model="x")', {"name": "B", "model": "openai/x"}),
        (
            B + TOOL % "" + A % 'model="x", tools=[book], handoffs=[handoff(b)]' + 'c = a.clone(name="C")',
            {"name": "C", "model": "openai/x", "tools": ["book"], "sub_agents": ["B"]},
        ),
        (
            B + A % "tools=[WebSearchTool()]" + 'a.tools.append(b.as_tool("ask", None))\na.handoffs.extend([a])',
            {"tools": ["WebSearchTool", "ask"], "sub_agents": ["A", "B"]},
        ),
        (
            'import os, agents\nwith MCPServerStdio({"command": "uvx", "args": ["diary==1"], '
            '"env": {"K": os.environ["DIARY"]}}) as s:\n  '
            + A
            % 'mcp_servers=[s], tools=[agents.HostedMCPTool({"server_url": "https://b.invalid"})]',
            {"mcp_servers": ["b.invalid", "diary@1"], "variables": ["DIARY", "OPENAI_API_KEY"]},
        ),
        (
            'from agents.realtime import RealtimeAgent\nRealtimeAgent("A")',
            {"model_source": "default", "default_model": None},
        ),
    ],
)
def test_inventory(code, facts, cli):
    SCRIPT.assert_listed(cli, code, facts)


def test_policy_judges_the_model_of_a_run(lint):
    files = SCRIPT.files(A % 'model="gpt-6-luna"' + RUN % ', run_config=RunConfig(model="gpt-5.5")')
    assert lint({**files, "deflint.toml": '[policy]\nmodels = ["openai/gpt-6-luna"]\n'}) == [
        "main.py:3:53 error policy/model"
    ]
