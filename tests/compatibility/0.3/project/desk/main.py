from agents import Agent, function_tool


@function_tool
def shell(command: str) -> str:
    """Run a command."""
    return command


stored = Agent(name="Stored", instructions="Answer.", model="gpt-4o", tools=[shell])
commented = Agent(name="Commented", instructions="Answer.", model="gpt-4o")  # deflint: ignore[policy/model]
