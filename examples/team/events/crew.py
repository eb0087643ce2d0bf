from crewai import Agent, Crew, Task

host = Agent(role="Host", goal="Plan an open day", backstory="You know the town.", llm="openai/gpt-5.4")
plan = Task(name="plan", description="Choose a date and a room.", expected_output="A plan.", agent=host)
invite = Task(name="invite", description="Write the invitation.", expected_output="A letter.", agent=host)
open_day = Crew(agents=[host], tasks=[plan, invite])
