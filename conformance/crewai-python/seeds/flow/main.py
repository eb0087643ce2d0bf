from crewai.flow import Flow, listen, or_, router, start


class Loans(Flow):
    @start()
    def ask(self):  # keep body
        return "Emma"

    @router(ask)
    def choose(self):
        return "found"

    @listen(or_("found", "ask"))
    def lend(self):  # keep body
        return "Monday"


Loans().kickoff()
