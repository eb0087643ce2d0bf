"""The project that the rules' examples change."""

from deflint.api import Example
from deflint_rules.common.standard import changed

GOOD = {
    "main.py": """\
from agents import Agent, RunContextWrapper, Runner, function_tool


@function_tool
def book(ctx: RunContextWrapper, day: str) -> str:
    return f"{ctx.context} is booked for {day}"


tuner = Agent(name="Tuner", instructions="Book piano tunings.", model="gpt-6-luna", tools=[book])
desk = Agent(name="Desk", handoffs=[tuner])
Runner.run_sync(desk, "Is Monday free?")
"""
}


def with_change(old: str, new: str) -> Example:
    return changed(GOOD, old, new)
