import pydantic_ai
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

model = OpenAIChatModel("small", provider=OpenAIProvider(base_url="https://models.example.net/v1"))
guide = pydantic_ai.Agent(instructions="Explain the timetable.")
guide.run_sync("When is the last bus?", model=model)
