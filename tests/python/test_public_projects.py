"""Shapes of code that public projects have."""

import json

import pytest

from support import places

ADK = "from google.adk.agents import BaseAgent, LlmAgent, SequentialAgent\n"
CREW = 'from crewai import Agent, Crew\npoet = Agent(role="Poet", goal="b", backstory="c")\n'
GRAPH = """\
from langgraph.graph import START, MessagesState, StateGraph
def step(state):
    {}
    return {{}}
graph = StateGraph(MessagesState).add_node(step).add_edge(START, "step").compile()
"""
STAGE = """\
class Stage(BaseAgent):
    def __init__(self, name="stage"):
        super().__init__(name=name, sub_agents=[{}])
def make(name):
    return Stage(name=name)
shared = LlmAgent(name="shared")
root_agent = SequentialAgent(name="root", sub_agents=[make("first"), make("second")])
"""
OWN_KEY = """\
class Collector(LlmAgent):
    def __init__(self, name="collector"):
        super().__init__(name=name, instruction="Keep it in state['guest_notes'].", output_key="guest_notes")
root_agent = SequentialAgent(name="root", sub_agents=[Collector()])
"""
LOOKUP = """\
import configparser
PARSER = None
def setting(key):
    global PARSER
    PARSER = configparser.ConfigParser()
    return PARSER.get("main", key)
root_agent = LlmAgent(name="a", model=setting("MODEL"))
"""
OPS = "class Ops(LlmAgent):\n    def __init__(self, **data):\n        super().__init__(**data)\n        data.pop('x')\n"
CLIENTS = "from langchain.agents import create_agent\nfrom langchain_openai import ChatOpenAI\n" + (
    "create_agent(ChatOpenAI())\n" * 3
)
BY_NAME = """\
import os
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
name = os.getenv("M", "gpt-6-luna")
{}
    create_agent(ChatAnthropic(model=name))
"""
TASKS = CREW.replace("Crew", "Crew, Task")
KICKOFF = TASKS + 'task = Task(description="{}", expected_output="b", agent=poet)\nCrew(tasks=[task]).kickoff({})\n'
LOOPED = TASKS + (
    'tasks = [Task(description="{topik}", expected_output=each, agent=poet) for each in input()]\n'
    'Crew(tasks=tasks).kickoff(inputs={"topic": "a"})\n'
)
OWN_TOOL = """\
from crewai import Agent
from crewai.tools import BaseTool
class Finder(BaseTool):
    name: str = "find"; description: str = "Find."{}
    def _run(self): ...
    def __init__(self):
        super().__init__()
        self.calls = 0
Agent(role="a", goal="b", backstory="c", tools=[Finder()])
"""
NO_BASE = f"""{CREW}\
from crewai.project import crew
class Poems:
    @crew
    def crew(self):
        return Crew(tasks=self.tasks)
"""
LATE_MODEL = """\
class Lazy(LlmAgent):
    def __init__(self):
        super().__init__(name="a", model="later")
        self.model = input()
Lazy()
"""
NAMED_TOOL = 'from agents import function_tool\n@function_tool("tides")\ndef find(port: str):\n    "Find."\n'
SQLITE = "from langgraph.checkpoint.sqlite import SqliteSaver\n"


