from pydantic import BaseModel

from crewai import Agent, Crew, Task
from crewai.tools import tool


class Book(BaseModel):  # keep
    title: str  # keep


@tool("Shelf")
def shelf(title: str) -> str:  # keep body
    """Say where a book stands."""
    return title


def show(output):  # keep body
    print(output.raw)


def check(output):  # keep body
    return True, output


def add_day(inputs):  # keep body
    return {**inputs, "day": "Monday"}


clerk = Agent(role="Clerk", goal="Lend books", backstory="You know the shelves.", tools=[shelf])
find = Task(
    description="Find {title} by {day}.",
    expected_output="A book.",
    agent=clerk,
    callback=show,
    guardrail=check,
    output_pydantic=Book,
)
Crew(agents=[clerk], tasks=[find], before_kickoff_callbacks=[add_day]).kickoff({"title": "Emma"})
