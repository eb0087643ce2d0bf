from google.adk import Agent
from google.adk.apps import App
from google.adk.models import Gemini
from google.adk.planners import PlanReActPlanner
from google.adk.tools.mcp_tool import McpToolset, SseConnectionParams

ledger = McpToolset(connection_params=SseConnectionParams(url="https://ledger.example.invalid/sse"))
clerk = Agent(name="clerk", model=Gemini(model="gemini-3.5-flash"), planner=PlanReActPlanner(), tools=[ledger])
app = App(name="shop", root_agent=clerk)
