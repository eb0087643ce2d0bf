"""Plans a week in a community garden."""

from crewai.project import CrewBase, agent, crew, task

from crewai import Agent, Crew, Task


@CrewBase
class GardenCrew:
    @agent
    def grower(self):
        return Agent(config=self.agents_config["grower"])

    @agent
    def organiser(self):
        return Agent(config=self.agents_config["organiser"])

    @task
    def list_jobs(self):
        return Task(config=self.tasks_config["list_jobs"])

    @task
    def write_rota(self):
        return Task(config=self.tasks_config["write_rota"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)


if __name__ == "__main__":
    GardenCrew().crew().kickoff(inputs={"month": "April", "volunteers": 6})
