from agents import Agent, Runner, function_tool


@function_tool
def book_crossing(ctx, passengers: dict[str, int]) -> str:
    """Book the next crossing."""
    return f"Booked {passengers} for {ctx.context}."


def make_refunds() -> Agent:
    return Agent(name="Refunds", instructions="Pay back unused tickets.", model="gpt-6-luna")


office = Agent(
    name="Ticket office",
    instructions="Sell tickets. Pass on anyone who wants money back.",
    model="anthropic/claude-sonnet-4-6",
    temperature=0.2,
    tools=[book_crossing],
    handoffs=[make_refunds],
)

if __name__ == "__main__":
    print(Runner.run_sync(office, "Two adults, please.").final_output)
