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