@pytest.mark.parametrize(
    ("code", "requirements", "expected"),
    [
        (ADK + STAGE.format('LlmAgent(name=f"{name}_step")'), "", []),
        (ADK + STAGE.format("shared"), "", ["4:49 error adk/second-parent"]),
        (ADK + OWN_KEY, "", []),
        (ADK + LOOKUP, "", []),
        (ADK + OPS + "Ops(name='a b')\n", "", ["6:10 error adk/agent-name"]),
        (CREW + "store(key='agents.poet.statistics.v2.last_run')\n", "", []),
        (GRAPH.format('state["messages"] += ["a"]'), "", []),
        (GRAPH.format('state["messages"] = ["a"]'), "", ["3:11 warning langgraph/lost-change"]),
        (CLIENTS, "langchain", ["3:14 warning common/missing-package"]),
        (BY_NAME.format("if name.startswith('claude'):"), "", []),
        (BY_NAME.format("if True:"), "", ["4:23 warning common/model-provider"]),
        (CREW + "URL = 'postgresql://postgres:postgres@localhost/notes'\n", "", []),
        (CREW + "URL = 'postgresql://admin:admin@db.shop.net/notes'\n", "", ["3:27 warning common/credential"]),
        (KICKOFF.format("Write GET /books/{id}", ""), "", []),
        (KICKOFF.format("Write of {topic}", ""), "", ["4:1 warning crewai/missing-input"]),
        (KICKOFF.format("Copy `else { return }`", ""), "", []),
        (LOOPED, "", ["3:28 warning crewai/missing-input"]),
        (OWN_TOOL.format(""), "", ["8:9 error crewai/unknown-key"]),
        (OWN_TOOL.format("; calls: int = 0"), "", []),
        (NO_BASE + "Poems().crew()\n", "", ["4:7 error crewai/wrong-call"]),
        (NO_BASE, "", []),
        (NO_BASE + "Poems().crew()\n", "crewai==0.70.1", []),
        (ADK + LATE_MODEL, "", []),
        (NAMED_TOOL, "", ["2:16 warning openai-agents/unknown-key"]),
        (SQLITE, "langgraph==0.1.8", []),
        (SQLITE, "langgraph", ["1:1 warning common/missing-package"]),
    ],
)
def test_findings(code, requirements, expected, lint):
    assert lint({"main.py": code, "requirements.txt": requirements}) == [f"main.py:{each}" for each in expected]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (CREW + "Crew(memory_config={})", "remove it ("),
        ("from langchain.agents import create_react_agent", 'use "create_agent"'),
        ("from langchain.agents import create_agent\nfrom langchain.tools import Tool", "langchain_core.tools.Tool"),
        (CREW + "def make(board): ...\nCrew(agents=[make()])", '"make" is given no "board"'),
        (ADK + "LlmAgent(name='a', generate_content_config={'cached_content': True})", "give the text"),
    ],
)
def test_advice(code, said, check):
    (finding,) = check({"main.py": code}).findings
    assert said in f"{finding.message} {finding.help}"
    assert finding.repair is None


@pytest.mark.dated
@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({}, True),
        ({".env.example": "OPENAI_MODEL_NAME=ollama/qwen3\n"}, False),
        ({".env.example": "# OPENAI_MODEL_NAME=ollama/qwen3\nMODEL=ollama/qwen3\n"}, True),
        ({".env": "OPENAI_MODEL_NAME=ollama/qwen3\n", ".gitignore": ".env\n"}, True),
        ({"start.py": "import os\nos.environ['OPENAI_MODEL_NAME'] = input()\nimport main\n"}, False),
    ],
)
def test_default_model_that_the_project_overrides(files, is_reported, lint):
    found = lint({"main.py": CREW, "requirements.txt": "crewai==0.28.8\n", **files})
    assert found == (["main.py:2:8 warning common/retired-model"] if is_reported else [])


@pytest.mark.dated
def test_description_of_a_secret_field_is_no_secret(check):
    code = (
        ADK + "api_key: str = Field(description='Google key for tools')\nLlmAgent(name='a', model='gemini-2.0-flash')"
    )
    assert check({"main.py": code}).findings[0].message.startswith("Google set")


def test_advice_names_no_test_of_the_framework(check):
    files = {"main.py": CREW + "from crewai_tools import tool\n", "requirements.txt": "crewai-tools==0.45.0\n"}
    assert check(files).findings[0].help.startswith("write: from crewai.tools import tool")


