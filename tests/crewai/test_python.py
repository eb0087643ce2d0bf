"""Crews and flows in plain Python. Every finding is at a », and a row without one must give none."""

import json

import pytest

import deflint
from deflint_rules.common.standard import changed
from deflint_rules.crewai.rules.examples import KICKOFF, bakery, json_crew, python_crew
from support import REPOSITORY, places

PINNED = {"requirements.txt": "crewai==1.15.44\n"}
LANGCHAIN = "from langchain_openai import ChatOpenAI\nfrom langchain_core.tools import tool\n@tool\ndef oven(): ...\n"
SOURCE = "from crewai.knowledge.source.text_file_knowledge_source import TextFileKnowledgeSource as Source\n"
TEXTS = 'description="Bake.", expected_output="Bread."'
ROLE = 'role="Head", goal="Lead", backstory="You lead."'


def crew(*changes, pin="1.15.44", **parts):
    files = {**python_crew(**parts), "requirements.txt": f"crewai=={pin}\n" if pin else ""}
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in files["main.py"]
        files = changed(files, old, new)
    return files


def own_tool(old="", new="", made="Oven()"):
    body = '    name: str = "oven"\n    description: str = "Hot"\n    def _run(self): ...\n'.replace(old, new)
    return crew(
        top=f"from crewai.tools import BaseTool\nHeat = ...\nclass Oven(BaseTool):\n{body}", agent=f", tools=[{made}]"
    )


def with_task(arguments, order="plan, bake", **parts):
    return crew(
        "Crew(", f"bake = Task({TEXTS}, agent=baker{arguments})\nCrew(", "tasks=[plan]", f"tasks=[{order}]", **parts
    )


@pytest.mark.parametrize(
    ("verdicts", "files"),
    [
        ("warning unknown-key", crew(agent=', »model="gpt-6-luna"')),
        ("warning unknown-key", crew(agent=", »memory=True", pin="0.86.0")),
        ("", crew(agent=", memory=False", pin="0.86.0")),
        ("error unknown-key", crew("backstory=", "»back_story=")),
        ("error unknown-key", crew('Task(description="', 'Task(»"')),
        ("error missing-key", crew('= Agent(role="Baker", ', "= »Agent(")),
        ("error missing-key", crew('= Agent(role="Baker", ', "= »Agent(", pin="0.86.0")),
        ("", crew('role="Baker"', 'config={"role": "Baker"}, role=None')),
        ("error wrong-type", crew('role="Baker"', 'config={"role": »3}')),
        ("error missing-key", crew("Crew(", "»Crew(", ", tasks=[plan]", "")),
        ("", crew("Crew(", "late = Crew(", ", tasks=[plan]).", ")\nlate.tasks.append(plan)\nlate.")),
        ("error wrong-type", crew(agent=", verbose=»2")),
        ("", crew(agent=', verbose="yes", max_iter="5", tools=None, llm={"model": "gpt-6-luna"}')),
        ("error invalid-value", crew(agent=', tool_failure_policy=»"stop"')),
        ("error wrong-type", crew("agent=baker", 'agent=»"baker"')),
        ("error wrong-type", crew("agent=baker", '»agent={"name": "baker"}')),
        ("error wrong-type", crew(agent=', »llm=["gpt-6-luna"]')),
        ("", crew(agent=', llm=["gpt-6-luna"]', pin="1.15.56")),
        ("error missing-key", crew(agent=', »llm={"temperature": 1}')),
        ("error wrong-type", crew(top='from crewai import LLM\nLLM("gpt-6-luna", timeout=»"soon")\n')),
        ("error unknown-key", crew("tasks=", "»tsaks=")),
        ("error unknown-key", crew(inputs="»inupts={}")),
        ("error wrong-type", crew(inputs='»"rye"')),
        ("error wrong-type", with_task(", context=»plan")),
        ("", own_tool()),
        ("error wrong-type", own_tool("def _run", "»args_schema = Heat\n    def _run")),
        ("error missing-key", own_tool("def _run", "def run", "»Oven()")),
        ("error missing-key", own_tool('description: str = "Hot"', "pass", "»Oven()")),
        ("", own_tool('description: str = "Hot"', "pass", 'Oven(description="Hot")')),
        ("", own_tool('description: str = "Hot"', 'def __init__(self): super().__init__(description="Hot")')),
        ("error wrong-type", own_tool("name: str", "»name")),
        ("error missing-file", crew(top=f'{SOURCE}Source(file_paths=[»"a.txt"])\n')),
        ("", crew(top=f'{SOURCE}open("knowledge/a.txt", "w").write("Rye")\nSource(file_paths=["a.txt"])\n')),
        ("error wrong-type", crew(top="from pathlib import Path\n", task=', output_file=»Path("a.md")')),
        ("error output-path", crew(task=', output_file="»../a.md"')),
        ("", crew(top="import os\n", task=', output_file=os.path.join(os.path.dirname(__file__), "a.md")')),
        ("warning ineffective-value", crew(task=", output_json=»True")),
        ("error wrong-type", crew(top="class A: ...\n", task=", output_pydantic=»A")),
        (
            "error conflicting-keys",
            crew(top="import kit\nclass A(kit.Model): ...\n", task=", output_json=A, »output_pydantic=A"),
        ),
        ("warning deprecated-key", crew(agent=", »reasoning=True")),
        ("error crew-argument", crew(crew=', process=»"Sequential"')),
        ("error crew-argument", crew(top="from crewai import Process\n", crew=", process=»Process.parallel")),
        ("error crew-argument", crew(crew=", verbose=»2")),
        ("warning crew-argument", crew(crew=", verbose=»2", pin="")),
        ("error unknown-key", crew("Crew(", '»baker.model = "gpt-6-luna"\nCrew(')),
        ("", crew("Crew(", "baker.max_iter = 3\nbaker._mine = 1\nCrew(")),
        ("error unknown-key", crew(top='from crewai import LLM\nLLM(»model_name="gpt-6-luna")\n')),
        ("warning unknown-key", crew(top='from crewai import LLM\nLLM("gpt-6-luna", »timeuot=3, organization="a")\n')),
    ],
)
def test_arguments(expect, verdicts, files):
    expect(verdicts, files)


