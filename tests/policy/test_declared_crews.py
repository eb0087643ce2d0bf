"""The policy and the inventory on CrewAI's JSON crews, single agents and flows."""

import json

import pytest

from deflint_rules.crewai.rules.examples import flow, json_crew

POLICY = {"deflint.toml": '[policy]\nmodels = ["openai/gpt-4o"]\nhosts = []\nservers = []\n'}
LIBRARY = {"lib.py": 'from crewai import LLM\nfast = LLM(model="o3")\n'}
HEAD = {"lib.py": 'from crewai import Agent\n\nhead = Agent(role="Head", llm="o1")\n'}
CODE = {"tools/oven.py": ""}
TEXTS = "role: A, goal: B, backstory: C"
ALONE = {"pyproject.toml": '[project]\nname = "desk"\n[tool.crewai]\ntype = "agent"\n'}
FLOW = flow(f"""\
  ask:
    human_feedback: {{message: A, llm: o1}}
    do: {{call: agent, with: {{{TEXTS}, input: Go, llm: o3}}}}
  bake:
    do: {{call: crew, with: {{planning_llm: o4-mini, agents: {{cook: {{{TEXTS}, llm: gpt-4o}}}}}}}}
  more:
    do: {{call: crew, from_declaration: .}}
conversational: {{llm: gpt-4o}}
""")


@pytest.mark.parametrize(
    ("files", "breaches", "agents"),
    [
        (json_crew(), [], ["agents/baker.jsonc:1 baker"]),
        (
            json_crew(baker='"llm": "o3", "settings": {"llm": "gpt-4o"}', bake='"tools": ["custom:oven"]'),
            [],
            ["agents/baker.jsonc:1 baker openai/gpt-4o custom:oven"],
        ),
        (
            json_crew(baker='"llm": {"model": "o3", "base_url": "https://a.example"}, "tools": [{"tool_type": "a.B"}]'),
            ["agents/baker.jsonc:2:20 model", "agents/baker.jsonc:2:38 host"],
            ["agents/baker.jsonc:1 baker openai/o3 a.example a.B"],
        ),
        (
            json_crew(baker='"mcps": [{"command": "npx", "args": ["files@1"]}, "https://b.example/mcp"]'),
            ["agents/baker.jsonc:2:40 server", "agents/baker.jsonc:2:53 host"],
            ["agents/baker.jsonc:1 baker files@1 b.example"],
        ),
        (
            json_crew(baker='"llm": {"python": "lib.fast"}') | LIBRARY,
            ["lib.py:2:18 model"],
            ["agents/baker.jsonc:1 baker openai/o3"],
        ),
        (json_crew(baker='"llm": {"python": "gone.fast"}'), [], ["agents/baker.jsonc:1 baker"]),
        (
            json_crew(crew='"memory": {"llm": {"python": "lib.fast"}}') | LIBRARY,
            ["lib.py:2:18 model"],
            ["agents/baker.jsonc:1 baker"],
        ),
        (
            json_crew(crew='"name": "Bread", "manager_llm": "o3"'),
            ["crew.jsonc:2:35 model"],
            ["agents/baker.jsonc:1 baker", "crew.jsonc:2 Bread manager openai/o3"],
        ),
        (
            json_crew(crew='"manager_agent": {"python": "lib.head"}') | HEAD,
            ["lib.py:3:31 model"],
            ["agents/baker.jsonc:1 baker", "lib.py:3 head openai/o1"],
        ),
        ({**ALONE, "agent.yaml": f"{{llm: o3, {TEXTS}}}"}, ["agent.yaml:1:7 model"], ["agent.yaml:1 desk openai/o3"]),
        (
            {
                **ALONE,
                **LIBRARY,
                "agent.py": "from crewai import Agent\nfrom lib import fast\nagent = Agent(llm=fast)\n",
            },
            ["lib.py:2:18 model"],
            ["agent.py:3 agent openai/o3"],
        ),
        (
            {**FLOW, **json_crew()},
            ["flow.yaml:11:39 model", "flow.yaml:12:78 model", "flow.yaml:14:43 model"],
            [
                "agents/baker.jsonc:1 baker",
                "flow.yaml:12 ask openai/o3",
                "flow.yaml:14 cook openai/gpt-4o",
                "flow.yaml:17 Orders openai/gpt-4o",
            ],
        ),
    ],
)
def test_what_agents_get(files, breaches, agents, lint, cli):
    found = lint({**POLICY, **CODE, **files}, select=["policy"], ignore=["policy/unverifiable"])
    assert [place.replace("error policy/", "") for place in found if " error " in place] == breaches
    rows = json.loads(cli("agents", "--format", "json").out)["agents"]
    facts = (
        [f"{r['file']}:{r['line']}", r["name"], r["model"], *r["model_hosts"], *r["tools"], *r["mcp_servers"]]
        for r in rows
    )
    assert [" ".join(filter(None, row)) for row in facts] == agents


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (json_crew(baker='"llm": "o3"'), "agents/baker.jsonc"),
        (json_crew(baker='"llm": {"python": "lib.fast"}') | LIBRARY, "lib.py"),
        ({**ALONE, "agent.yaml": f"{{llm: o3, {TEXTS}}}"}, "agent.yaml"),
    ],
)
def test_breach_is_found_through_the_file_that_has_it(files, named, check, cli):
    (finding,) = check({**POLICY, **CODE, **files}, named).findings
    assert (finding.rule, finding.location.project_path) == ("policy/model", named)
    assert cli("agents", named).out.count("model: openai/o3") == (named != "lib.py")
