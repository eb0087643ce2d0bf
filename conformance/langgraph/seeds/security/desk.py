from langgraph.graph import START, MessagesState, StateGraph

builder = StateGraph(MessagesState)
builder.add_node("answer", lambda state: state)
builder.add_edge(START, "answer")
graph = builder.compile()
