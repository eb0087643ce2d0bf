from crewai import Agent, Crew, Task
from crewai.tasks.conditional_task import ConditionalTask


def is_found(output):  # keep body
    return bool(output.raw)


clerk = Agent(role="Clerk", goal="Lend books", backstory="You know the shelves.")  # keep
find = Task(description="Find it.", expected_output="A shelf.", agent=clerk, async_execution=True)
fetch = Task(description="Fetch it.", expected_output="A book.", agent=clerk, context=[find])
lend = ConditionalTask(description="Lend it.", expected_output="A date.", agent=clerk, condition=is_found)
Crew(agents=[clerk], tasks=[find, fetch, lend]).kickoff()