@pytest.mark.parametrize(
    ("verdicts", "files"),
    [
        ("error wrong-type", crew(top=LANGCHAIN, agent=", tools=[»oven]")),
        ("error wrong-type", crew(top=LANGCHAIN, agent=", llm=»ChatOpenAI()")),
        ("warning wrong-type", crew(top=LANGCHAIN, agent=", llm=»ChatOpenAI()", pin="")),
        ("", crew(top=LANGCHAIN, agent=", llm=ChatOpenAI(), tools=[oven]", pin="0.100.1")),
        ("error wrong-type", crew(top="def oven(): ...\n", task=", tools=[»oven]")),
        ("error wrong-type", crew(top="from crewai_tools import FileReadTool\n", agent=", tools=»FileReadTool()")),
        ("", crew(top="import kit\n@kit.wrap\ndef oven(): ...\n", agent=", tools=[oven]")),
        (
            "",
            crew(
                top="from crewai_tools import MCPServerAdapter as A\nwith A({}) as found: ...\n", agent=", tools=found"
            ),
        ),
        ("", crew(top="from crewai import BaseLLM\nclass Mine(BaseLLM): ...\n", agent=", llm=Mine()")),
        ("error tool-docstring", crew(top="from crewai.tools import tool\n@tool('Oven')\ndef »oven(): ...\n")),
        ("error common/not-in-release", crew(top="from crewai_tools import »tool\n")),
        ("warning common/model-id", crew(agent=', llm=»"openai:gpt-6-luna"')),
        ("warning common/model-id", crew(agent=', llm=»"opnai/gpt-6-luna"')),
        ("error callback", crew(top="def »show(): ...\n", task=", callback=show")),
        ("error callback", crew(top="def »log(a, b): ...\n", crew=", after_kickoff_callbacks=[log]")),
        ("error callback", crew(top="def show(o): print(o.»raw_output)\n", crew=", task_callback=show")),
        ("", crew(top="def show(o): print(o.raw_output)\n", task=", callback=show", pin="0.32.0")),
        ("", crew(top="def show(o): print(o.result)\n", agent=", step_callback=show")),
        ("error callback", crew(top="def check(o) -> bool: ...\n", task=", guardrail=»check")),
        ("", crew(top="def check(o) -> tuple[bool, str]: ...\n", task=", guardrail=check")),
        ("error wrong-type", crew(task=', callback=»"show"')),
    ],
)
def test_tools_models_and_functions(expect, verdicts, files):
    expect(verdicts, files)


