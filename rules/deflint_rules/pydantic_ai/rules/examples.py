"""The project that the rules' examples change."""

from deflint.api import Example
from deflint_rules.common.standard import changed

GOOD = {
    "main.py": """\
from pydantic_ai import Agent, RunContext, Tool

tuner = Agent("openai:gpt-6-luna", deps_type=dict, instructions="Book piano tunings.")


@tuner.instructions
def caller(ctx: RunContext[dict]) -> str:
    return f"The caller is {ctx.deps['name']}."


@tuner.tool
def book(ctx: RunContext[dict], day: str) -> str:
    return f"Booked for {day}"


tuner.run_sync("Is Monday free?", deps={"name": "the school"})
"""
}


def with_change(old: str, new: str) -> Example:
    return changed(GOOD, old, new)
