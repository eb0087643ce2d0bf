from google.adk.agents import LlmAgent, SequentialAgent

MODEL = "gemini-3.5-flash"


def log_request(llm_request):
    print(llm_request.model)


intake = LlmAgent(name="intake", model=MODEL, instructions="Ask for the pet and the dates.", output_key="booking")
quote = LlmAgent(name="quote", model=MODEL, instruction="Price {booking}.", before_model_callback=log_request)

root_agent = SequentialAgent(name="pet-hotel", sub_agents=[quote, intake])
