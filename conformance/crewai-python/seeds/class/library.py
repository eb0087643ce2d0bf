from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task


@CrewBase
class Library:
    @agent
    def clerk(self):
        return Agent(config=self.agents_config["clerk"], verbose=False)

    @task
    def find(self):
        return Task(config=self.tasks_config["find"])

    @task
    def lend(self):
        return Task(description="Lend it.", expected_output="A date.", agent=self.clerk(), context=[self.find()])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)
