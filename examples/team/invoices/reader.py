import os

from pydantic_ai import Agent

reader = Agent(os.getenv("READER_MODEL", "openai:gpt-5.4"), name="invoices", instructions="Read the total.")
