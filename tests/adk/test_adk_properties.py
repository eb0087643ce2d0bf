"""No data crashes the dialect, and every finding lies in a file that was checked."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deflint_rules.adk.data.vocabulary import ALL_KEYS

WORDS = [
    *("START", "Workflow", "FunctionNode", "LoopAgent", "AgentTool", "McpToolset", "ExampleTool", "a", "", ".", ".."),
    *("b.yaml", "root_agent.yaml", ".s.f", "shop.s.f", "shop.s.C", "shop.s", "shop..f", "s.f", ".f", "a\0.b", "{x}"),
]
KEYS = st.sampled_from([*ALL_KEYS, "args", "agent", "config_path", "code", "from_node", "to_node", "route", "x"])
VALUES = st.recursive(
    st.sampled_from([*WORDS, None, True, 1, 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)
ITEMS = st.lists(VALUES, max_size=3)
TOOLS = st.lists(st.fixed_dictionaries({"name": st.sampled_from(WORDS)}, optional={"args": VALUES}), max_size=3)
AGENTS = st.one_of(
    st.fixed_dictionaries({"agent_class": st.just("Workflow"), "edges": st.lists(ITEMS | VALUES, max_size=3)}),
    st.fixed_dictionaries({"tools": TOOLS}, optional={"agent_class": VALUES, "sub_agents": ITEMS}),
    st.dictionaries(KEYS, VALUES, max_size=4),
)


@settings(max_examples=60)
@given(AGENTS, AGENTS)
def test_any_data_is_judged(check, root, other):
    files = {"shop/root_agent.yaml": json.dumps({"name": "a", **root}), "shop/b.yaml": json.dumps(other)}
    result = check({**files, "shop/s.py": "def f(): ...\nclass C(C): ...\n"})
    checked = {file.project_path for file in result.files}
    assert "shop/root_agent.yaml" in checked
    assert {finding.location.project_path for finding in result.findings} <= checked
