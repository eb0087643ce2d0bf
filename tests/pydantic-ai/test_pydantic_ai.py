"""Pydantic AI: what is reported and where, what passes, and what the inventory says."""

import re

import pytest

from deflint_rules.common.python.releases import Presence
from deflint_rules.common.requirements import Release
from deflint_rules.pydantic_ai import data
from sdk_support import Script

SCRIPT = Script(
    "pydantic-ai",
    "from pydantic_ai import Agent, RunContext, Tool; from pydantic_ai.toolsets import FunctionToolset; "
    "from pydantic_ai.settings import ModelSettings",
)
A = 'a = Agent("test", %s)\n'
BOOK = "def book(%s): ...\n"
BRIEF = "@a.instructions\ndef brief(ctx): return %s\n"
OPENAI = (
    "from pydantic_ai.models.openai import OpenAIChatModel; from pydantic_ai.providers.openai import OpenAIProvider\n"
)
FALLBACK = "from pydantic_ai.models.fallback import FallbackModel\n"

REPORTED = [
    # Keywords and releases
    ("error unknown-key: output_type", "# ==0.6.0\n" + A % "«result_type=str"),
    ("error unknown-key: toolsets", "# >=1\n" + A % "«mcp_servers=[]"),
    ("error unknown-key: capabilities=[Instrumentation", "# >=1\n" + A % "«instrument=True"),
    ("warning unknown-key: nothing says", A % "«instrument=True"),
    ("error unknown-key", A % '«"Be brief."'),
    ("error unknown-key", A % "" + 'a.run_sync("Hi", «dep=1)'),
    ("error unknown-key: provider=", OPENAI + 'OpenAIChatModel("x", «base_url="https://a.invalid")'),
    ("error common/not-in-release: OpenAIChatModel", "# >=1\nfrom pydantic_ai.models.openai import «OpenAIModel"),
    ("error common/not-in-release: MCPToolset", "# >=1\nfrom pydantic_ai.mcp import «MCPServerStdio"),
    ("error common/not-in-release: GoogleModel", "# >=1\nfrom «pydantic_ai.models.gemini import GeminiModel"),
    ("warning unknown-key: temperature", A % 'model_settings={«"temprature": 1}'),
    ("warning unknown-key", A % "" + 'a.run("Hi", model_settings=ModelSettings(«max_output_tokens=1))'),
    # Models
    ("error model-name: groq:x", 'for model in ("test", «"groq/x"):\n    Agent(model)'),
    ("error model-name: openai:gpt-6-luna", '# >=1\nAgent(«"gpt-6-luna")'),
    ("warning model-name: nothing says", 'Agent(«"gpt-6-luna")'),
    ("error model-name: provider:name", '# <2\nAgent(«"llama3")'),
    ("error model-name: groq:openai/x", 'Agent(«"groq/openai/x")'),
    ("error model-name: google:x", 'Agent(«"gemini:x", defer_model_check=True)'),
    ("error model-name: google-gla:x", '# <2\nAgent(«"gemini:x")'),
    ("error model-name: google-cloud:x", '# >=2\nAgent(«"google-vertex:x")'),
    ("error model-name: xai:x", '# >=2\nAgent(«"grok:x")'),
    ("error model-name: anthropic:x", FALLBACK + 'Agent(FallbackModel("test", «"Antropic:x"))'),
    ("error model-name: it came with", '# ==1.0.0\nAgent(«"xai:x")'),
    ("error model-name", 'Agent().run_sync("Hi", model=«"openai/x")'),
    ("warning model-name: knows only", '# >=9\nAgent(«"acme:x")'),
    ("warning common/missing-package: pydantic-ai[groq]", '# >=2\nAgent(«"groq:x")'),
    ("warning common/missing-package: pydantic-ai-slim[openai]", '# -slim\nAgent(«"ollama:x")'),
    ("error no-model", 'a = Agent()\na.run_sync("Hi", model="test")\na.«run_sync("Hi")'),
    # Tools
    ("error tool-context: tool_plain", A % "" + "@a.tool\n" + BOOK % "«day: str"),
    ("error tool-context", A % "" + "@a.tool(retries=2)\ndef «book(): ..."),
    ("error tool-context: use .tool", A % "" + "@a.tool_plain\n" + BOOK % "«ctx: RunContext[int]"),
    ("error tool-context", "s = FunctionToolset()\n@s.tool\n" + BOOK % "«day: str"),
    ("error tool-context: takes_ctx", BOOK % "«day: str" + "Tool(book, takes_ctx=True)"),
    ("error tool-context: first", BOOK % "day, «ctx: RunContext" + "FunctionToolset([book])"),
    ("warning untyped-context", BOOK % "«ctx, day: str" + A % "tools=[book]"),
    ("error duplicate-tool", BOOK % "" + A % 'tools=[book, «Tool(print, name="book")]'),
    ("error duplicate-tool", BOOK % "" + A % "tools=[book], toolsets=[FunctionToolset([«book])]"),
    ("error duplicate-tool", A % "" + "@a.tool_plain\n" + BOOK % "" + "@«a.tool_plain\n" + BOOK % ""),
    ("error wrong-type", A % 'tools=[«"book"]'),
    ("error wrong-type: runs the agent", A % 'tools=[«Agent("test")]'),
    ("error wrong-type: under toolsets", A % 'tools=[«FunctionToolset().prefixed("x")]'),
    ("error wrong-type: in a list", BOOK % "" + A % "tools=«book"),
    ("error wrong-type", BOOK % "" + A % "toolsets=[«Tool(book)]"),
    ("error plain-class", "class Day: ...\n" + A % "output_type=[str, «Day]"),
    ("error plain-class", "class Day: ...\n" + BOOK % "days: list[«Day]" + A % "tools=[book]"),
    # Prompts
    ("error wrong-type: instructions=", BOOK % "" + A % "system_prompt=«book"),
    ("error signature", "def «brief(ctx, agent): return 'x'\n" + A % 'instructions=["x", brief]'),
    ("warning lost-instructions", A % "" + "@a.system_prompt\ndef «brief():\n  text = 'x'"),
    ("error missing-deps", A % "" + BRIEF % "ctx.deps.name" + 'a.run_sync("Hi", deps=print)\na.«run_sync("Hi")'),
    ("error missing-deps: deps.name", A % "" + BRIEF % "ctx.deps.name.title()" + 'a.«run("Hi", deps={"name": "x"})'),
    ('error model-name: "deepseek"', OPENAI + 'OpenAIChatModel("x", provider=«"deepsek")'),
    ("error duplicate-tool", BOOK % "" + A % "toolsets=[FunctionToolset([book, «book])]"),
    ("error wrong-type: comma", 'a = Agent("test"),\n«a.run_sync("Hi")'),
    ("warning model-name: another", 'import os\nAgent(os.getenv("MODEL", «"openai/x"))'),
    ("error model-name", 'def make(model): return Agent(model)\nmake(«"openai/x")'),
    ("error tool-context", "def equip(a):\n  @a.tool\n  " + BOOK % "«day: str" + 'equip(Agent("test"))'),
    ("error common/not-in-release", "# >=1\n" + A % "" + "@a.«result_validator\n" + BOOK % "result"),
]
QUIET = [
    "# <2\n" + A % "mcp_servers=[], instrument=True, history_processors=[], builtin_tools=[], output_retries=1",
    "# ==0.5.1\n" + A % "result_type=str",
    '# <2\nAgent("gpt-6-luna"); Agent("google-gla:x"); Agent("groq:x"); Agent("grok:x")',
    '# >=2\nAgent("openai-chat:x"); Agent("google-cloud:x"); Agent("ollama:x:8b"); Agent("gateway/openai:x")',
    '# -slim[groq]\\nopenai\nAgent("groq:x"); Agent("azure:x")',
    'a = Agent("own", defer_model_check=True)\na.run_sync("Hi", model="test")',
    'import own\nAgent("own", capabilities=[own.Models()])',
    "a = Agent()",
    "import functools\ndef logged(f):\n  @functools.wraps(f)\n  def inner(*given, **more): ...\n  return inner\n"
    + A % "tools=[logged(min), logged(max)]",
    "def make(name):\n  def f(): ...\n  f.__name__ = name\n  return f\n" + A % "tools=[make('x'), make('y')]",
    "import own\n"
    + A % "tools=[Tool(own.make()), Tool(own.make()), Tool(lambda: 1, **own.X), Tool(lambda: 2, **own.Y)]",
    'agents = Agent("test"),\nagents.count(1)\nagents[0].run_sync("Hi")',
    A % "" + BRIEF % "ctx.deps.get('name')" + 'a.run_sync("Hi", deps={})',
    'import own\na = Agent()\nown.prepare(a)\na.run_sync("Hi")',
    'a = Agent()\nwith a.override(model="test"):\n  a.run_sync("Hi")',
    'a = Agent()\na.model = "test"\na.run_sync("Hi")',
    'import own\nAgent().run_sync("Hi", **own.MORE)',
    A % 'model_settings={"anthropic_thinking": {}, "openai_store": True, "temperature": 1}',
    "class Desk:\n  def book(self, ctx: RunContext, days: dict): ...\n" + A % "tools=(Desk().book, print)",
    A % "" + "@a.tool\n" + BOOK % "ctx, day: str",
    "import own\nCtx = RunContext[int]\n" + A % "" + "@a.tool\n" + BOOK % "c: Ctx" + "@a.tool\ndef b(c: own.Ctx): ...",
    A % "" + "@a.tool\n" + BOOK % "c: 'RunContext[int]'",
    "# <2\ns = FunctionToolset()\n@s.tool\n" + BOOK % "day: str",
    A % "" + "@a.system_prompt\ndef one(): return 'x'\n@a.instructions\ndef two(ctx, more=1) -> None: ...",
    "from pydantic_ai import ToolOutput\n" + BOOK % "" + A % "output_type=[book, ToolOutput(dict), list[int]]",
    BOOK % "" + A % 'tools=[book], toolsets=[FunctionToolset([book]).prefixed("x")]',
    "import own\n" + A % "" + "if own.X:\n  @a.tool_plain\n  " + BOOK % "" + "else:\n  @a.tool_plain\n  " + BOOK % "",
    "def make(): return Agent('test')\n" + BOOK % "" + "make().tool_plain(book)\nmake().tool_plain(book)",
    A % "" + BRIEF % "ctx.deps.name if ctx.deps else 'x'" + 'a.run_sync("Hi")',
    A % "" + BRIEF % "ctx.deps and ctx.deps.name" + 'a.run_sync("Hi")',
    A % "" + BRIEF % "f'{ctx.deps}'" + 'a.run_sync("Hi")',
    A % ""
    + "@a.instructions\ndef brief(ctx):\n  assert ctx.deps\n  if not ctx.deps: return 'x'\n  return ctx.deps.name\n"
    + 'a.run("Hi")',
]


