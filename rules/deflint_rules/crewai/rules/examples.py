"""Small crews for the rules' examples."""

from __future__ import annotations

from deflint.api import Example

_CLASS = """\
from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task


@CrewBase
class Bakery:
    @agent
    def baker(self):
        return Agent(config=self.agents_config["baker"])

    @task
    def plan(self):
        return Task(config=self.tasks_config["plan"])

    @task
    def bake(self):
        return Task(config=self.tasks_config["bake"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
"""
BAKER = "baker:\n  role: Baker\n  goal: Bake good bread\n  backstory: You rise at four.\n"
PLAN = "plan:\n  description: Plan the loaves.\n  expected_output: A list.\n  agent: baker\n"
BAKE = "bake:\n  description: Write the recipes.\n  expected_output: Recipes.\n  agent: baker\n"
KICKOFF = '\n\nBakery().crew().kickoff(inputs={"flour": "rye"})\n'


def bakery(*, baker: str = "", plan: str = "", bake: str = "", code: str = "") -> Example:
    """A clean crew, with lines added to an entry or to the module."""
    return {
        "crew.py": _CLASS + code,
        "config/agents.yaml": BAKER + baker,
        "config/tasks.yaml": PLAN + plan + BAKE + bake,
    }


def python_crew(*, top: str = "", agent: str = "", task: str = "", crew: str = "", inputs: str = "") -> Example:
    """A clean crew in plain Python, with lines before it, or with text added to one of its calls."""
    return {
        "main.py": f"""from crewai import Agent, Crew, Task

{top}baker = Agent(role="Baker", goal="Bake good bread", backstory="You rise at four."{agent})
plan = Task(description="Plan the loaves.", expected_output="A list.", agent=baker{task})
Crew(agents=[baker], tasks=[plan]{crew}).kickoff({inputs})
"""
    }


def json_crew(*, baker: str = "", bake: str = "", crew: str = "") -> Example:
    """A clean JSON crew, with a member added to its agent, its second task or itself."""
    baker, bake, crew = (f"\n{' ' * width}{text}," * bool(text) for text, width in ((baker, 2), (bake, 6), (crew, 2)))
    return {
        "crew.jsonc": f"""{{{crew}
  "agents": ["baker"],
  "tasks": [
    {{"name": "plan", "description": "Plan the loaves.", "expected_output": "A list.", "agent": "baker"}},
    {{{bake}
      "description": "Write the recipes.", "expected_output": "Recipes.", "agent": "baker"
    }}
  ]
}}
""",
        "agents/baker.jsonc": f"""{{{baker}
  "role": "Baker", "goal": "Bake good bread", "backstory": "You rise at four."
}}
""",
    }


_FLOW = """\
schema: crewai.flow/v1
name: Orders
methods:
  count:
    start: true
    do: {call: expression, expr: size(state.orders)}
  report:
    listen: count
    do: {call: expression, expr: outputs.count > 0}
"""


def flow(methods: str = "") -> Example:
    """A clean flow, with lines added at its end."""
    return {"flow.yaml": _FLOW + methods}
