"""Mistakes in the Python of a crew class, and in the code that starts it."""

import pytest

from deflint_rules.crewai.rules.examples import BAKER, KICKOFF

CLASS = "class Bakery:\n"
BAKE = '["bake"])'
CREW = "Crew(agents=self.agents, tasks=self.tasks)"
IMPORTS = ("Crew, Task\n", "Crew, Process, Task\n", "agent, crew, task\n", "agent, before_kickoff, crew, task, tool\n")
LED = "tasks=self.tasks, process=Process.hierarchical"


@pytest.mark.parametrize(
    "change",
    [
        (BAKE, '["bake"], agent=»self.baker)'),
        (BAKE, '["bake"], context=[»self.plan])'),
        ("agents=self.agents", "agents=[»self.baker]"),
        ("tasks=self.tasks", "tasks=(self.plan(), »self.bake)"),
        ("tasks=self.tasks", "tasks=self.tasks, manager_agent=»self.baker"),
        (f"return {CREW}", "staff = [»self.baker]\n        return Crew(agents=staff, tasks=self.tasks)"),
        ("agents=self.agents", "agents=»self.staff", CLASS, f"{CLASS}    def staff(self): return [self.baker()]\n"),
        ("agents=self.agents", "agents=»self.agents()"),
        ("tasks=self.tasks", "tasks=»self.tasks()"),
        ('self.tasks_config["bake"]', '»self.tasks_config("bake")'),
    ],
)
def test_method_without_its_call_or_list_with_one(crew, cli, change):
    crew.expect("error wrong-call", *change)
    assert cli("check", "--fix").status == 0


@pytest.mark.parametrize(
    "member",
    [
        "@property\n    def chief(self): return self.baker()",
        "@functools.cached_property\n    def chief(self): return self.baker()",
        "@library.lazy\n    def chief(self): return self.baker()",
        "def chief(self): pass\n    def __init__(self): self.chief = Agent(role='a', goal='b', backstory='c')",
        "chief = Agent(role='a', goal='b', backstory='c')",
    ],
)
def test_what_is_no_plain_method_needs_no_call(crew, member):
    crew.expect("", BAKE, '["bake"], agent=self.chief, callback=self.plan)', CLASS, f"{CLASS}    {member}\n")


@pytest.mark.parametrize(
    ("change", "help"),
    [
        (("Task(config=", "Task(»condig="), 'did you mean "config"?'),
        (("Agent(config=", "Agent(»"), 'write "config=" before it'),
        (("Task(config=", "Task(»"), 'write "config=" before it'),
        (('self.agents_config["', '»self.agent_config["'), "did you mean self.agents_config?"),
        (("tasks=self.tasks", "tasks=»self.task"), "did you mean self.tasks?"),
        ((BAKE, '["bake"], agent=»self.bakre())'), "did you mean self.baker?"),
    ],
)
def test_slip_in_a_call(crew, cli, change, help):
    assert crew.expect("error wrong-call", *change)[0].help == help
    assert cli("check", "--fix", "--unsafe-fixes").status == 0


@pytest.mark.parametrize(
    ("verdict", "body"),
    [
        ("warning wrong-call", "»Agent(role='a', goal='b')"),
        ("warning wrong-call", "Task(description='a', »expected_outptu='b')"),
        ("warning wrong-call", "Task(»'a', 'b')"),
        ("warning wrong-call", "Crew(agents=[»self.porter()])"),
        ("", "Agent(from_repository='a'), Agent(**more), Agent(*more), Task(config=more)"),
        ("", "self.get_mcp_tools(), self.porter, self._tasks, hasattr(self, 'task') and self.task"),
        ("", "self.task, self.agent = more; return self.task"),
    ],
)
def test_call_that_needs_no_entry(crew, verdict, body):
    crew.expect(verdict, CLASS, f"{CLASS}    @library.route\n    def spare(self, more): {body}\n")


@pytest.mark.parametrize("mark", ["agent", "task", "crew"])
def test_class_in_place_of_its_decorator(crew, mark):
    crew.expect("error wrong-call", f"@{mark}\n", f"@»{mark.title()}\n")


