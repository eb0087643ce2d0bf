"""Steps and edges: in the picture, and in what a change does."""

import json
import re

import pytest

from deflint.config import Options
from deflint.history.agents import changes_since
from deflint_rules.dify.rules import examples as dify
from support import git, write_files

NAMES = [
    *('a"] --> b["c', "<img src=x onerror=alert(1)>", "`**bold**`", "_a_ b_c", "1. list", "- item", "www.example.com"),
    *(
        "$$x^2$$",
        "fa:fa-user",
        "%%{init: {}}%%",
        "#35; &amp;",
        "end",
        "style a:#f00;",
        "a|b\\n",
        "café 注文",
        "a@b.org",
    ),
]


def chain(*titles):
    """A workflow of steps in a row."""
    steps = (dify.node(f"s{at}", f"{dify.TEMPLATE}\ntitle: {json.dumps(title)}") for at, title in enumerate(titles))
    edges = (dify.edge(f"s{at - 1}" if at else "start", f"s{at}") for at in range(len(titles)))
    return dify.app(nodes="".join(steps), edges="".join(edges))


@pytest.fixture
def change(folder, cli):
    """What `--since` says of a change to one agent, and whether it counts as rewired."""

    def run(before, after):
        write_files(folder, before)
        for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Start")):
            git(*command)
        report = json.loads(cli("agents", "--since", "HEAD", "--format", "json", files=after).out)
        rewired = [one.agent.name for one in changes_since("HEAD", ["."], Options())[0] if one.is_rewired]
        return {agent["name"]: agent["changes"] for agent in report["altered"]}, rewired

    return run


def test_names_stay_text(cli):
    chart = cli("agents", "--format", "mermaid", files=chain(*NAMES)).out
    labels = re.findall(r'(?m)^    n\d+\("<b>([\w ,./?#;-]*)</b>"\)$', chart)[2:]
    assert [
        re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label.replace("#8288;", "")) for label in labels
    ] == NAMES
    assert labels[8] == "fa#58;#8288;fa-user"
    assert labels[3:7] == ["#95;a#95; b_c", "1#46; list", "#45; item", "www#46;example.com"]


def test_condition_and_missing_step_are_drawn(cli):
    files = dify.app(dify.IF_ELSE, edges=dify.edge("step", "end", "given") + dify.edge("step", "gone", "false"))
    assert cli("agents", "--format", "mermaid", files=files).out.splitlines()[2:] == [
        '  n1["<b>Guide</b> <i>dify</i>"]',
        '  subgraph n2["Guide"]',
        "    direction LR",
        '    n3("<b>start</b>")',
        '    n4("<b>if-else</b>")',
        '    n5("<b>end</b>")',
        '    n6("?")',
        "  end",
        '  n4 -.->|"if"| n5',
        '  n4 -.->|"else"| n6',
        "  n1 --- n2",
    ]


def test_new_step_and_edge(change):
    assert change(chain("Read"), chain("Read", "Send")) == (
        {"Guide": ["gains the step Send", "gains the edge Read -> Send"]},
        ["Guide"],
    )


def test_new_prompt_is_no_rewiring(change):
    changes = {"Guide": ["changes the prompt of llm"]}
    assert change(dify.app(dify.LLM), dify.app(dify.LLM.replace("Explain", "Mock"))) == (changes, [])


CREW = """from crewai import Agent, Crew, Task
a = Agent(role="Baker", goal="Bake", backstory="Bakes.")
b = Agent(role="Driver", goal="Drive", backstory="Drives.")
bake = Task(name="bake", description="Bake.", expected_output="Bread.", agent=a)
pack = Task(name="pack", description="Pack.", expected_output="Boxes.", agent=a)
send = Task(name="send", description="Send.", expected_output="Slips.", agent=b)
crew = Crew(agents=[a, b], tasks=[bake, pack, send])
"""


@pytest.mark.parametrize(
    ("old", "new", "changes", "rewired"),
    [
        ('"Send."', '"Keep."', {"b": ["changes the prompt of send"]}, []),
        ('"Drives."', '"Walks."', {"b": ["changes its prompt"]}, []),
        (
            'Boxes.", agent=a',
            'Boxes.", agent=b',
            {
                "a": ["loses the step pack", "loses the edge pack -> send"],
                "b": ["gains the step pack", "gains the edge bake -> pack"],
            },
            ["a", "b"],
        ),
    ],
)
def test_change_to_a_crew_is_told_of_the_agents_that_it_touches(old, new, changes, rewired, change):
    assert change({"main.py": CREW}, {"main.py": CREW.replace(old, new)}) == (changes, rewired)


@pytest.mark.parametrize(
    ("module", "made"),
    [
        ("agents", 'Agent(name="a", instructions="Be fair.", model=os.environ["A"])'),
        ("pydantic_ai", 'Agent(os.environ["A"], name="a", instructions="Be fair.")'),
        ("strands", 'Agent(os.environ["A"], name="a", system_prompt="Be fair.")'),
        ("agno.agent", 'Agent(name="a", instructions=["Be fair."], model=os.environ["A"])'),
        ("google.adk.agents", 'Agent(name="a", instruction="Be fair.", model=os.environ["A"])'),
        ("crewai", 'Agent(role="a", goal="Be fair.", backstory="Old.", llm=LLM("m", api_key=os.environ["A"]))'),
        ("langchain.agents", 'create_agent(os.environ["A"], system_prompt="Be fair.", name="a")'),
    ],
)
def test_new_prompt_and_variable_show_in_every_python_dialect(module, made, change):
    names = "create_agent" if module.startswith("lang") else "Agent, LLM" if module == "crewai" else "Agent"
    code = f"import os\nfrom {module} import {names}\na = {made}\n"
    changes, _ = change({"agent.py": code}, {"agent.py": code.replace("fair", "rude").replace('"A"', '"B"')})
    assert changes == {"a": ["changes its prompt", "gains the variable B", "loses the variable A"]}


def test_chart_that_mermaid_would_refuse_is_remarked_on(cli):
    def remark(edges):
        return cli("agents", "--format", "mermaid", files=chain(*["a"] * (edges - 1))).err

    assert (remark(500), "name a folder at a time" in remark(501)) == ("", True)
