from pydantic import BaseModel  # keep
from pydantic_ai import Agent, RunContext


class Quote(BaseModel):
    price: int  # keep


CALLER = Quote(price=80)  # keep
tuner = Agent(
    "openai:gpt-6-luna",
    deps_type=Quote,
    output_type=Quote,
    system_prompt="Book tunings.",
    model_settings={"max_tokens": 200},
    retries=2,
)


@tuner.instructions
def usual_price(ctx: RunContext[Quote]):  # keep body
    return f"The usual price is {ctx.deps.price}."


@tuner.tool
def book(ctx: RunContext[Quote], day: str):  # keep body
    return "booked"


@tuner.tool_plain(name="opening_hours")
def hours(day: str):  # keep body
    return "9 to 5"


tuner.run_sync("Is Monday free?", deps=CALLER)