@pytest.mark.parametrize(("expected", "code"), REPORTED)
def test_reported(expected, code, check):
    SCRIPT.assert_reported(check, code, expected)


@pytest.mark.parametrize("code", QUIET)
def test_quiet(code, lint):
    assert lint(SCRIPT.files(code)) == []


def test_two_scripts_may_each_add_a_tool_of_one_name(lint):
    script = "from main import a\n@a.tool_plain\n" + BOOK % ""
    assert lint({**SCRIPT.files(A % ""), "one.py": script, "two.py": script}) == []


def test_tool_in_a_module_that_imports_only_the_agent_is_checked(lint):
    script = "from main import a\n@a.tool\n" + BOOK % "day: str"
    assert lint({**SCRIPT.files(A % ""), "tools.py": script}) == ["tools.py:3:10 error pydantic-ai/tool-context"]


def test_package_that_the_lock_file_lacks_is_an_error(lint):
    lock = '[[package]]\nname = "pydantic-ai"\nversion = "2.85.0"\n'
    files = {**SCRIPT.files('Agent("groq:x")'), "uv.lock": lock}
    assert lint(files) == ["main.py:2:7 error common/missing-package"]


def test_advice_names_only_what_the_newest_release_has():
    hints = " ".join(data.HINTS[data.AGENT].values())
    names = [f"pydantic_ai.capabilities.{name}" for name in re.findall(r"capabilities=\[(\w+)", hints)]
    names += re.findall(r"pydantic_ai[\w.]+", " ".join(data.REPLACED.values()))
    newest = Release("pydantic-ai", data.TABLE.newest)
    assert len(names) > 15
    assert [name for name in names if data.TABLE.has(name, newest).presence is not Presence.PRESENT] == []


