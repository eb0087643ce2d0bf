"""Plans a repair cafe. Its two YAML files hold typical mistakes."""

from crewai.project import CrewBase, agent, crew, task

from crewai import Agent, Crew, Task


@CrewBase
class RepairCrew:
    @agent
    def mender(self):
        return Agent(config=self.agents_config["mender"])

    @agent
    def host(self):
        return Agent(config=self.agents_config["host"])

    @task
    def sort_items(self):
        return Task(config=self.tasks_config["sort_items"])

    @task
    def plan_tables(self):
        return Task(config=self.tasks_config["plan_tables"])

    @crew
    def crew(self):
        return Crew(agents=self.agents, tasks=self.tasks)


if __name__ == "__main__":
    RepairCrew().crew().kickoff(inputs={"items": "a lamp, a radio"})
