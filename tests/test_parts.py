"""What each dialect declares, and the rules that run on it."""

import pytest

from deflint.api import Options, open_file
from deflint.config.catalog import Catalog
from deflint_rules.adk.rules import examples as adk
from deflint_rules.caxton.rules import examples as caxton
from deflint_rules.cleveragents.rules import examples as cleveragents
from deflint_rules.crewai.rules import examples as crewai
from deflint_rules.holodeck.rules import examples as holodeck
from deflint_rules.objectstack.rules import examples as objectstack
from support import AGENT, write_files

SERVER = "command: npx, args: [files, --token, t1], env: {API_KEY: k2, MODE: fast}"
SAMPLES = {
    "adk": adk.agent(
        "model: gemini-2.5-flash\ntools:\n  - name: McpToolset\n"
        f"    args: {{stdio_server_params: {{{SERVER}}}}}\n"
        "  - name: McpToolset\n    args: {sse_connection_params: {url: 'https://a.invalid'}}\n"
    ),
    "caxton": caxton.agent(
        '[llm]\nprovider = "openai"\nmodel = "gpt-4o"\nbase_url = "https://a.invalid"\napi_key = "k1"\n'
        '[tool_config.http_client]\ncommand = "npx"\nargs = ["--token=t1"]\n'
    ),
    "cleveragents": cleveragents.validation("source: mcp\nmcp_server: https://a.invalid\nmcp_tool_name: ping\n"),
    "crewai": crewai.bakery(
        baker=f"  llm: {{model: gpt-4o, base_url: 'https://a.invalid', api_key: k1}}\n  mcps: [{{{SERVER}}}]\n"
    ),
    "holodeck": {
        "agent.yaml": "name: helper\nmodel: {provider: openai}\ninstructions: {file: prompt.md}\n"
        f"tools: [{{name: files, type: mcp, description: Files., {SERVER}}}]\n",
        "config.yaml": "providers:\n  main: {provider: openai, name: gpt-4o, "
        "endpoint: 'https://a.invalid', api_key: k1}\n",
        "prompt.md": "Be brief.",
    },
    "objectstack": {**objectstack.agent("model: { provider: 'openai', model: 'gpt-4o' },"), **objectstack.skill()},
}
DECLARED = {
    "adk": {
        "Prompt": ["Help the customer."],
        "Model": ["gemini-2.5-flash"],
        "Tool": ["McpToolset"],
        "Command": ["npx"],
        "Credential": ["k2", "t1"],
        "Endpoint": ["https://a.invalid"],
    },
    "caxton": {
        "Prompt": ["Give tide times."],
        "Model": ["gpt-4o"],
        "Tool": ["http_client"],
        "Command": ["npx"],
        "Credential": ["--token=t1", "k1"],
        "Endpoint": ["https://a.invalid"],
    },
    "cleveragents": {"Prompt": ["The service starts"], "Endpoint": ["https://a.invalid"]},
    "crewai": {
        "Prompt": [
            *("A list.", "Bake good bread", "Baker", "Plan the loaves.", "Recipes.", "Write the recipes."),
            "You rise at four.",
        ],
        "Model": ["gpt-4o"],
        "Command": ["npx"],
        "Credential": ["k1", "k2", "t1"],
        "Endpoint": ["https://a.invalid"],
    },
    "holodeck": {
        "Prompt": ["Be brief.", "Files."],
        "Model": ["gpt-4o"],
        "Tool": ["files"],
        "Command": ["npx"],
        "Credential": ["k1", "k2", "t1"],
        "Endpoint": ["https://a.invalid"],
    },
    "objectstack": {"Prompt": ["Answer briefly.", "Support clerk"], "Model": ["gpt-4o"], "Tool": ["query_records"]},
}
PLUGIN = """from deflint.api import *

@rule("acme/part", NOTE, on=%s)
def part(found):
    yield Problem(found.node, found.text)
"""
each_dialect = pytest.mark.parametrize("dialect", Catalog().dialects)


def with_rule_on(kind, files):
    return {**files, "deflint.toml": 'plugins = ["acme.py"]\n', "acme.py": PLUGIN % kind}


@each_dialect
def test_sample_declares_its_parts(dialect, folder):
    write_files(folder, SAMPLES[dialect])
    project, found = open_file(next(iter(SAMPLES[dialect])), Options()).project, {}
    for part in (part for definition in project.definitions(dialect) for part in definition.sound_parts):
        found.setdefault(type(part).__name__, set()).add(part.text)
    assert {kind: sorted(texts) for kind, texts in found.items()} == DECLARED[dialect]


@each_dialect
def test_one_rule_on_a_part_fires_in_every_dialect_that_has_it(dialect, check):
    for kind, texts in DECLARED[dialect].items():
        result = check(with_rule_on(kind, SAMPLES[dialect]), select=["acme"])
        assert sorted({finding.message for finding in result.findings}) == texts


def test_part_of_a_shared_config_is_reported_once_where_it_is_written(lint):
    files = {**SAMPLES["holodeck"], "other.yaml": SAMPLES["holodeck"]["agent.yaml"]}
    assert lint(with_rule_on("Model", files), select=["acme"]) == ["config.yaml:2:34 note acme/part"]


@pytest.mark.parametrize("name", ["${MODEL}", "4.1", "null"], ids=["unknown", "faulted", "null"])
def test_rules_do_not_see_a_part_that_is_unknown_or_faulted(name, lint):
    assert lint(with_rule_on("Model", holodeck.agent()), select=["acme"]) == ["agent.yaml:4:9 note acme/part"]
    assert lint({"agent.yaml": AGENT.replace("gpt-4o", name)}, select=["acme"]) == []


def test_rule_with_a_dialects_prefix_keeps_to_that_dialect(lint):
    files = with_rule_on("Model", {**holodeck.agent(), "bot.toml": SAMPLES["caxton"]["agent.toml"]})
    files["acme.py"] = files["acme.py"].replace("acme/", "caxton/")
    assert lint(files, select=["caxton/part"]) == ["bot.toml:8:9 note caxton/part"]
