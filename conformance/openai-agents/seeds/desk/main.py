from agents import Agent, ModelSettings, RunContextWrapper, Runner, WebSearchTool, function_tool, handoff


@function_tool(name_override="book_tuning")
def book(ctx: RunContextWrapper, day: str) -> str:  # keep body
    return "booked"


@function_tool
def prices() -> str:  # keep body
    return "80"


def noted(ctx):  # keep body
    pass


tuner = Agent(name="Tuner", instructions="Book tunings.", model="gpt-6-luna", tools=[book, WebSearchTool()])
mover = tuner.clone(name="Mover", tools=[prices], model_settings=ModelSettings(temperature=0.2))
desk = Agent(
    "Desk",
    model="openai/gpt-6-luna",
    handoffs=[tuner, handoff(mover, on_handoff=noted)],
    tools=[mover.as_tool("ask_mover", tool_description="Asks for a price.")],
    tool_use_behavior="stop_on_first_tool",
)
Runner.run_sync(desk, "Is Monday free?", max_turns=3)
