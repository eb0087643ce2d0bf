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
