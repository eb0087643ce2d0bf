"""Contract 1.0, and which edition a file is held to."""

import pytest

from support import AGENT

CONTRACT = "name: helper\ninherit_global: true\n"
BARE = "«warning needs-instructions»name: helper\nmodel: {provider: openai, name: m}\n"


def provider(keys):
    return f"providers:\n  main: {{{keys}}}\n"


def store(keys):
    return f"vectorstores:\n  main: {{connection_string: c, {keys}}}\n"


@pytest.mark.parametrize(
    "config",
    [
        provider("provider: custom, name: m, base_url: u, anything: 1"),
        provider("provider: azure_openai, name: m"),
        provider("provider: «provider»ollama, name: m"),
        provider("provider: openai").replace("main", "«warning missing-key»main"),
        provider("name: m").replace("main", "«missing-key»main"),
        provider("provider: openai, name: m, temperature: «invalid-value»2.1, max_tokens: «invalid-value»0"),
        provider("provider: openai, name: m, temperature: «wrong-type»'1', max_tokens: «wrong-type»1.5"),
        provider("provider: openai, name: m, «warning misspelt-key»temprature: 1"),
        provider("provider: openai, name: no, temperature: ${T}"),
        provider("provider: openai, name: m, «duplicate-key»name: n"),
        store("provider: milvus, options: {a: 1}"),
        store("provider: «provider»chromadb"),
        store("provider: redis, «unknown-key»pool: 1"),
        "deployment: {type: kubernetes, settings: {a: 1}}\n",
        "deployment: {type: «invalid-value»lambda}\n",
        "«missing-key»deployment: {settings: {}}\n",
        "«unknown-key»execution: {}\n",
        "mcp_servers: [{name: local-files, type: mcp, command: npx}]\n",
        "mcp_servers: [{name: a, type: «invalid-value»function}]\n",
        "",
    ],
)
def test_a_contract_config(expect, config):
    expect({"agent.yaml": CONTRACT, "config.yml": config})


@pytest.mark.parametrize(
    "text",
    [
        CONTRACT + "providers: {default: openai}\nresponse_format: null\nowner: me\n",
        CONTRACT + "tools: [{name: a-b, type: plugin, anything: 1}, {name: c, type: vectorstore, source: nowhere}]\n",
        CONTRACT + "tools: [{name: a, type: «invalid-value»hierarchical_document}]\n",
        CONTRACT + "tools: [«missing-key»{type: mcp}]\n",
        CONTRACT + "«warning misspelt-key»tool: []\n",
        CONTRACT + "response_format: «wrong-type»3\n",
        CONTRACT.replace("true", "«wrong-type»yes"),
        CONTRACT.replace("helper", "«wrong-type»3"),
    ],
)
def test_a_contract_agent(expect, text):
    expect(text)


def test_an_agent_is_0_7_by_any_key_that_only_0_7_has(expect):
    expect(BARE)
    expect(BARE.replace("warning needs-instructions", "missing-key") + "author: me\n")
    expect(AGENT.replace("instructions", "«unknown-key»instrucions"))


def test_a_target_settles_the_edition(expect):
    expect(BARE.replace("«warning needs-instructions»", ""), targets={"holodeck": "contract-1.0"})
    expect(BARE.replace("warning needs-instructions", "missing-key"), targets={"holodeck": "0.7"})
    expect(AGENT.replace("openai", "«provider»ollama"), targets={"holodeck": "contract-1.0"})


def test_a_config_must_load_in_0_7_if_any_agent_beside_it_is_0_7(expect):
    config = provider("provider: «provider»custom, name: m")
    (finding,) = expect({"a.yaml": CONTRACT, "b.yaml": AGENT, "config.yml": config})
    assert "contract-1.0" in finding.help


@pytest.mark.parametrize(
    "config",
    [
        provider("provider: ollama, name: m") + store("provider: chromadb"),
        provider("provider: openai, name: m, «warning unknown-key»anything: 1"),
        provider("provider: azure_openai, name: m").replace("main", "«warning missing-key»main"),
        provider("provider: azure_openai, name: m, top_p: 1").replace("main", "«missing-key»main"),
        provider("provider: openai, name: m, «unknown-key»anything: 1, temperature: «invalid-value»3"),
        provider("provider: openai, name: m, top_p: 1, «warning unknown-key»base_url: u"),
        provider("provider: openai, name: m, temperature: '1'"),
        provider("provider: openai, name: m, anything: 1, base_url: u"),
        provider("provider: custom, name: m") + store("provider: «provider»chromadb"),
        provider("provider: «provider»ollama, name: m") + store("provider: redis"),
        provider("provider: «provider»ollama, name: m") + "deployment: {type: docker}\n",
        provider("provider: openai").replace("main", "«missing-key»main") + store("provider: faiss") + "execution:\n",
    ],
)
def test_a_lone_config_goes_by_its_marks(expect, config):
    expect({"config.yml": config})


@pytest.mark.parametrize(
    "text",
    [
        CONTRACT + "author: me\nmodel: {provider: openai, name: m, top_p: 1}\n",
        "name: helper\nauthor: me\nproviders: {default: openai}\n",
        "name: helper\nmodel: {provider: custom, name: m}\n",
        "name: helper\nresponse_format: {type: object}\n",
        "«warning needs-instructions»name: helper\nauthor: me\nresponse_format: {type: object}\n",
        "«missing-key»name: helper\nmodel: {provider: ollama, name: m}\n",
        "«missing-key»name: helper\nmodel: {provider: azure_openai, name: m, endpoint: 'https://a.example'}\n",
    ],
)
def test_an_agent_without_instructions_goes_by_its_marks(expect, text):
    expect(text)


def test_a_guessed_warning_names_the_target_and_has_no_safe_fix(expect):
    (finding,) = expect({"config.yml": provider("provider: openai, name: m, «warning unknown-key»temprature: 1")})
    assert 'set target = "0.7" or "contract-1.0"' in finding.help
    assert not finding.repair.safe


@pytest.mark.parametrize("paths", [(), ("config.yml",)])
@pytest.mark.parametrize(("agent", "mark"), [(CONTRACT, ""), (AGENT, "«unknown-key»")])
def test_a_config_follows_the_agents_below_it(expect, agent, mark, paths):
    expect({"config.yml": provider(f"provider: openai, name: m, {mark}team: a"), "a/b/agent.yaml": agent}, *paths)


def test_an_agent_that_settles_nothing_leaves_its_config_to_its_own_marks(expect):
    expect({"agent.yaml": BARE, "config.yml": "execution: {verbose: true}\n"})


SERVERS = "  - {name: files, type: mcp, command: a}\n  - {name: files, type: mcp, command: b}\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("agent.yaml", "model: {temperature: .nan}\n", "2:22 error holodeck/invalid-value"),
        ("agent.yaml", f"tools:\n{SERVERS}", "4:12 error holodeck/duplicate-tool"),
        (
            "config.yaml",
            "providers:\n  a: {temperature: .NaN, provider: custom, name: m}",
            "2:20 error holodeck/invalid-value",
        ),
        ("config.yaml", f"mcp_servers:\n{SERVERS}", "3:12 error holodeck/duplicate-tool"),
    ],
)
def test_corners_of_the_contract(lint, name, text, expected):
    files = {"agent.yaml": "inherit_global: true\n"}
    assert lint(files | {name: files.get(name, "") + text}) == [f"{name}:{expected}"]
