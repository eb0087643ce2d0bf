from pydantic_ai import Agent, FunctionToolset, RunContext, Tool


def balance(account: str):  # keep body
    return 15


def pay(ctx: RunContext, amount: int):  # keep body
    return "paid"


def manners():  # keep body
    return "Be brief."


cash = FunctionToolset([balance])
treasurer = Agent(
    model="anthropic:claude-sonnet-4-6",
    name="Treasurer",
    instructions=["Report the club's money.", manners],
    tools=[balance, Tool(pay, name="pay_bill")],
    toolsets=[cash.prefixed("raffle")],
)
treasurer.run_sync("Can we afford new nets?")
