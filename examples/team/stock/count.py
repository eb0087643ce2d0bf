import os

from strands import Agent
from strands.models.openai import OpenAIModel

model = OpenAIModel(client_args={"api_key": os.environ["STOCK_KEY"]}, model_id="gpt-5.4")
counter = Agent(name="stock", model=model, system_prompt="Say what is running out.")
