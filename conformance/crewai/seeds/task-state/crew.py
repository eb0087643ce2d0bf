from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task


@CrewBase
class Library:
    @agent
    def clerk(self):
        return Agent(config=self.agents_config["clerk"])

    @task
    def shelve(self):
        return Task(config=self.tasks_config["shelve"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