CONDITIONAL = "from crewai.tasks.conditional_task import ConditionalTask\n"
LED = ', process="hierarchical"'


@pytest.mark.parametrize(
    ("verdicts", "files"),
    [
        ("error missing-agent", crew("= Task(", "= »Task(", ", agent=baker", "")),
        ("error missing-agent", crew("agent=baker", "»agnet=baker")),
        ("error missing-agent", crew("tasks=[plan]", f"tasks=[»Task({TEXTS}) for _ in input()]")),
        ("warning missing-agent", crew("tasks=[plan]", f"tasks=[plan, *(»Task({TEXTS}) for _ in input())]")),
        ("", crew(", agent=baker", "", "Crew(", "for one, by in zip([plan], [baker]): one.agent = by\nCrew(")),
        ("", crew(", agent=baker", "", pin="0.32.0")),
        ("", crew(", agent=baker", "", "Crew(", "for each in [plan]: each.agent = baker\nCrew(")),
        ("", crew(", agent=baker", "", "Crew(", "for each in [plan]: setattr(each, 'agent', baker)\nCrew(")),
        ("", crew(", agent=baker", "", top="import kit\n", crew=", process=kit.choose(), manager_llm=kit.model")),
        ("", crew(top="from crewai import Process\n", crew=", process=Process['sequential']")),
        ("", crew(", agent=baker", "", "Crew(", f'Crew(tasks=[plan]{LED}, manager_llm="gpt-6-luna").kickoff()\nCrew(')),
        ("", crew("agents=[baker], ", "")),
        ("error context-order", with_task(", context=[»plan]", "bake, plan")),
        ("", with_task(", context=[plan]", "bake, plan", pin="0.11.2")),
        ("", with_task(", context=[plan]", "bake")),
        ("error async-order", with_task(", async_execution=»True", task=", async_execution=True")),
        ("error conditional-task", crew("= Task(", "= »ConditionalTask(print, ", top=CONDITIONAL)),
        ("error manager", crew(crew=', process=»"hierarchical"')),
        ("error manager", crew(crew=f'{LED}, »manger_llm="gpt-6-luna"')),
        ("error manager", crew(crew=f"{LED}, manager_agent=»baker")),
        ("error manager", crew(top="import kit\n", crew=f"{LED}, manager_agent=Agent({ROLE}, tools=»[kit.oven])")),
        (
            "",
            crew("[baker]", "[hire()]", top=f"def hire(): return Agent({ROLE})\n", crew=f"{LED}, manager_agent=hire()"),
        ),
        ("warning duplicate-role", crew("[baker]", '[baker, Agent(role=»"Baker", goal="a", backstory="b")]')),
    ],
)
def test_crews(expect, verdicts, files):
    expect(verdicts, files)


FLOUR = ("the loaves", "{flour}")
GIVEN = '{"flour": "rye"}'


@pytest.mark.parametrize(
    ("verdicts", "files"),
    [
        ("", crew(*FLOUR, inputs=GIVEN)),
        ("error missing-input", crew("the loaves", "»{yeast} {flour}", inputs=GIVEN)),
        ("error missing-input", crew('"Plan the loaves."', 'f"{1 + 1} {{flour}} »{{yeast}}"', inputs=GIVEN)),
        ("error missing-input", crew("the loaves", "{flour} »{{yeast}}", inputs=GIVEN)),
        ("warning missing-input", crew(*FLOUR, "Crew(", "»Crew(")),
        ("", crew(*FLOUR, top="import kit\n", inputs="kit.inputs()")),
        ("", crew(*FLOUR, "Crew(", "kit.serve(Crew(", ".kickoff()", ")", top="import kit\n")),
        ("", crew("good bread", "{yeast}", *FLOUR, "agents=[baker], ", "", inputs=GIVEN)),
        ("", crew(*FLOUR, "Crew(", "def run(given):\n given['flour'] = 1\n Crew(", inputs="given)\nrun({}")),
        (
            "",
            crew(*FLOUR, top="def fill(d):\n d['flour'] = 1\n return 1\ngiven = {}\nn = fill(given)\n", inputs="given"),
        ),
        ("warning unused-input", crew(*FLOUR, inputs='{"flour": 1, »"oven": 2}')),
        ("", crew('"Plan the loaves."', "kit.text()", top="import kit\n", inputs=GIVEN)),
        ("", crew(top=f"import kit\ngiven = {GIVEN}\nkit.other.kickoff(given)\n", inputs="given")),
        ("warning placeholder-syntax", crew("the loaves", "»{{flour}}", inputs=GIVEN)),
        ("", crew("the loaves", "async ({ page }) => 1")),
    ],
)
def test_placeholders(expect, verdicts, files):
    expect(verdicts, files)


