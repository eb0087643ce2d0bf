from google.adk.agents import Agent
from google.adk.tools import AgentTool, FunctionTool
from google.genai import types

from .hooks import before_model, before_tool, price

stock = Agent(name="stock", model="gemini-3.5-flash", instruction="Count the shelf.")
refunds = Agent(name="refunds", description="Handles refunds.", disallow_transfer_to_peers=True)
root_agent = Agent(
    name="desk",
    model="gemini-3.5-flash",
    instruction="Help the customer.",
    include_contents="default",
    generate_content_config=types.GenerateContentConfig(temperature=0.2),
    tools=[FunctionTool(price), AgentTool(agent=stock)],
    sub_agents=[refunds],
    before_model_callback=before_model,
    before_tool_callback=[before_tool],
)
