"""The keywords of what is made for an agent: middleware, policies, knowledge, servers and messages."""

import pytest

from support import places

LANGGRAPH = """\
from langchain.agents.middleware import AgentMiddleware, PIIMiddleware, SummarizationMiddleware
from langgraph.checkpoint.memory import MemorySaver
from langgraph.func import entrypoint, task
from langgraph.types import RetryPolicy
"""
OWN = """\
from installed import model
from langchain.agents import create_agent
from langgraph.graph import StateGraph
from langgraph.prebuilt import ToolNode
class Own({}):
    def __init__(self, limit, **rest):
        super().__init__(**rest)
"""
CREWAI = """\
from crewai.knowledge.source.string_knowledge_source import StringKnowledgeSource
from crewai.mcp import MCPServerStdio


"""
ADK = """\
from google.adk.events import Event
from google.adk.models import Gemini
from google.adk.planners import BuiltInPlanner
from google.genai import types
"""


@pytest.mark.parametrize(
    ("imports", "code", "expected", "meant"),
    [
        (LANGGRAPH, 'PIIMiddleware("url", stratgy="mask")', "22 error langgraph/unknown-key", '"strategy"'),
        (LANGGRAPH, "PIIMiddleware()", "1 error langgraph/missing-key", "pii_type"),
        (LANGGRAPH, 'SummarizationMiddleware("m", triger=1)', "30 warning langgraph/unknown-key", '"trigger"'),
        (LANGGRAPH, "RetryPolicy(max_attemps=3)", "13 error langgraph/unknown-key", '"max_attempts"'),
        (LANGGRAPH, "MemorySaver(path=1)", "13 error langgraph/unknown-key", "remove it"),
        (LANGGRAPH, "@task(retry_polcy=None)\ndef step(): ...", "7 warning langgraph/unknown-key", '"retry_policy"'),
        (CREWAI, "StringKnowledgeSource()", "1 error crewai/missing-key", "content"),
        (CREWAI, 'MCPServerStdio(command="shop", arg=[])', "32 warning crewai/unknown-key", '"args"'),
        (ADK, "Gemini(retry_options=types.HttpRetryOptions(attemps=3))", "45 error adk/unknown-key", '"attempts"'),
        (ADK, "Gemini(retry_options=types.HttpRetryOptions(zone=3))", "45 warning adk/unknown-key", "newer"),
        (
            ADK,
            "BuiltInPlanner(thinking_config=types.ThinkingConfig(thinking_budgt=1))",
            "53 error adk/unknown-key",
            "g_b",
        ),
        (ADK, 'Event(content=types.Content(parts=[types.Part(txt="a")]))', "47 error adk/unknown-key", '"text"'),
        (ADK, 'Event(content=types.Content("user"))', "29 error adk/unknown-key", "by keyword"),
    ],
)
def test_fault(imports, code, expected, meant, check):
    result = check({"main.py": f"{imports}{code}\n"})
    assert places(result) == [f"main.py:5:{expected}"]
    assert meant in result.findings[0].help


@pytest.mark.parametrize(
    ("imports", "code"),
    [
        (LANGGRAPH, "from dataclasses import dataclass\n@dataclass\nclass Own(AgentMiddleware):\n  n: int\nOwn(1)"),
        (LANGGRAPH, "@task\ndef step(): ...\n@entrypoint(checkpointer=MemorySaver())\ndef flow(given): ..."),
        (LANGGRAPH, "from installed import options\nPIIMiddleware(**options)\nRetryPolicy(0.5, 2)"),
        (
            LANGGRAPH + OWN.format("ToolNode"),
            'StateGraph(dict).add_node("a", Own(limit=1)).set_entry_point("a").compile()',
        ),
        (LANGGRAPH + OWN.format("MemorySaver"), "create_agent(model, [], checkpointer=Own(limit=1))"),
        (CREWAI, 'MCPServerStdio(command="shop", args=[])\nStringKnowledgeSource(content="Open at nine.")'),
        (ADK, 'Event(content=types.Content(parts=[types.Part(inlineData=None), types.Part.from_text(text="a")]))'),
        (ADK, 'types.Part(txt="for the client, and no agent")'),
    ],
)
def test_quiet(imports, code, lint):
    assert lint({"main.py": f"{imports}{code}\n"}) == []