def test_misspelt_input_is_reported_once_and_no_fix_spreads_it(expect, cli, folder):
    files = bakery(code=KICKOFF.replace('"flour"', '»"citty"'))
    for old in ("good bread", "at four", "the loaves", "the recipes"):
        files = changed(files, old, "in {city}")
    assert expect("error missing-input", files)[0].help == 'did you mean "city"?'
    assert cli("check", "--fix", "--unsafe-fixes").status == 0
    assert not any("citty" in (folder / name).read_text() for name in files)


@pytest.mark.parametrize(
    "top",
    [
        "def spare(): return Agent(role='Spare')\n",
        "if False: Task()\n",
        "import pytest\nwith pytest.raises(ValueError): Task()\n",
        "def hire(**given): return Agent(**given)\n",
        "import kit\nfor given in kit.specs: Agent(**given)\n",
        "class Mine(Task):\n    expected_output: str = 'a'\n    oven: int = 1\nMine(description='a', oven=2)\n",
        "class Mine(Agent):\n    def __init__(self, a): super().__init__(role=a, goal=a, backstory=a)\nMine('a')\n",
        "class A:\n role = None\n def f(self): Agent(role=self.role, goal='a', backstory='b')\nA().f()\n",
        "import agno.agent, asyncio\nagno.agent.Agent(name='a'), asyncio.Task(1)\n",
    ],
)
def test_what_may_work_or_never_runs_is_quiet(expect, top):
    expect("", {**crew(top=top), "tests/test_crew.py": "from crewai import Agent\nAgent()\n"})


@pytest.mark.parametrize(
    ("model", "needed", "pin"),
    [
        ("claude-sonnet-4-6", "crewai[anthropic]", "1.15.44"),
        ("gemini/gemini-3.5-flash", "crewai[google-genai]", "1.15.44"),
        ("groq/openai/gpt-oss-120b", "crewai[litellm]", "1.15.44"),
        ("openai/llama3", "crewai[litellm]", "1.15.44"),
        ("ollama/llama3", "crewai[litellm]", "1.6.1"),
        ("ollama/llama3", None, "1.15.44"),
        ("groq/openai/gpt-oss-120b", None, "0.203.2"),
        ("house-model", None, "1.15.44"),
    ],
)
@pytest.mark.parametrize("form", ["python", "yaml", "json"])
def test_provider_needs_its_package(check, form, model, needed, pin):
    files = {
        "python": python_crew(agent=f', llm="{model}"'),
        "yaml": bakery(baker=f"  llm: {model}\n"),
        "json": json_crew(baker=f'"llm": "{model}"'),
    }[form]
    found = check({**files, "requirements.txt": f"crewai=={pin}\n"}, select=["common/missing-package"]).findings
    is_read = form != "json" or pin == "1.15.44"
    assert [one.help for one in found] == ([f'add "{needed}" to its requirements'] if needed and is_read else [])


def test_lock_file_makes_a_missing_provider_an_error(expect):
    lock = {"uv.lock": '[[package]]\nname = "crewai"\nversion = "1.15.44"\n', "requirements.txt": ""}
    top = "from crewai import LLM\n"
    expect("error common/missing-package", {**crew(top=top, agent=', llm=LLM(»"openai/llama3")'), **lock})
    expect("", {**crew(top=top, agent=', llm=LLM("openai/llama3", base_url="https://a.invalid")'), **lock})


FLOW = """from crewai.flow.flow import Flow, listen, or_, router, start
class Orders(Flow):
    @start()
    def count(self): return "many"
    @router(count)
    def choose(self): return "bake"
    @listen(or_("bake", count))
    def report(self): ...
Orders().kickoff()
"""


