from crewai import Crew, Task
from staff import Staff

BRIEF = {"description": "Find it.", "expected_output": "A shelf."}
clerk = Staff().clerk("Lend books")
Crew(agents=[clerk], tasks=[Task(**BRIEF, agent=clerk)]).kickoff()
