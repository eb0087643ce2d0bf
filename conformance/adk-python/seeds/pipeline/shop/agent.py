from google.adk.agents import LlmAgent, LoopAgent, ParallelAgent, SequentialAgent

from . import prompts

writer = LlmAgent(name="writer", instruction="Write a note.", output_key="draft")
critic = LlmAgent(name="critic", instruction=prompts.CRITIC, output_key="remarks")
speller = LlmAgent(name="speller", instruction="{draft}")
reviews = ParallelAgent(name="reviews", sub_agents=[critic, speller])
polish = LoopAgent(name="polish", max_iterations=2, sub_agents=[reviews])  # keep
root_agent = SequentialAgent(name="notes", sub_agents=[writer, polish])
