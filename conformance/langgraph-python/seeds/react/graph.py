from langchain.chat_models import init_chat_model
from langgraph.graph import START, MessagesState, StateGraph  # keep
from langgraph.prebuilt import ToolNode, create_react_agent, tools_condition


def opening_hours(day: str) -> str:  # keep
    """When the shop is open."""
    return day


model = init_chat_model("gpt-6-luna", model_provider="openai")
builder = StateGraph(MessagesState)  # keep
builder.add_node("clerk", create_react_agent(model, [], prompt="Be brief."))
builder.add_node(ToolNode([opening_hours]))
builder.add_edge(START, "clerk")  # keep
builder.add_conditional_edges("clerk", tools_condition)
builder.compile().invoke({"messages": [("user", "Hello")]})  # keep
