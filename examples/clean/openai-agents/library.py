from dataclasses import dataclass

from agents import Agent, RunContextWrapper, Runner, function_tool


@dataclass
class Member:
    card: str


@function_tool
def renew_loan(ctx: RunContextWrapper[Member], title: str) -> str:
    """Renew a loan for the member who is signed in."""
    return f"{title} is renewed on card {ctx.context.card}."


loans = Agent(name="Loans", instructions="Renew the member's loans.", model="gpt-6-luna", tools=[renew_loan])
desk = Agent(name="Front desk", instructions="Pass on questions about loans.", model="gpt-6-luna", handoffs=[loans])

if __name__ == "__main__":
    print(Runner.run_sync(desk, "Renew my atlas.", context=Member("A17")).final_output)
