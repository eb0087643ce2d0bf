"""Agent apps, `agent` nodes, and what the inventory says of an app."""

import json

import pytest
import yaml

from deflint_rules.dify.rules.examples import IF_ELSE, LLM, app, edge, node
from deflint_rules.dify.rules.packaging import AGENT_APP

PACKAGES = "agent_packages:" + AGENT_APP["app.yml"].partition("agent_packages:")[2]
PACKAGED = """type: agent
version: '2'
agent_node_kind: dify_agent
agent_binding: {binding_type: inline_agent, package_ref: guide}
agent_job: {workflow_prompt: 'On {{#start.topic#}}', previous_node_output_refs: [{selector: [start, topic]}]}"""
STRATEGY = """type: agent
version: '2'
agent_strategy_provider_name: langgenius/agent/agent
agent_strategy_name: function_calling
agent_strategy_label: FunctionCalling
agent_parameters: {query: {type: constant, value: null}}"""
SECRET = "hedgerow-7-quince"


def with_packages(files):
    return files["app.yml"] + PACKAGES


@pytest.mark.parametrize(
    "changes",
    [
        (),
        ("kind: app\n", ""),
        ("ref: guide", "ref: «agent-package»agent_1"),
        ("mode: agent", "mode: «app-mode»Agent"),
        ("agent: {package_ref: guide}\n", "", "kind", "«missing-key»kind"),
        ("agent_packages", "«missing-key»agent_pakages"),
        ("    soul", "    workspace_skills: []\n    soul"),
        ("    soul", "    «warning unknown-key»playbooks: []\n    soul"),
        ("      prompt", "    «unknown-key»prompt", "      model", "    «unknown-key»model", "soul:", "soul: {}"),
        ("  prompt:", "  «unknown-key»promt:"),
        ("{name: Guide}", "{name: Guide, «unknown-key»descripton: A guide}"),
        ("{system_prompt: Explain the exhibits.}", "«wrong-type»Explain the exhibits."),
        ("{system_prompt", "{«warning misspelt-key»instructions"),
        ("model_provider", "«missing-key»provider"),
        ("gpt-6-luna", "«invalid-value»''"),
        ("      model: {", "      # {", "soul", "«warning no-model»soul"),
        ("model: {", "model: «warning no-model»null # {"),
    ],
)
def test_an_agent_app(changes, expect):
    expect(AGENT_APP, *changes)


@pytest.mark.parametrize(
    ("step", "changes"),
    [
        (PACKAGED, ()),
        (PACKAGED, ("package_ref: guide", "agent_id: a1")),
        (PACKAGED, ("ref: guide", "ref: «agent-package»giude")),
        (PACKAGED, (PACKAGES, "", "ref: guide", "ref: «agent-package»guide")),
        (PACKAGED, (PACKAGES, "agent_packages: «wrong-type»none")),
        (PACKAGED, ("binding_type: inline_agent, ", "", "agent_binding", "«missing-key»agent_binding")),
        (PACKAGED, ("'2'", "«invalid-value»'1'")),
        (PACKAGED, ("{workflow_prompt", "{«unknown-key»workflow_promt")),
        (PACKAGED, ("start.topic", "start.«warning unknown-variable»theme")),
        (PACKAGED, ("start.topic", "my-start.topic")),
        (PACKAGED, ("[start, topic]", "[«warning unknown-variable»begin, topic]")),
        (STRATEGY, ()),
        (STRATEGY, ("agent_strategy_name", "«missing-key»agent_strategy_nmae")),
        (STRATEGY, ("{type: constant, value: null}", "«wrong-type»Hello")),
        (STRATEGY, ("query: {type: constant, ", "«missing-key»query: {")),
        (STRATEGY, ("constant", "«invalid-value»string")),
    ],
)
def test_an_agent_node(step, changes, expect):
    expect(with_packages(app(step)), *changes)


def test_an_agent_with_routes_takes_only_one_of_them(expect):
    routed = f"{PACKAGED}\nerror_strategy: fail-branch\nagent_output_routes: {{enabled: true}}"
    reader = node("reader", LLM.replace("start.topic", "start.«warning unknown-variable»theme"))
    edges = edge("start", "step") + edge("step", "end", "resolve") + edge("step", "reader", "escalate")
    expect(with_packages(app(routed, nodes=reader, edges=edges)))


@pytest.mark.parametrize(
    ("soul", "column"),
    [
        (f"env: {{secret_refs: [{{name: TILL, value: {SECRET}}}]}}", 47),
        (f"env: {{variables: [{{env_name: TILL_TOKEN, value: {SECRET}}}, {{name: FLOOR, value: third}}]}}", 55),
        (f"tools: {{dify_tools: [{{runtime_parameters: {{password: {SECRET}}}}}]}}", 60),
        (f"tools: {{cli_tools: [{{env: {{secret_refs: [{{key: TILL, value: {SECRET}}}]}}}}]}}", 67),
    ],
)
def test_a_credential_in_a_package_is_reported_and_masked(soul, column, cli):
    shown = cli("check", files={"app.yml": f"{AGENT_APP['app.yml']}      {soul}\n"}).out
    assert (f"app.yml:11:{column}" in shown, shown.count("common/credential"), SECRET in shown) == (True, 1, False)


