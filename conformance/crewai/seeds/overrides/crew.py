from crewai import Agent, Crew, Process, Task
from crewai.project import CrewBase, agent, crew, task


@CrewBase
class Library:
    @agent
    def clerk(self):
        return Agent(config=self.agents_config["front_desk"], backstory="You like lists.", max_iter=5)

    @agent
    def porter(self):
        return Agent(**self.agents_config["porter"])

    @task
    def count(self):
        return Task(config=self.tasks_config["count"], expected_output="A number.")

    @task
    def shelve(self):
        return Task(config=self.tasks_config["shelve"])

    @crew
    def crew(self):
        return Crew(
            agents=self.agents,
            tasks=[self.count(), self.shelve()],
            process=Process.hierarchical,
            manager_llm="openai/gpt-4o",
        )
