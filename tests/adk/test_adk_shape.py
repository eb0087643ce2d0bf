"""Keys, classes, names and built-in tools. Each mistake gives exactly one finding."""

import jsonschema
import pytest
import yaml

from deflint_rules.adk import DIALECT
from support import REPOSITORY, places

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"
CONFIG = f"{LLM}generate_content_config:\n  "
MCP = f"{LLM}tools:\n  - name: McpToolset\n    args:\n      "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "1:1 error adk/wrong-type"),
        ("- name: clerk\n", "1:1 error adk/wrong-type"),
        (f"{LLM}---\n{LLM}", "3:1 error adk/syntax"),
        (f"{LLM}name: other\n", "3:1 warning adk/duplicate-key"),
        ("name: clerk\n", "1:1 error adk/missing-key"),
        ("instruction: Help.\n", "1:1 error adk/missing-key"),
        ("nmae: clerk\ninstruction: Help.\n", "1:1 error adk/unknown-key"),
        ("name: 7\ninstruction: Help.\n", "1:7 error adk/wrong-type"),
        ("name: user\ninstruction: Help.\n", "1:7 error adk/agent-name"),
        ("name: 2nd clerk\ninstruction: Help.\n", "1:7 error adk/agent-name"),
        ("agent:\n  name: clerk\n  instruction: Help.\n", "1:1 error adk/unknown-key"),
        (f"{LLM}agent_class:\n", "3:1 error adk/wrong-type"),
        (f"{LLM}agent_class: llmagent\n", "3:14 error adk/agent-class"),
        (f"{LLM}agent_class: google.adk.agents.Chatbot\n", "3:14 error adk/agent-class"),
        ("agent_clas: LoopAgent\nname: again\nmax_iterations: 2\n", "1:1 error adk/unknown-key"),
        ("name: again\nmax_iterations: 2\n", "1:1 error adk/missing-key"),
        ("agent_class: LoopAgent\nname: again\n", "1:14 warning adk/unbounded-loop"),
        ("agent_class: LoopAgent\nname: again\nmax_iteration: 2\n", "3:1 error adk/unknown-key"),
        ("agent_class: SequentialAgent\nname: steps\ntools: []\n", "3:1 error adk/unknown-key"),
        ("agent_class: google.adk.agents.ParallelAgent\nname: steps\nmodel: x\n", "3:1 error adk/unknown-key"),
        ("agent_class: BaseAgent\nname: idle\ncolour: red\n", "3:1 warning adk/unknown-key"),
        ("agent_class: Workflow\nname: flow\nedgs: []\n", "3:1 warning adk/unknown-key"),
        (f"{LLM}sub_agents:\n", "3:1 error adk/wrong-type"),
        (f"{LLM}planner: {{}}\n", "3:1 error adk/unknown-key"),
        (f"{LLM}temperature: 0.2\n", "3:1 error adk/unknown-key"),
        (f"{LLM}before_model_callback: []\n", "3:1 error adk/unknown-key"),
        (f"{LLM}model:\n", "3:1 error adk/wrong-type"),
        (f"{LLM}model: Gemini-2.5-flash\n", "3:8 warning adk/model-name"),
        (f"{LLM}model: ${{MODEL}}\n", "3:8 warning adk/unexpanded-variable"),
        (f"{LLM}model: gemma\nmodel_code: {{name: google.cloud.m}}\n", "4:1 error adk/key-combination"),
        (f"{LLM}include_contents: NONE\n", "3:19 error adk/invalid-value"),
        (f"{LLM}output_schema:\n  type: object\n  properties: {{}}\n", "3:1 error adk/wrong-type"),
        (f"{LLM}after_agent_callbacks:\n  - {{name: google.cloud.f, args: []}}\n", "4:28 error adk/unknown-key"),
        (f"{LLM}sub_agents:\n  - name: inner\n    instruction: Hi.\n", "4:5 error adk/missing-key"),
        (f"{LLM}sub_agents:\n  - config_path: a.yaml\n    code: a.b\n", "5:5 error adk/key-combination"),
        (f"{LLM}sub_agents:\n  - path: a.yaml\n", "4:5 error adk/unknown-key"),
        (f"{CONFIG}temprature: 1\n", "4:3 error adk/unknown-key"),
        (f"{CONFIG}thinking_budget: 1\n", "4:3 error adk/unknown-key"),
        (f"{CONFIG}brand_new_option: 1\n", "4:3 warning adk/unknown-key"),
        (f"{CONFIG}maxOutputTokens: many\n", "4:20 error adk/wrong-type"),
        (f"{CONFIG}safety_settings: [{{threshold: OFF}}]\n", "4:33 error adk/wrong-type"),
        (f"{CONFIG}responseSchema: {{type: object}}\n", "4:3 error adk/misplaced-setting"),
        (f"{CONFIG}http_options: {{base_url: x}}\n", "4:18 error adk/misplaced-setting"),
        (f"{LLM}tools:\n  - name: load_web_page\n", "4:11 error adk/unknown-tool"),
        (f"{LLM}tools:\n  - name: google.adk.tools.google_search_tool\n", "4:11 error adk/unknown-tool"),
        (f"{LLM}tools:\n  - name: AgentTool\n", "4:5 error adk/missing-key"),
        (f"{LLM}tools:\n  - name: AgentTool\n    args: [{{name: agent}}]\n", "5:5 error adk/wrong-type"),
        (f"{LLM}tools:\n  - name: exit_loop\n    args: {{}}\n", "5:5 error adk/tool-args"),
        (f"{LLM}tools:\n  - name: google_search\n    args: {{a: 1}}\n", "5:5 warning adk/tool-args"),
        (f"{LLM}tools:\n  - name: APIHubToolset\n", "4:11 warning adk/unknown-tool"),
        (f"{LLM}tools:\n  - name: TransferToAgentTool\n", "4:5 error adk/missing-key"),
        (f"{MCP}tool_filter: [a]\n", "5:5 error adk/key-combination"),
        (f"{MCP}connection_params: {{url: x}}\n", "6:7 error adk/unknown-key"),
        (f"{MCP}sse_connection_params: {{timeout: 1}}\n", "6:7 error adk/missing-key"),
        (f"{MCP}sse_connection_params: {{url: x, timout: 1}}\n", "6:39 warning adk/unknown-key"),
    ],
)
def test_mistake(lint, text, expected):
    assert lint({ROOT: text}) == [f"{ROOT}:{expected}"]