def listed(cli, text):
    [agent] = json.loads(cli("agents", "--format", "json", files={"app.yml": text}).out)["agents"]
    return agent


SOUL = """      env: {variables: [{name: FLOOR}], secret_refs: [{env_name: TILL_TOKEN}]}
      tools:
        dify_tools:
          - {provider_id: langgenius/time/time, tool_name: current_time}
          - {provider_id: archive, provider_type: mcp}
          - {provider_id: langgenius/time/time, tool_name: weekday, enabled: false}
        cli_tools: [{name: jq}]
      knowledge:
        sets:
          - retrieval: {mode: multiple, reranking_model: {provider: cohere, model: rerank-v3.5}}
            metadata_filtering: {mode: automatic, model_config: {provider: ollama, name: llama3}}
  unused: {metadata: {name: Spare}, soul: {model: {plugin_id: a, model_provider: groq, model: spare}}}
"""


@pytest.mark.parametrize("text", [AGENT_APP["app.yml"], with_packages(app(PACKAGED))])
def test_the_inventory_has_what_a_package_gives(text, cli):
    agent = listed(cli, text + SOUL)
    assert (agent["model"], agent["other_models"]) == ("openai/gpt-6-luna", ["ollama/llama3", "cohere/rerank-v3.5"])
    assert (agent["tools"], agent["mcp_servers"]) == (["current_time", "archive", "jq"], ["archive"])


def test_a_selected_model_replaces_the_nodes_own(cli):
    variables = "environment_variables: [{name: M, value_type: llm, value: {provider: ollama, name: llama3}}]\n"
    agent = listed(cli, app(f"{LLM}\nmodel_selector: [env, M]", workflow=variables)["app.yml"])
    assert (agent["model"], agent["other_models"]) == ("ollama/llama3", [])


def test_the_wiring_names_steps_and_conditions(definition):
    fork = IF_ELSE + "\n  - {case_id: f00, logical_operator: and, conditions: []}"
    nodes = node("ask", f"{LLM}\ntitle: Ask\nerror_strategy: fail-branch") + node("first", "type: loop-start", "again")
    nodes += node("sort", "type: question-classifier\nclasses: [{id: '1', name: Bees}]")
    nodes += node("again", "type: loop\nstart_node_id: first")
    ways = "start step|step ask given|step sort f00|step end 'false'|ask end|ask again fail-branch|sort gone '1'"
    variables = "environment_variables: [{name: FLOOR, value_type: string, value: third}]\n"
    edges = "".join(edge(*way.split()) for way in ways.split("|"))
    [agent] = definition(app(fork, nodes=nodes, edges=edges, workflow=variables)).agents()
    [wiring] = agent.wirings
    assert [label for *_, label in wiring.edges] == [
        "",
        "if",
        "elif 1",
        "else",
        "",
        "fail-branch",
        "Bees",
        "each round",
    ]
    assert wiring.edges[-2:] == [("sort", "?", "Bees"), ("again", "first", "each round")]
    assert (wiring.steps["ask"].name.text, wiring.steps["ask"].model.text) == ("Ask", "openai/gpt-6-luna")
    assert [one.text for one in (*agent.variables, *agent.prompts)] == ["FLOOR", "Explain {{#start.topic#}}."]


@pytest.mark.parametrize(("own", "expected"), [("", 0.2), (", completion_params: {temperature: 0.9}", 0.9)])
def test_a_model_variable_without_settings_takes_the_nodes(own, expected, definition):
    step = LLM.replace("chat}", "chat, completion_params: {temperature: 0.2}}") + "\nmodel_selector: [env, M]"
    variables = f"environment_variables: [{{name: M, value_type: llm, value: {{provider: a, name: b{own}}}}}]\n"
    [model] = definition(app(step, workflow=variables)).parts_in_force()
    assert [settings["temperature"].value for settings in model.settings] == [expected]


EXPORT = app(
    LLM.replace("Explain {{#start.topic", "🐝 Erkläre {{#gone.missing"),
    workflow=f"environment_variables: [{{name: TILL, value_type: secret, value: {SECRET}}}]\n",
)["app.yml"]


@pytest.mark.parametrize(
    ("wrapped", "line", "column"),
    [
        (json.dumps({"data": EXPORT}), 1, 2),
        (json.dumps({"data": EXPORT}, indent=2, ensure_ascii=False), 2, 3),
        (yaml.safe_dump({"data": EXPORT}, default_style="|", allow_unicode=True), 1, 1),
    ],
)
def test_a_wrapped_export_is_masked_and_can_be_unwrapped(wrapped, line, column, cli, folder):
    shown = cli("check", files={"app.yml": wrapped}).out
    assert (f"app.yml:{line}:{column}" in shown, "dify/wrapped-export" in shown) == (True, True)
    for options in (["--format", "json"], ["--format", "sarif"], ["--diff", "--unsafe-fixes"]):
        shown += cli("check", *options).out
    assert SECRET not in shown
    cli("check", "--fix", "--unsafe-fixes")
    assert (folder / "app.yml").read_text(encoding="utf-8") == EXPORT


@pytest.mark.parametrize(
    "text", ['{"data": "mode: chat"}', json.dumps({"data": EXPORT, "code": 200}), "data: [mode: x]"]
)
def test_other_replies_are_left_alone(text, check):
    assert not check({"reply.yml": text}).files
