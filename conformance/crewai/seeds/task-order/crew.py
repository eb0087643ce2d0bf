from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task


@CrewBase
class Library:
    @agent
    def clerk(self):
        return Agent(config=self.agents_config["clerk"])

    @task
    def count(self):
        return Task(config=self.tasks_config["count"])

    @task
    def mend(self):
        return Task(config=self.tasks_config["mend"])

    @task
    def sort(self):
        return Task(config=self.tasks_config["sort"])

    @task
    def shelve(self):
        return Task(config=self.tasks_config["shelve"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
