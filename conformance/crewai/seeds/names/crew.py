from crewai import LLM, Agent, Crew, Task
from crewai.agents.cache import CacheHandler
from crewai.project import CrewBase, agent, cache_handler, callback, crew, llm, output_json, output_pydantic, task, tool
from crewai.tools import BaseTool
from pydantic import BaseModel


class Catalogue(BaseTool):
    name: str = "catalogue"
    description: str = "Finds a book."

    def _run(self, title: str) -> str:
        return title


@CrewBase
class Library:
    @output_json
    class Stock(BaseModel):
        books: int

    @output_pydantic
    class Report(BaseModel):
        text: str

    @llm
    def small(self):
        return LLM(model="openai/gpt-4o-mini")

    @tool
    def catalogue(self):
        return Catalogue()

    @callback
    def log_step(self):
        return print

    @cache_handler
    def shared_cache(self):
        return CacheHandler()

    @agent
    def clerk(self):
        return Agent(config=self.agents_config["clerk"])

    @task
    def count(self):
        return Task(config=self.tasks_config["count"])

    @task
    def shelve(self):
        return Task(config=self.tasks_config["shelve"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