def test_attribute_that_may_be_set_elsewhere(crew):
    use = (BAKE, '["bake"], agent=self.bakers)')
    crew.expect("", *use, CLASS, f"{CLASS}    bakers: Agent\n")
    crew.expect("", CLASS, f"{CLASS}    def get_mcp_tool(self): return self.get_mcp_tools()[0]\n")
    crew.expect("", *use, CLASS, "class Bakery(library.Base):\n")
    crew.expect("", *use, more={"main.py": "from crew import Bakery\n\nshop = Bakery()\nshop.bakers = hire()\n"})


def test_lone_method_becomes_a_list(crew):
    assert crew.only(BAKE, '["bake"], context=self.plan)').help == "call it: [self.plan()]"


def test_wrong_call_that_may_not_run(crew):
    crew.expect(
        "warning wrong-call", CLASS, f"{CLASS}    def spare(self): return Task(config={{}}, agent=»self.baker)\n"
    )
    crew.expect("warning wrong-call", CLASS, f"{CLASS}    def spare(self): return »self.tasks()\n")
    crew.expect("", CLASS, f"{CLASS}    def agents(self): return []\n    def spare(self): return self.agents()\n")


@pytest.mark.parametrize(
    "body",
    [
        "»Bakery().kickoff()",
        "shop = Bakery(); »shop.kickoff_for_each([])",
        "»Bakery.crew().kickoff()",
        "»Bakery.kickoff()",
        "»Bakery.crew.kickoff()",
        "»Bakery().crew.kickoff()",
        "built = Bakery().crew; »built.kickoff()",
    ],
)
@pytest.mark.parametrize("paths", [(), ["main.py"], ["crew.py"]])
def test_crew_is_started_wrongly(crew, body, paths):
    main = {"main.py": f"from crew import Bakery\ndef run():\n    {body}\n"}
    (finding,) = crew.expect("error wrong-call", more=main, paths=paths)
    assert "Bakery().crew()" in finding.help


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("Bakery().kickoff()", (CLASS, f"{CLASS}    def kickoff(self): return self.crew().kickoff()\n")),
        ("Bakery().kickoff()", (CLASS, "class Bakery(library.Shop):\n")),
        ("Bakery().crew.kickoff()", ("    @crew\n", "    @property\n    @crew\n")),
        ("Bakery().crew.kickoff()", (CLASS, f"{CLASS}    def __init__(self): self.crew = make()\n")),
        ("shop = Bakery(); shop.crew = shop.crew(); shop.crew.kickoff()", ()),
        ("shop = Bakery(); shop = shop.crew(); shop.kickoff()", ()),
        ("Bakery.crew(Bakery()).kickoff()", ()),
        ("Bakery = make(); Bakery.crew().kickoff()", ()),
        ("shop = Bakery(); hasattr(shop, 'kickoff') and shop.kickoff()", ()),
    ],
)
def test_other_ways_to_start_a_crew(crew, body, change):
    crew.expect("", *change, more={"main.py": f"from crew import Bakery\ndef run():\n    {body}\n"})


@pytest.mark.parametrize(
    ("method", "call"), [("bake", 'Task(config=self.tasks_config["bake'), ("baker", "Agent"), ("crew", "Crew")]
)
def test_method_returns_nothing(crew, method, call):
    crew.expect("error missing-return", f"def {method}(", f"»def {method}(", f"return {call}", f"made = {call}")


def test_hook_returns_nothing(crew):
    hook = (*IMPORTS, CLASS, f"{CLASS}    @before_kickoff\n    »def prepare(self, inputs): print(inputs)\n")
    crew.expect("", *hook)
    crew.expect("warning missing-return", *hook, "the loaves", "{flour}")
    crew.expect("warning missing-return", *hook, code=KICKOFF)
    crew.expect("", *hook, "print(inputs)", "return inputs", code=KICKOFF)


@pytest.mark.parametrize(
    ("verdict", "arguments"),
    [
        ("error manager", "process=»Process.hierarchical"),
        ("error manager", "process=»'hierarchical', manager_llm=None"),
        ("error manager", "process=Process.hierarchical, manager_agent=»self.baker()"),
        ("", "process=Process.hierarchical, manager_llm='gpt-4o'"),
        ("", "process=Process.hierarchical, **more"),
        ("", "process=Process.sequential, manager_agent=self.baker()"),
        ("", "process=choose()"),
        ("error crew-argument", "process=»Process.parallel"),
        ("error crew-argument", "process=»'Sequential'"),
        ("error crew-argument", "verbose=»2"),
        ("", "verbose=1"),
        ("", "verbose=level"),
    ],
)
def test_arguments_of_the_crew(crew, verdict, arguments):
    crew.expect(verdict, *IMPORTS, "tasks=self.tasks", f"tasks=self.tasks, {arguments}")


