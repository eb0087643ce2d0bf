from google.adk.agents import LlmAgent, SequentialAgent

from . import prompts
from .tools import past_books

MODEL = "gemini-3.5-flash"

chooser = LlmAgent(name="chooser", model=MODEL, instruction=prompts.CHOOSE, tools=[past_books], output_key="next_book")
host = LlmAgent(name="host", model=MODEL, instruction=prompts.QUESTIONS)

root_agent = SequentialAgent(name="book_club", sub_agents=[chooser, host])
