from langgraph.graph import START, MessagesState, StateGraph


def next_sailing(state: MessagesState) -> dict:
    return {"messages": [("ai", "The next ferry leaves on the hour.")]}


builder = StateGraph(MessagesState)
builder.add_node(next_sailing)
builder.add_edge(START, "next_sailing")
timetable = builder.compile()
