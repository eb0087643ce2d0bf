"""Imports and attributes, against the real tables."""

import pytest

from conformance.releases.tables import sources
from deflint.api import ERROR, WARNING, Options, open_file
from deflint_rules.common.python.framework import Framework
from deflint_rules.common.python.offered import unoffered
from deflint_rules.common.python.releases import Table
from support import write_files

TABLES = [Table(source.path, name, roots=tuple(source.roots)) for name, source in sources().items()]
REPLACED = {"langchain.chains": "install langchain-classic"}
ALL = Framework("all", tuple(table.roots[0] for table in TABLES), TABLES, replaced=REPLACED)
GRAPH = "from langgraph.graph import StateGraph\n"
CHAIN = "from langchain.chains import LLMChain"
TRIED = "try:\n    {}\nexcept ImportError:\n    {}"


def problems(folder, code, requirements, **others):
    files = {"main.py": code + "\n", "requirements.txt": requirements + "\n"}
    write_files(folder, files | {name.replace("__", "/", 1) + ".py": text for name, text in others.items()})
    return list(unoffered(open_file("main.py", Options()), ALL))


@pytest.mark.parametrize(
    ("code", "requirements", "level", "at", "help"),
    [
        ("from crewai import Agent, BaseTool", "", ERROR, "BaseTool", "from crewai.tools import BaseTool"),
        ("from crewai import SerperDevTool", "", ERROR, "SerperDevTool", "from crewai_tools import"),
        ("from crewai import LLM", "crewai==0.51.1", ERROR, "LLM", "it came with crewai 0.6"),
        ("from crewai import Zzqx", "", WARNING, "Zzqx", "may be new"),
        ("from crewai import Agnet", "crewai==9.0", ERROR, "Agnet", 'did you mean "Agent"'),
        ("from crewai import BaseTool", "crewai==9.0", WARNING, "BaseTool", "knows only up to"),
        ("import crewai\ncrewai.Agnet()", "", ERROR, "Agnet", 'did you mean "Agent"'),
        ("from crewai import Process\nProcess.SEQUENTIAL", "", ERROR, "SEQUENTIAL", '"sequential"'),
        ("from crewai import Process\nProcess.parallel", "", ERROR, "parallel", "check the name"),
        ("from crewai import Pipeline", "crewai>=0.5", ERROR, "Pipeline", "crewai>=0.5, which installs 1."),
        ("from crewai import Crew\nCrew().kickof()", "", ERROR, "kickof", '"kickoff"'),
        ("import google.adk.models.litellm", "", ERROR, "google.adk.models.litellm", "models.lite_llm"),
        (GRAPH + "b = StateGraph(dict)\nb.add_conditional_edge()", "", ERROR, "add_conditional_edge", "_edges"),
        (CHAIN, "langchain>=0.1", ERROR, "langchain.chains", "install langchain-classic (langchain 0.3.30 had"),
        (CHAIN, "", WARNING, "langchain.chains", "nothing says which release"),
        (CHAIN, "langchain\nlangchain-core==0.2.1", WARNING, "langchain.chains", "langchain-core may hold"),
        (CHAIN, "langchain>=1\nlangchain-core==1.0.1", ERROR, "langchain.chains", "langchain-classic"),
        ("def later():\n    from crewai import BaseTool", "", WARNING, "BaseTool", "may not run"),
        ("from agents import Agent, Runer", "", ERROR, "Runer", '"Runner"'),
        ("from google.adk.models.lite_llm import LiteLLM", "", ERROR, "LiteLLM", 'did you mean "LiteLlm"'),
        ("from langgraph.constants import Start", "", WARNING, "Start", 'did you mean "START"'),
        (TRIED.format("from crewai import BaseTool", "pass"), "", WARNING, "BaseTool", "may go on without it"),
        (TRIED.format("from google.adk.tools import zzqx", "pass"), "", WARNING, "zzqx", "may be new"),
    ],
)
def test_what_the_release_lacks(folder, code, requirements, level, at, help):
    (problem,) = problems(folder, code, requirements)
    assert (problem.level or ERROR, problem.at.text, problem.at.start) == (level, at, code.rindex(at))
    assert help in problem.help


@pytest.mark.parametrize(
    ("code", "requirements", "others"),
    [
        (CHAIN, "langchain<1", {}),
        (TRIED.format("from crewai import BaseTool", "from crewai.tools import BaseTool"), "", {}),
        (TRIED.format(CHAIN, "pass"), "langchain>=1", {}),
        ("from google.adk.models.lite_llm import acompletion", "", {}),
        ("from langgraph.constants import INTERRUPT, Send", "", {}),
        ("from langchain.llms import OpenAI", "langchain==0.2.1", {}),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from crewai import BaseTool", "", {}),
        ("from langgraph.checkpoint.sqlite import SqliteSaver", "langgraph", {}),
        ("from crewai.tools import *\nfrom crewai._own import Thing", "", {}),
        ("from agents import Runer", "", {}),
        ("from agents.writer import Runer", "openai-agents", {"agents____init__": ""}),
        (GRAPH + "class Mine(StateGraph):\n    add_nodes = print\nMine(dict).add_nodes()", "", {}),
        (GRAPH + "b = StateGraph(dict)\nb.add_nodes = print\nb.add_nodes()", "", {}),
        ("from crewai import Crew\nCrew().model_dump()\nCrew().kickoff().anything()", "", {}),
    ],
)
def test_quiet(folder, code, requirements, others):
    assert problems(folder, code, requirements, **others) == []


def test_the_release_is_that_of_whichever_package_is_required(folder):
    write_files(folder, {"main.py": "", "requirements.txt": "pydantic-ai-slim\n"})
    table = Table(sources()["pydantic-ai-slim"].path, "pydantic-ai", "pydantic-ai-slim", roots=("pydantic_ai",))
    assert [file.name for file in table.release(open_file("main.py", Options())).files] == ["requirements.txt"]


@pytest.mark.parametrize(
    ("code", "fixed"),
    [
        ("from crewai import (BaseTool as T, Task)", "from crewai import Task\nfrom crewai.tools import BaseTool as T"),
        ("from crewai import Agnet\nAgnet()", "from crewai import Agent\nAgent()"),
        ("from google.adk.models.litellm import LiteLlm", "from google.adk.models.lite_llm import LiteLlm"),
        ("from langgraph.checkpoint import MemorySaver", "from langgraph.checkpoint.memory import MemorySaver"),
    ],
)
def test_fixes(folder, code, fixed):
    (problem,) = problems(folder, code, "langgraph")
    for place, text in reversed(problem.fix.edits):
        code = code[: place.start] + text + code[place.end :]
    assert code == fixed
