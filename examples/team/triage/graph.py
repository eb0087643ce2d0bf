from langchain.agents import create_agent

graph = create_agent("openai:gpt-5.4")
