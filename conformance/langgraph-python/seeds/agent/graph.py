from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver


def opening_hours(day: str) -> str:  # keep
    """When the shop is open."""
    return day


agent = create_agent("openai:gpt-6-luna", tools=[opening_hours], system_prompt="Be brief.", checkpointer=InMemorySaver())
question = {"messages": [("user", "Hello")]}  # keep
agent.invoke(question, {"configurable": {"thread_id": "one"}})