@pytest.mark.parametrize(("pin", "helps"), [("", ['rename the folder to "hello_01"']), ("==2.0.0", [])])
def test_folder_that_starts_with_a_digit(pin, helps, check):
    files = {"README.md": "Run `adk web`.\n", "requirements.txt": f"google-adk{pin}\n"}
    result = check({"01_hello/agent.py": ADK + "root_agent = LlmAgent(name='a')\n", **files})
    assert [each.help for each in result.findings] == helps


def test_package_that_puts_its_folder_on_the_path(lint):
    agent = "name: dice\nmodel: gemini-flash-latest\ninstruction: Roll.\ntools:\n  - name: tools.roll\n"
    files = {"dice/root_agent.yaml": agent, "dice/tools.py": "def roll(): ...\n"}
    assert lint(files) == ["dice/root_agent.yaml:5:11 error adk/missing-module"]
    assert lint({"dice/__init__.py": "import sys\nsys.path.append(__path__[0])\n"}) == []


def test_private_key_in_a_test(lint):
    body = "".join(chr(65 + number * 7 % 26) + str(number % 7) for number in range(32))
    code = CREW + f'PEM = """-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----"""\n'
    found = lint({"main.py": code, "test_main.py": code})
    assert found == ["main.py:4:1 error common/credential", "test_main.py:4:1 warning common/credential"]


def test_made_up_password_in_a_test(lint):
    code = CREW + 'URL = "postgresql://reader:canary-7-must-not-leak@db.invalid/shop"\n'
    assert lint({"main.py": code, "test_main.py": code}) == ["main.py:3:28 warning common/credential"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"main.py": CREW.replace("poet", "agent")}, ["Poet"]),
        (
            {
                "stage.py": ADK + "class Stage(LlmAgent): ...\n",
                "registry.py": "from stage import Stage\n",
                "main.py": "from registry import Stage\nStage(name='late')\n",
            },
            ["late"],
        ),
        (
            {
                "main.py": GRAPH.format("pass"),
                "langgraph.json": '{"dependencies": ["."], "graphs": {"served": "./main.py:graph"}}',
                ".gitignore": "langgraph.json\n",
            },
            ["graph"],
        ),
    ],
)
def test_inventory(files, names, cli):
    assert [each["name"] for each in json.loads(cli("agents", "--format=json", files=files).out)["agents"]] == names


def test_framework_that_is_imported_by_name_is_named_as_unchecked(check):
    result = check({"compat.py": "from importlib import import_module\nadk = import_module('google.adk.agents')\n"})
    assert [each.framework for each in result.unchecked] == ["Google ADK"]


def test_a_long_path_keeps_its_file_name(check):
    package = "returns_desk.infrastructure.repositories.in_memory.order_repository"
    files = {"main.py": f"from {package} import Order\n{CREW}", f"{package.replace('.', '/')}.py": "Orders = 1\n"}
    result = check(files | {"returns_desk/__init__.py": ""})
    assert places(result) == ["main.py:1:81 error common/missing-import"]
    assert result.findings[0].message == '"...infrastructure/repositories/in_memory/order_repository.py" has no "Order"'


@pytest.mark.parametrize(
    ("code", "place", "ending"),
    [
        (
            CREW + 'HEADERS = {"X-API-KEY": "f3b9c07d51ae48e2b6d0917c"}\n',
            "3:25 warning common/credential",
            'as in os.environ["NAME"]; replace the credential if it was committed',
        ),
        (
            "from langchain.agents import create_agent\nfrom langchain.chat_models import init_chat_model\n\n\n"
            'create_agent(init_chat_model("max", model_provider="qwen"))\n',
            "5:52 error langgraph/model",
            'write "openai" and give base_url',
        ),
    ],
)
def test_advice_fits_what_is_written(code, place, ending, check):
    result = check({"main.py": code})
    assert places(result) == [f"main.py:{place}"]
    assert result.findings[0].help.endswith(ending)
