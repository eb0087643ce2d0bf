from agents import Agent, function_tool


@function_tool
def refund(order: str) -> str:
    """Pay an order back."""
    return f"{order} is paid back."


billing = Agent(name="billing", instructions="Settle the bill.", model="gpt-5.4", tools=[refund])
desk = Agent(name="desk", instructions="Greet the caller.", model="gpt-6-luna", handoffs=[billing])
