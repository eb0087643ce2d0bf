from crewai import Agent, Crew, Task

head = Agent(role="Head", goal="Share out the work", backstory="You run the library.", allow_delegation=True)
clerk = Agent(role="Clerk", goal="Lend books", backstory="You know the shelves.")  # keep
find = Task(description="Find it.", expected_output="A shelf.")  # keep
Crew(agents=[clerk], tasks=[find], process="hierarchical", manager_agent=head).kickoff()
Crew(agents=[clerk], tasks=[find], process="hierarchical", manager_llm="gpt-6-luna").kickoff()
