"""`deflint resolve`."""

import pytest
import yaml

from conformance.framework import frameworks
from holodeck.marked import model, tool
from support import AGENT, write_files

SECRET = "hunter2hunter"
CONFIG = """\
providers:
  openai:
    provider: openai
    name: gpt-4x-mini
    api_key: ${OPENAI_API_KEY}
vectorstores:
  main: {provider: qdrant, connection_string: "http://localhost:6333"}
mcp_servers:
  - {name: files, description: Local files., type: mcp, command: npx, args: [-y, files]}
"""


def test_each_value_has_its_origin(cli):
    agent = tool("vectorstore", "source: docs, database: main").replace("Answer briefly.", "|\n    One.\n    Two.")
    run = cli("resolve", "desk/agent.yaml", files={"desk/agent.yaml": agent, "desk/config.yml": CONFIG})
    assert run.out == (
        "# HoloDeck 0.7: config.yml < agent.yaml\n"
        "name: helper                                    # agent.yaml:1\n"
        "model:\n"
        "  provider: openai                              # agent.yaml:3\n"
        "  name: gpt-4x                                  # agent.yaml:4\n"
        "  api_key: ${OPENAI_API_KEY}                    # config.yml:5\n"
        "instructions:\n"
        "  inline: |                                     # agent.yaml:6\n"
        "    One.\n"
        "    Two.\n"
        "tools:\n"
        "  - name: t                                     # agent.yaml:10\n"
        "    description: d                              # agent.yaml:10\n"
        "    type: vectorstore                           # agent.yaml:10\n"
        "    source: docs                                # agent.yaml:10\n"
        "    database:\n"
        "      provider: qdrant                          # config.yml:7\n"
        "      connection_string: http://localhost:6333  # config.yml:7\n"
        "  - name: files                                 # config.yml:9\n"
        "    description: Local files.                   # config.yml:9\n"
        "    type: mcp                                   # config.yml:9\n"
        "    command: npx                                # config.yml:9\n"
        '    args: ["-y", files]                         # config.yml:9\n'
    )


@pytest.mark.parametrize(
    "seed",
    [
        seed
        for seed in frameworks()["holodeck"].seeds
        if not any(name.endswith("ml") for name in {*seed.files} - {"agent.yaml"})
    ],
    ids=lambda seed: seed.name,
)
def test_an_agent_with_nothing_to_merge_reads_back_the_same(cli, seed):
    run = cli("resolve", "agent.yaml", files=seed.files)
    assert without_variables(yaml.safe_load(run.out)) == without_variables(yaml.safe_load(seed.files["agent.yaml"]))


def without_variables(data):
    """Their values are masked. Their names stay."""
    if isinstance(data, list):
        return [*map(without_variables, data)]
    if not isinstance(data, dict):
        return data
    holders = ("env", "environment", "headers")
    return {key: [*value] if key in holders else without_variables(value) for key, value in data.items()}


@pytest.mark.parametrize(
    "text",
    [
        model(f"api_key: {SECRET}"),
        model(f"api_kye: {SECRET}"),
        model(f"api_key: '{SECRET}${{SUFFIX}}'"),
        model(f"api_key: '${{KEY:-{SECRET}}}'"),
        model(f"endpoint: 'https://a.invalid/?key={SECRET}'"),
        tool("vectorstore", f"database: {{connection_string: 'postgresql://app:{SECRET}@${{HOST}}/x'}}"),
        tool("vectorstore", f"database: {{connection_string: 'Server=db;Password={SECRET};'}}"),
        tool("vectorstore", f"database: {{connection_string: 'InstrumentationKey={SECRET};Endpoint=e'}}"),
        tool("mcp", f"headers: {{X-Auth: {SECRET}}}, env: {{DB_PASS: {SECRET}}}"),
        tool("mcp", f"env: {{REGION: {SECRET}}}, headers: {{X-Any: 'a {SECRET}'}}"),
        tool("mcp", f"args: [--auth, {SECRET}, --token={SECRET}, -e, API_KEY={SECRET}]"),
        tool("mcp", f"config: {{credentials: {{value: {SECRET}}}, tokens: [{SECRET}]}}"),
        AGENT + f"description: |\n  Log in with\n  password: {SECRET}\n",
    ],
)
def test_credentials_are_masked(cli, text):
    run = cli("resolve", "agent.yaml", files={"agent.yaml": text})
    assert (run.status, SECRET in run.out, "********" in run.out) == (0, False, True)


def test_the_user_layer(cli, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    write_files(tmp_path / "home", {".holodeck/config.yml": "execution: {quiet: true, verbose: true}\n" + CONFIG})
    files = {"agent.yaml": AGENT, "config.yml": "execution: {verbose: false}\n"}
    lines = [
        " ".join(line.split()) for line in cli("resolve", "agent.yaml", "--user-config", files=files).out.split("\n")
    ]
    assert lines[:2] == [
        "# HoloDeck 0.7: ~/.holodeck/config.yml < config.yml < agent.yaml",
        '# The user\'s "providers" is erased, because config.yml has no such section.',
    ]
    assert lines[-3:-1] == ["verbose: false # config.yml:1", "quiet: true # ~/.holodeck/config.yml:1"]


@pytest.mark.parametrize(("inherits", "names"), [("true", ["files", "files"]), ("false", ["files"])])
def test_under_the_contract_only_an_mcp_tool_overrides_a_server(cli, inherits, names):
    agent = f"inherit_global: {inherits}\ntools: [{{name: files, type: plugin}}]\n"
    config = "mcp_servers: [{name: files, type: mcp}]\n"
    run = cli("resolve", "agent.yaml", files={"agent.yaml": agent, "config.yml": config})
    assert [entry["name"] for entry in yaml.safe_load(run.out)["tools"]] == names


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"agent.yaml": "jobs: {}\n"}, "agent.yaml is not a HoloDeck agent"),
        ({"agent.yaml": AGENT + "a: [\n"}, "agent.yaml does not load"),
        ({"agent.yaml": AGENT, "config.yml": "providers: 3\n"}, "config.yml does not load"),
        ({}, "no such file"),
    ],
)
def test_what_cannot_be_resolved(cli, files, message):
    run = cli("resolve", "agent.yaml", files=files)
    assert (run.status, run.out, message in run.err) == (2, "", True)
