"""Generated projects whose agents are written in Python, or are many. Each is clean."""

from __future__ import annotations

import json
from collections.abc import Callable
from itertools import pairwise

Files = dict[str, str]

_PROMPTS = (
    'MODEL = "{}"\nRULES = """Answer questions about returns.\nDecide the simple cases, and pass on the rest."""\n'
)
_TOOL = '''def find_order(number: str) -> str:
    """Look up an order by its number."""
    return f"Order {number} left on Monday."
'''


def crewai(tasks: int = 3) -> Files:
    code = """from crewai import Agent, Crew, Task

from prompts import MODEL, RULES
from tools import find_order

clerk = Agent(role="Clerk", goal="Settle returns", backstory=RULES, llm=MODEL, tools=[find_order])
step0 = Task(description="Read order {number}.", expected_output="A summary.", agent=clerk)
"""
    step = 'step{0} = Task(description="Do step {0}.", expected_output="A note.", agent=clerk, context=[step{1}])\n'
    code += "".join(step.format(number, number - 1) for number in range(1, tasks))
    code += f"crew = Crew(agents=[clerk], tasks=[{', '.join(f'step{number}' for number in range(tasks))}])\n"
    return {
        "main.py": code + 'crew.kickoff(inputs={"number": "4711"})\n',
        "prompts.py": _PROMPTS.format("ollama/llama3.1"),
        "tools.py": f"from crewai.tools import tool\n\n\n@tool\n{_TOOL}",
        "requirements.txt": "crewai\n",
    }


def adk(agents: int = 3) -> Files:
    code = "from google.adk.agents import LlmAgent, SequentialAgent\n\n"
    code += "from .prompts import MODEL, RULES\nfrom .tools import find_order\n\n"
    step = (
        'step{0} = LlmAgent(name="step{0}", model=MODEL, instruction={1}, tools=[find_order], output_key="note{0}")\n'
    )
    code += "".join(step.format(n, f'"Check {{note{n - 1}}}."' if n else "RULES") for n in range(agents))
    code += f'root_agent = SequentialAgent(name="desk", sub_agents=[{", ".join(f"step{n}" for n in range(agents))}])\n'
    return {
        "desk/__init__.py": "from . import agent\n",
        "desk/agent.py": code,
        "desk/prompts.py": _PROMPTS.format("gemini-flash-latest"),
        "desk/tools.py": _TOOL,
        "requirements.txt": "google-adk\n",
    }


def langgraph(nodes: int = 3) -> Files:
    code = """from typing import TypedDict

from langgraph.graph import END, START, StateGraph

from prompts import RULES
from tools import find_order


class State(TypedDict):
    number: str
    note: str


"""
    step = 'def step{0}(state: State):\n    return {{"note": RULES + find_order(state["number"])}}\n\n\n'
    code += "".join(map(step.format, range(nodes))) + "builder = StateGraph(State)\n"
    code += "".join(map('builder.add_node("step{0}", step{0})\n'.format, range(nodes)))
    way = ["START", *(f'"step{number}"' for number in range(nodes)), "END"]
    code += "".join(f"builder.add_edge({source}, {target})\n" for source, target in pairwise(way))
    return {
        "graph.py": code + "graph = builder.compile()\n",
        "prompts.py": _PROMPTS.format("ollama:llama3.1"),
        "tools.py": _TOOL,
        "requirements.txt": "langgraph\n",
        "langgraph.json": json.dumps({"dependencies": ["."], "graphs": {"desk": "./graph.py:graph"}}),
    }


FRAMEWORKS: dict[str, Callable[..., Files]] = {"CrewAI": crewai, "ADK": adk, "LangGraph": langgraph}
"""Each makes a project of three tasks, agents or nodes, or of as many as it is given."""


def with_imports(count: int) -> Files:
    """A crew whose agent's backstory is put together from a constant in each of many modules."""
    files = crewai() | {f"texts/part{number}.py": f'PART{number} = "Rule {number}."\n' for number in range(count)}
    imports = "".join(f"from texts.part{number} import PART{number}\n" for number in range(count))
    rules = f'RULES = " ".join([{", ".join(f"PART{number}" for number in range(count))}])\n'
    return files | {"prompts.py": f'{imports}MODEL = "ollama/llama3.1"\n{rules}'}


def json_crew(agents: int) -> Files:
    names = [f"clerk{number}" for number in range(agents)]
    tasks = [
        {"name": f"do_{name}", "description": "Work.", "expected_output": "Text.", "agent": name} for name in names
    ]
    agent = {"goal": "Settle returns", "backstory": "You have done it for years."}
    files = {f"agents/{name}.json": json.dumps({"role": name, **agent}, indent=2) for name in names}
    return files | {"crew.json": json.dumps({"agents": names, "tasks": tasks}, indent=2)}


def copies(files: Files, count: int) -> Files:
    return {f"team{n // 100}/project{n}/{name}": text for n in range(count) for name, text in files.items()}
