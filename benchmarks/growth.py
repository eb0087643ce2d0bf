"""Ten times as many misspelt names, each among ten times as many right ones, take at most 12 times as long."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.measuring import Row, compare, faulty_check
from benchmarks.projects import CAXTON, HOLODECK, OBJECTSTACK, skill, write_files

_FEW, _MANY, _TARGET = 190, 1900, 12
"""Among more than 2,000 names nothing is guessed, which would be no test."""

Names = Sequence[str]
Files = dict[str, str]


def _slip(name: str) -> str:
    return name.replace("order", "odrer")


def _files(names: Names) -> Files:
    agents = {f"{n}.yaml": HOLODECK.replace("inline: Answer briefly.", f"file: prompts/{_slip(n)}.md") for n in names}
    return agents | {f"prompts/{name}.md": "Answer briefly.\n" for name in names}


def _functions(names: Names) -> Files:
    tool = "tools:\n- {{name: tool, type: function, description: Looks up., file: tools.py, function: {}}}\n"
    agents = {f"{name}.yaml": HOLODECK + tool.format(_slip(name)) for name in names}
    return agents | {"tools.py": "".join(f"def {name}(): ...\n" for name in names)}


def _tools(names: Names) -> Files:
    tool = {"label": "Tool", "description": "Looks up.", "parameters": {"type": "object"}}
    tools = {f"tools/{name}.tool.json": json.dumps({"name": name, **tool}) for name in names}
    return OBJECTSTACK | tools | {f"skills/{name}.skill.json": skill(f"use_{name}", _slip(name)) for name in names}


def _wrapped_tools(names: Names) -> Files:
    tool = "name: shop/{}\ndescription: Looks up.\nsource: mcp\nmcp_server: shop\nmcp_tool_name: find\n"
    check = (
        "name: checks/is_{}\ndescription: Holds.\nmode: required\nwraps: shop/{}\n"
        "transform: |\n  def transform(output):\n      return {{'passed': True}}\n"
    )
    half = names[::2]  # Tools and validations share one namespace.
    tools = {f"tools/{name}.yaml": tool.format(name) for name in half}
    return tools | {f"validations/{name}.yaml": check.format(name, _slip(name)) for name in half}


def _capabilities(names: Names) -> Files:
    dashed = (name.replace("_", "-") for name in names)
    return {f"{name}.toml": CAXTON.replace("help", name) + f'requires = ["{_slip(name)}"]\n' for name in dashed}


def _agents(names: Names) -> Files:
    members = "".join(
        f'    @agent\n    def {name}(self):\n        return Agent(config=self.agents_config["{name}"])\n'
        for name in names
    )
    task = "do_{}:\n  description: Work.\n  expected_output: Text.\n  agent: {}\n"
    return {
        "crew.py": "from crewai import Agent\nfrom crewai.project import CrewBase, agent\n"
        f"@CrewBase\nclass Shop:\n{members}",
        "config/agents.yaml": "".join(f"{name}:\n  role: Clerk\n  goal: Help\n  backstory: Kind\n" for name in names),
        "config/tasks.yaml": "".join(task.format(name, _slip(name)) for name in names),
    }


def _sub_agents(names: Names) -> Files:
    agent = "name: {}\nmodel: gemini-3.5-flash\ninstruction: Help.\n"
    leads = {
        f"shop/lead_{name}.yaml": agent.format("lead") + f"sub_agents:\n- config_path: desks/{_slip(name)}.yaml\n"
        for name in names
    }
    return leads | {f"shop/desks/{name}.yaml": agent.format(name) for name in names}


_KINDS: dict[str, Callable[[Names], Files]] = {
    "Files (HoloDeck)": _files,
    "Functions (HoloDeck)": _functions,
    "Tools (ObjectStack)": _tools,
    "Tools (CleverAgents)": _wrapped_tools,
    "Capabilities (Caxton)": _capabilities,
    "Agents (CrewAI)": _agents,
    "Agents (ADK)": _sub_agents,
}


def measure(scratch: Path, rounds: int) -> Iterator[Row]:
    for work, make in _KINDS.items():
        # Numbered names are the hard case: each is within two edits of hundreds of the others.
        projects = ((scratch / work / str(n), make([f"find_order_{i}" for i in range(n)])) for n in (_FEW, _MANY))
        status = int(make not in (_tools, _wrapped_tools, _capabilities))  # Those give warnings.
        jobs = (faulty_check(write_files(*project), "did you mean", status=status) for project in projects)
        few, many = (timing.processor_seconds for timing in compare(rounds, *jobs))
        measured = f"{_FEW} names: {few:.2f} s; {_MANY:,}: {many:.2f} s"
        yield Row(work, measured, f"{many / few:.1f}x the time", f"at most {_TARGET}x", many <= _TARGET * few)