@pytest.mark.parametrize(
    "text",
    [
        "name: class\ninstruction: ''\n",
        "name: bibliothécaire\ninstruction: Aide.\nagent_class: ''\n",
        f"{LLM}agent_class: google.adk.agents.llm_agent.Agent\ntools: []\nsub_agents: []\n",
        f"{LLM}disallow_transfer_to_peers: 'yes'\noutput_key:\nafter_tool_callbacks:\n",
        f"{LLM}model: openai/gpt-4o\nstatic_instruction: [Be kind., {{text: Be brief.}}]\n",
        f"{CONFIG}topP: '0.5'\n  temperature: 99\n  tools: []\n  safety_settings: [{{threshold: 'OFF'}}]\n",
        f"{LLM}tools:\n  - name: google.adk.tools.load_web_page.load_web_page\n",
        "agent_class: LoopAgent\nname: again\nmax_iterations: -1\n",
        "agent_class: Workflow\nname: user\n",
    ],
)
def test_what_loads_is_clean(check, text):
    result = check({ROOT: text})
    assert (len(result.files), result.findings) == (1, [])


def test_safe_fixes_keep_comments_and_line_ends(cli, folder):
    before = "name: clerk # front\ninstructon: Help.\ntools: [url_context]\nsub_agents:\n  - 'shop/b.yaml' # second\n"
    after = "name: clerk # front\ninstruction: Help.\ntools: [name: url_context]\n"
    after += "sub_agents:\n  - config_path: 'b.yaml' # second\n"
    files = {ROOT: before.replace("\n", "\r\n"), "shop/b.yaml": "name: b\ninstruction: Hi.\n"}
    assert cli("check", "--fix", files=files).status == 0
    assert (folder / ROOT).read_bytes().decode() == after.replace("\n", "\r\n")


def test_a_bare_tool_with_a_colon_is_shown_as_a_dotted_path(check):
    result = check({ROOT: f"{LLM}tools:\n  - shop.tools:price\n"})
    assert places(result) == [f"{ROOT}:4:5 error adk/wrong-type"]
    assert (result.findings[0].help, result.findings[0].repair) == ('write "name: shop.tools.price"', None)


def test_editor_schema_takes_the_seeds_and_refuses_a_wrong_key():
    validator = jsonschema.Draft202012Validator(DIALECT.schemas()["adk"])
    seeds = list((REPOSITORY / "conformance" / "adk" / "seeds").rglob("*.yaml"))
    assert seeds
    assert [path.name for path in seeds if not validator.is_valid(yaml.safe_load(path.read_bytes()))] == []
    assert not validator.is_valid({"agent_class": "LoopAgent", "name": "again", "model": "x"})