@pytest.mark.parametrize(
    ("verdicts", "old", "new"),
    [
        ("", "", ""),
        ("warning never-runs", "@start()", "@»start"),
        ("warning never-runs", "Orders(Flow):\n    @start()", "»Orders(Flow):"),
        ("warning never-runs", 'or_("bake"', 'or_(»"many"'),
        ("", 'return "bake"', "return self.state.next"),
        ("warning never-runs", "Orders().kickoff()", "class »More(Orders): ...\nMore().kickoff()"),
        ("warning never-runs", "    @router(count)", "    def plain(self): ...\n    @router(»plain)"),
        ("error flow-condition", "@router(count)", "@router(»[count])"),
        ("error flow-condition", "@router(count)", '@router(count, »"bake")'),
        ("error callback", "def count(self)", "def »count(self, day)"),
        ("error flow-condition", "def report", "def bake"),
    ],
)
def test_flows(expect, verdicts, old, new):
    code = FLOW.replace(old, new) if old else FLOW
    expect(verdicts, {"main.py": code.replace('or_("bake"', 'or_(»"bake"') if "def bake" in code else code, **PINNED})


@pytest.mark.parametrize(
    ("verdict", "member", "entry"),
    [
        ("error callback", "@callback\n    def »trace(self, step): ...", "step_callback: trace"),
        ("", "@callback\n    def trace(self): return print", "step_callback: trace"),
        ("error callback", "@before_kickoff\n    def »prepare(self): return {}", ""),
        ("error callback", '@task\n    def »more(self, day): return Task(config=self.tasks_config["bake"])', ""),
        ("warning idle-task", '»def spare(self): return Task(config=self.tasks_config["bake"])', ""),
        ("error missing-return", '@task\n    def more(self): return »Task(config=self.tasks_config["bake"]),', ""),
    ],
)
def test_class(expect, verdict, member, entry):
    files = changed(bakery(baker=f"  {entry}\n"), "class Bakery:\n", f"class Bakery:\n    {member}\n")
    expect(verdict, changed(files, "agent, crew, task", "agent, before_kickoff, callback, crew, task"))


def test_crew_method_without_its_decorator(expect):
    files = changed(changed(bakery(code=KICKOFF), "the loaves", "{flour}"), "    @crew\n", "")
    expect("error wrong-call", changed(files, "agents=self.agents, tasks=", "tasks=»"))


def test_inventory_has_wiring_variables_and_the_default_model(cli):
    files = crew(
        top="import os, kit\n", agent=', max_iter=os.environ["STEPS"]', task=", tools=[kit.Oven()]", pin="1.6.1"
    )
    (agent,) = json.loads(cli("agents", "--format", "json", files=files).out)["agents"]
    assert (agent["name"], agent["tools"], agent["default_model"]) == ("baker", ["Oven"], "openai/gpt-4.1-mini")
    assert agent["variables"] == ["OPENAI_API_KEY", "STEPS"]
    assert "<b>plan</b>" in cli("agents", "--format", "mermaid").out


def test_policy_sees_a_tool_that_is_added_later(expect):
    files = crew("Crew(", "baker.tools.append(»kit.Shell())\nCrew(", top="import kit\n", agent=', llm="gpt-6-luna"')
    expect("error policy/tool", {**files, "deflint.toml": '[policy]\ntools = ["*", "!Shell"]\n'})


def test_baseline_of_an_earlier_release_hides_a_breach_in_python(cli):
    entry = {
        "rule": "policy/model",
        "id": "0b540bcd37a4b8633f28",
        "message": 'the policy does not allow the model "openai/o3"',
    }
    files = changed(bakery(), '["baker"])', '["baker"], llm="o3")') | {
        "deflint.toml": '[policy]\nmodels = ["openai/gpt-6*"]\n',
        ".deflint-baseline.json": json.dumps({"version": 1, "files": {"crew.py": [entry]}}),
    }
    assert (cli("check", files=files).status, cli("check", "--no-baseline").status) == (0, 1)


def test_target_answers_what_an_upgrade_breaks(cli):
    files = crew(top=LANGCHAIN, agent=", llm=ChatOpenAI()", pin="0.100.1")
    assert cli("check", files=files).status == 0
    assert "main.py:7:88: error[crewai/wrong-type]" in cli("check", "--target", "crewai=1.15").out


def test_examples():
    assert places(deflint.check(REPOSITORY / "examples/clean/crewai-python")) == []
    assert [
        place.rpartition("main.py:")[2] for place in places(deflint.check(REPOSITORY / "examples/faulty/crewai-python"))
    ] == [
        "18:12 error crewai/wrong-type",
        "24:5 warning crewai/unknown-key",
        "36:14 error crewai/context-order",
        "42:32 error crewai/missing-input",
    ]