def test_target_names_the_release(cli):
    files = SCRIPT.files(A % "instrument=True")
    assert [cli("check", "--target", f"pydantic-ai={each}", files=files).status for each in "12"] == [0, 1]


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        ('a = Agent("openai-responses:x")', {"model": "openai/x", "variables": ["OPENAI_API_KEY"]}),
        ('a = Agent("ollama:llama3:8b")', {"model": "ollama/llama3:8b"}),
        ('a = Agent("moonshotai:x")', {"model": "moonshotai/x"}),
        ('a = Agent("gateway/anthropic:x")', {"model": "anthropic/x"}),
        ("a = Agent()", {"model": None, "model_source": "run time"}),
        ('a = Agent()\na.run("Hi", model="groq:x")', {"model": "groq/x"}),
        (A % "", {"model_source": "none"}),
        (
            FALLBACK + 'a = Agent(FallbackModel("groq:x", "xai:y"))',
            {"model": None, "other_models": ["groq/x", "xai/y"]},
        ),
        (OPENAI + 'a = Agent(OpenAIChatModel("x", provider="deepseek"))', {"model": "deepseek/x"}),
        (
            OPENAI + 'a = Agent(OpenAIChatModel("x", provider=OpenAIProvider("https://a.invalid")))',
            {"model": "openai/x", "model_hosts": ["a.invalid"]},
        ),
        (
            'b = Agent("test", name="B")\ns = FunctionToolset()\n'
            '@s.tool_plain(name="ask")\ndef f(): return b.run("Hi")\n'
            + BOOK % ""
            + A % "tools=[book], toolsets=[s.filtered(print)]",
            {"tools": ["ask", "book"], "sub_agents": ["B"]},
        ),
        (
            "# <2\nfrom pydantic_ai.mcp import MCPServerSSE, MCPServerStdio\n"
            + A % 'toolsets=[MCPServerStdio("uvx", ["diary==1"])], mcp_servers=[MCPServerSSE("https://b.invalid")]',
            {"mcp_servers": ["b.invalid", "diary@1"], "tools": []},
        ),
    ],
)
def test_inventory(code, facts, cli):
    SCRIPT.assert_listed(cli, code, facts)
