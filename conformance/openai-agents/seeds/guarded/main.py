from agents import Agent, AgentOutputSchema, GuardrailFunctionOutput, OutputGuardrail, input_guardrail
from pydantic import BaseModel  # keep

PASS = GuardrailFunctionOutput(output_info=None, tripwire_triggered=False)  # keep


class Quote(BaseModel):
    price: int = 80  # keep


def brief(ctx, agent):  # keep body
    return "Quote a price."


@input_guardrail
def on_topic(ctx, agent, text):  # keep body
    return PASS


def fair(ctx, agent, output):  # keep body
    return PASS


clerk = Agent(
    name="Clerk",
    handoff_description="Quotes prices.",
    instructions=brief,
    input_guardrails=[on_topic],
    output_guardrails=[OutputGuardrail(guardrail_function=fair)],
    output_type=Quote,
    model_settings={"max_tokens": 200},
    reset_tool_choice=False,
)
notes = Agent(name="Notes", output_type=AgentOutputSchema(dict, strict_json_schema=False))
