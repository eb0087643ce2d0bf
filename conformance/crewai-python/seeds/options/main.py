from crewai import LLM, Agent, Crew, Process, Task

model = LLM(model="openai/gpt-6-luna", timeout=30)
clerk = Agent(role="Clerk", goal="Find {title}", backstory="You know the shelves.", llm=model, max_iter=3, cache=True)
find = Task(description="Find {title}.", expected_output="A shelf.", agent=clerk, output_file="out/shelf.md")
crew = Crew(agents=[clerk], tasks=[find], process=Process.sequential, verbose=False, max_rpm=100)
crew.kickoff(inputs={"title": "Emma"})
