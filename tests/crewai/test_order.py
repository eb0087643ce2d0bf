"""The agents, contexts and order of tasks, and their placeholders."""

import pytest

from deflint_rules.crewai.rules.examples import BAKE, KICKOFF, PLAN

TASKS = "tasks=self.tasks"
BUILD = 'Task(config=self.tasks_config["plan"]'
NO_AGENT = ("  agent: baker\n", "")
HIERARCHICAL = (TASKS, f'{TASKS}, process="hierarchical", manager_llm=model')
ASYNC = "async_execution: true"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ((), ["tasks.yaml:1:1 error missing-agent"]),
        (
            (TASKS, f"{TASKS}, process=crewai.Process.sequential", "from", "import crewai; from"),
            ["tasks.yaml:1:1 error missing-agent"],
        ),
        ((TASKS, f"{TASKS}, process=chosen()"), ["tasks.yaml:1:1 warning missing-agent"]),
        ((TASKS, "tasks=pick(self.tasks)"), ["tasks.yaml:1:1 warning missing-agent"]),
        (("return Crew", "self.tasks.pop(0); return Crew"), ["tasks.yaml:1:1 warning missing-agent"]),
        (("return Crew", "self.plan().agent = x; return Crew"), []),
        (HIERARCHICAL, []),
        ((TASKS, "tasks=[self.bake()]"), []),
        ((BUILD, f"{BUILD}, agent=self.baker()"), []),
    ],
)
def test_task_without_agent(crew, changes, expected):
    assert crew.lint(*NO_AGENT, *changes) == expected


def test_misspelt_agent_key_is_one_finding(crew):
    assert crew.lint("  agent:", "  agnet:") == ["tasks.yaml:4:3 error missing-agent"]
    assert crew.lint("  agent:", "  agnet:", *HIERARCHICAL) == ["tasks.yaml:4:3 warning unknown-key"]


def test_guardrail_needs_an_agent_in_any_process(crew):
    found = crew.lint(*NO_AGENT, *HIERARCHICAL, plan="guardrail: Keep it short.")
    assert found == ["tasks.yaml:1:1 error missing-agent"]


def test_context_that_runs_later(crew):
    assert crew.lint(plan="context: [bake]") == ["tasks.yaml:5:13 error context-order"]
    backwards = (TASKS, "tasks=[self.bake(), self.plan()]")
    assert crew.lint(*backwards, bake="context: [plan]") == ["tasks.yaml:9:13 error context-order"]
    assert crew.lint(TASKS, "tasks=[self.bake()]", bake="context: [plan]") == []


def test_context_given_in_python(crew):
    assert crew.lint(BUILD, f"{BUILD}, context=[self.bake()]") == ["crew.py:13:64 error context-order"]


def test_flow_that_takes_single_tasks_never_builds_the_crew(crew):
    flow = "from crew import Bakery\nBakery().bake().execute_sync()\n"
    backwards = (TASKS, "tasks=[self.bake(), self.plan()]")
    for code, level in ((flow, "warning"), (flow + "Bakery().crew()\n", "error")):
        found = crew.lint(*backwards, bake="context: [plan]", more={"flow.py": code})
        assert found == [f"tasks.yaml:9:13 {level} context-order"]


def test_context_lower_in_the_file(crew):
    more = {"config/tasks.yaml": f"{BAKE}  context: [plan]\n{PLAN}"}
    assert crew.lint(more=more) == ["tasks.yaml:5:13 error context-order"]
    assert crew.lint(BUILD, f"{BUILD}, agent=self.baker()", more=more) == []


def test_cycle_is_one_finding(crew):
    assert crew.lint(bake="context: [bake]") == ["tasks.yaml:9:13 error context-cycle"]
    assert crew.lint(plan="context: [bake]", bake="context: [plan]") == ["tasks.yaml:5:13 error context-cycle"]


