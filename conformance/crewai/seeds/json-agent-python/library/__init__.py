from crewai import LLM

model = LLM(model="gpt-4o")
