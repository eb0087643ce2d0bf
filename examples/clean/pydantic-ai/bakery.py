from dataclasses import dataclass

from pydantic_ai import Agent, RunContext


@dataclass
class Shop:
    name: str
    loaves: int


counter = Agent("openai:gpt-6-luna", deps_type=Shop, instructions="Take orders for bread.")


@counter.instructions
def shop_name(ctx: RunContext[Shop]) -> str:
    return f"You work at {ctx.deps.name}."


@counter.tool
def loaves_left(ctx: RunContext[Shop]) -> int:
    """Count the loaves on the shelf."""
    return ctx.deps.loaves


if __name__ == "__main__":
    print(counter.run_sync("Can I have six?", deps=Shop("the Mill Bakery", 14)).output)