@pytest.mark.untraced
def test_long_chain_of_contexts(crew):
    count = 1500
    methods = "".join(
        f'    @task\n    def t{n}(self): return Task(config=self.tasks_config["t{n}"])\n' for n in range(count)
    )
    entries = "".join(f"{PLAN.replace('plan', f't{n}')}  context: [t{(n + 1) % count}]\n" for n in range(count))
    found = crew.lint("    @crew\n", f"{methods}    @crew\n", "plan:\n", f"{entries}plan:\n")
    assert found == ["tasks.yaml:5:13 error context-cycle"]


def test_asynchronous_tasks(crew):
    assert crew.lint(plan=ASYNC, bake=ASYNC) == ["tasks.yaml:10:20 error async-order"]
    last = (TASKS, "tasks=[self.plan(), self.bake(), closing]")
    assert crew.lint(*last, plan=ASYNC, bake=ASYNC) == []
    assert crew.lint(*last, plan=ASYNC, bake=f"{ASYNC}\n  context: [plan]") == ["tasks.yaml:11:13 error async-order"]
    between = (TASKS, "tasks=[self.plan(), pause, self.bake()]")
    assert crew.lint(*between, plan=ASYNC, bake=f"{ASYNC}\n  context: [plan]") == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        *(
            (text, "warning placeholder-syntax")
            for text in ("{{flour}}", "${flour}", "{ flour }", "{flour.kind}", "{flour:>3}")
        ),
        ("{yeast}", "error missing-input"),
        *((text, None) for text in ("{flour}", "{}", '{"a":{flour}}', "{a:b}", "{1}")),
    ],
)
def test_placeholder(crew, text, rule):
    assert crew.lint("the loaves", text, code=KICKOFF) == ([f"tasks.yaml:2:21 {rule}"] if rule else [])


def test_sum_of_money_is_a_placeholder(crew):
    assert crew.lint("the loaves", "${price}") == []


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ('given = {"flour": 1}; Bakery().crew().kickoff(inputs=given)', True),
        ("shop = Bakery(); built = shop.crew(); built.kickoff(dict(flour=1))", True),
        ('Bakery().crew().kickoff_for_each(inputs=[{"flour": 1}])', True),
        ('given = {"flour": 1}; given.update(more); Bakery().crew().kickoff(inputs=given)', False),
        ('Bakery().crew().kickoff(inputs={"flour": 1, **more})', False),
        ('Other().crew().kickoff(inputs={"flour": 1})', False),
    ],
)
def test_inputs_in_another_module(crew, body, is_reported):
    found = crew.lint("the loaves", "{yeast}", more={"main.py": f"from crew import Bakery\ndef run():\n    {body}\n"})
    assert found == ["tasks.yaml:2:21 error missing-input"] * is_reported


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [('inputs["yeast"] = 1; return inputs', False), ("return fill(inputs)", False), ("return inputs", True)],
)
def test_inputs_from_a_hook(crew, body, is_reported):
    hook = f"    @before_kickoff\n    def prepare(self, inputs): {body}\n    @crew\n"
    found = crew.lint("the loaves", "{yeast}", "    @crew\n", hook, code=KICKOFF)
    assert found == ["tasks.yaml:2:21 error missing-input"] * is_reported


@pytest.mark.parametrize(
    ("verdict", "text"),
    [
        *(("warning placeholder-syntax", text) for text in ("»{{ flour | upper }}", "»{{ a.b }}", "»{{a|join(',')}}")),
        ("warning placeholder-syntax", "»{% if flour %} rye {% else %} wheat {% endif %}"),
        *(("", text) for text in ('{{ "a": 1 }}', "{{ two words }}", "`{% if a %}`", "{% of sales}")),
    ],
)
def test_jinja(crew, verdict, text):
    crew.expect(verdict, "Plan the loaves.", f"|\n    {text}")


@pytest.mark.parametrize("header", [">", "|"])
def test_output_file_in_a_block(crew, cli, header):
    crew.expect("", bake=f"output_file: {header}-\n    a.md")
    crew.expect("warning output-path", bake=f"»output_file: {header}  # why\n    a.md")
    assert cli("check", "--fix", "--fail-on", "warning").status == 0
