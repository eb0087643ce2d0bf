"""Shapes of code that public projects have."""

import json

import pytest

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