def with_chief(body, mark="", arguments=""):
    method = f'    {mark}\n    def chief(self): return Agent(config=self.agents_config["chief"]{arguments})\n'
    oven = "    @tool\n    def oven(self): return Oven()\n"
    entry = BAKER.replace("baker", "chief").replace("Baker", "Chief")
    return *IMPORTS, f"return {CREW}", body, CLASS, CLASS + method + oven, "four.\n", f"four.\n{entry}"


@pytest.mark.parametrize(
    ("verdict", "mark", "before", "agents", "manager"),
    [
        ("error manager", "@agent", "pass", "[self.baker(), self.chief()]", "self.chief()"),
        ("error manager", "@agent", "boss = self.chief()", "self.agents", "boss"),
        ("error manager", "", "boss = self.chief()", "[boss]", "boss"),
        ("", "", "pass", "[self.chief()]", "self.chief()"),
        ("", "", "pass", "self.agents", "self.chief()"),
        ("", "@agent", "pass", "[self.baker()]", "self.chief()"),
        ("", "@agent", "pass", "[a for a in self.agents if a is not self.chief()]", "self.chief()"),
        ("", "@agent", "self.agents.remove(self.chief())", "self.agents", "self.chief()"),
        ("", "@agent", "staff = self.agents; staff.pop()", "staff", "self.chief()"),
        ("", "@agent", "staff = [self.baker(), self.chief()]; staff.pop()", "staff", "self.chief()"),
    ],
)
def test_manager_among_the_agents(crew, verdict, mark, before, agents, manager):
    crew.expect(verdict, *with_chief(f"{before}; return Crew(agents={agents}, {LED}, manager_agent=»{manager})", mark))


@pytest.mark.parametrize(
    ("verdict", "arguments", "line"),
    [
        ("error manager", ", tools=»[Oven()]", ""),
        ("error manager", "", "  »tools: [oven]\n"),
        ("", ", tools=[]", "  tools: [oven]\n"),
        ("", "", "  tools: []\n"),
        ("", ", tools=[*extra]", ""),
        ("", ", tools=[DelegateWorkTool()]", ""),
    ],
)
def test_manager_with_tools(crew, verdict, arguments, line):
    changes = with_chief(f"return Crew(agents=self.agents, {LED}, manager_agent=self.chief())", "", arguments)
    crew.expect(verdict, *changes, "chief:\n", f"chief:\n{line}")
    crew.expect("", *changes, "chief:\n", f"chief:\n{line}", "Process.hierarchical", "Process.sequential")


def test_manager_that_is_made_in_place(crew):
    body = f"boss = Agent(**more, tools=»[oven]); return Crew(agents=self.agents, {LED}, manager_agent=boss)"
    crew.expect("error manager", *IMPORTS, f"return {CREW}", body)
    crew.expect("", *IMPORTS, f"return {CREW}", body.replace("return", "boss.tools = []; return"))


@pytest.mark.parametrize(
    ("verdict", "agents"),
    [
        ("warning duplicate-role", "self.agents"),
        ("warning duplicate-role", "[self.baker(), self.chief()]"),
        ("", "[self.baker()]"),
        ("", "[self.baker() if early else self.chief()]"),
    ],
)
def test_same_role_matters_only_in_one_crew(crew, verdict, agents):
    changes = with_chief(f"return Crew(agents={agents}, tasks=self.tasks)", "@agent")
    crew.expect(verdict, *changes, "role: Chief", "role: »Baker")


@pytest.mark.parametrize(
    "change",
    [
        (CLASS, f"{CLASS}    def small(self): return LLM()\n"),
        (CLASS, f"{CLASS}    small = ChatModel()\n"),
        (CLASS, f"{CLASS}    def __init__(self): self.small = LLM()\n"),
        ("@CrewBase", "small = LLM()\n@CrewBase"),
        ("@CrewBase", "from models import small\n@CrewBase"),
    ],
)
def test_llm_names_something_that_is_no_llm_method(crew, change):
    crew.expect("warning unknown-name", *change, baker="llm: »small")
    crew.expect("", *change, '["baker"])', '["baker"], llm=small)', baker="llm: small")
    crew.expect("", *change, baker="llm: llama3")
