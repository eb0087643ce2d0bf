from crewai import Agent

STORY = "You know the shelves."


class Staff:
    def clerk(self, goal):
        return Agent(role="Clerk", goal=goal, backstory=STORY)
