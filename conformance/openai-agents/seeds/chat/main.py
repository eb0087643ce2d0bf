import agents
from openai import AsyncOpenAI  # keep

client = AsyncOpenAI(base_url="https://models.example.net/v1")  # keep
model = agents.OpenAIChatCompletionsModel(model="acme/small", openai_client=client)
guide = agents.Agent(name="Guide", instructions="Explain the timetable.", model=model)
agents.Runner.run_sync(guide, input="When is the last bus?", run_config=agents.RunConfig(model="gpt-6-luna"))
