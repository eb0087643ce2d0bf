from crewai import LLM, Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task
from crewai_tools import SerperDevTool

QUICK = LLM(model="groq/openai/gpt-oss-120b")


@CrewBase
class Research:
    @agent
    def scout(self):
        return Agent(config=self.agents_config["scout"], tools=[SerperDevTool()])

    @agent
    def editor(self):
        return Agent(config=self.agents_config["editor"], llm=QUICK)

    @task
    def report(self):
        return Task(config=self.tasks_config["report"])

    @task
    def shorten(self):
        return Task(config=self.tasks_config["shorten"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
