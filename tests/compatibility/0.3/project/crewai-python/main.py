"""Plan a week of lessons at a sailing school."""

from crewai import LLM, Agent, Crew, Task

MODEL = LLM(model="openai/gpt-6-luna")


def tides(harbour: str) -> str:
    """Give this week's high waters at a harbour."""
    return f"{harbour}: high water from 09:40 to 14:05"


navigator = Agent(
    role="Navigator",
    goal="Find the safe hours to sail from {harbour}",
    backstory="You have read tide tables for thirty years.",
    llm=MODEL,
    tools=[tides],
)
instructor = Agent(
    role="Sailing instructor",
    goal="Teach beginners in safe water",
    backstory="You run the school's dinghy courses.",
    model=MODEL,
)

find_hours = Task(
    description="List the hours in which a dinghy can leave {harbour}.",
    expected_output="One line for each day.",
    agent=navigator,
)
plan_lessons = Task(
    description="Plan five lessons for {pupils} pupils in those hours.",
    expected_output="A timetable.",
    agent=instructor,
    context=[find_hours],
)

crew = Crew(agents=[navigator, instructor], tasks=[plan_lessons, find_hours])

if __name__ == "__main__":
    print(crew.kickoff(inputs={"harbor": "Wells", "pupils": 6}))
