"""Which files are HoloDeck's."""

import pytest
import yaml

from conformance.changes import changes
from conformance.framework import frameworks
from conformance.variants import variants
from support import AGENT, places

PROVIDERS = "providers:\n  main:\n    provider: openai\n    name: gpt-4x\n"
REAL = {
    "critic.yaml": AGENT + "description: Finds gaps.\n",
    "agent.yml": "name: a\nproviders: {default: openai}\ntools: [{name: t, type: plugin}]\nresponse_format: null\n",
    "config.yml": PROVIDERS + "vectorstores:\n  kb: {provider: postgres, connection_string: c}\n",
}


@pytest.mark.parametrize("name", REAL)
def test_recognition_survives_any_one_key_being_wrong(check, name):
    for where, change, data in changes(yaml.safe_load(REAL[name])):
        if change != "duplicate":
            assert check({name: yaml.safe_dump(data)}).files, f"{where} {change}"


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("any.yaml", "inherit_global: false\n", "agent"),
        ("agent.yaml", "response_format: null\n", "agent"),
        (
            "any.yaml",
            "# yaml-language-server: $schema=https://docs.useholodeck.ai/schemas/schema.json\nx: 1\n",
            "agent",
        ),
        ("any.yaml", AGENT + "broken: [\n", "agent"),
        ("any.yaml", "providers:\n  a: {provider: cohere, api_key: '${KEY}'}\n", "config"),
        ("config.yml", "providers:\n  openai: {name: gpt-4x}\n", "config"),
        ("any.yaml", "mcp_servers: [{type: mcp}]\n", "config"),
        ("config.yml", PROVIDERS + "\tbroken: 1\n", "config"),
        ("config.yml", PROVIDERS + "logging: debug\n", "config"),
        (".holodeck/config.yaml", "execution: {}\n", "config"),
    ],
)
def test_ours(check, name, text, kind):
    assert [(file.dialect, file.kind) for file in check({name: text}).files] == [("holodeck", kind)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("agent.yaml", "apiVersion: v1\n" + AGENT),
        ("agent.yaml", "name: a\nmodel: gpt-4x\ninstructions: Teach.\nresponse_format: auto\n"),
        ("agent.yaml", "name: a\nmodel: {provider: openai}\nsystem: Teach.\nschedule: daily\n"),
        ("agent.yaml", "name: datadog\nlogs: [\n"),
        ("agent.yaml", ""),
        ("config.yml", "providers:\n  docker: {watch: true}\n"),
        ("config.yml", "providers:\n  a: {provider: openai, model: m}\nport: 80\n"),
        ("config.yml", PROVIDERS + "port: 80\nroutes: []\n"),
        ("config.yml", "mcp_servers:\n  files: {command: npx}\n"),
        ("config.yml", "deployment: {type: docker}\n"),
        ("holodeck.yaml", "name: holodeck\n"),
        ("reply.json", '{"type": "object", "oneOf": []}'),
    ],
)
def test_not_ours(check, name, text):
    result = check({name: text})
    assert ([file for file in result.files if file.dialect == "holodeck"], places(result)) == ([], [])


def test_any_config_beside_an_agent_is_loaded(expect):
    expect({"agent.yaml": AGENT, "config.yml": "«unknown-key»theme: dark\n"})


def test_a_variable_in_place_of_any_value_is_never_an_error(check):
    nulls = [variant for variant in variants(frameworks()["holodeck"]) if variant.name.endswith(" null")]
    for variant in [variant for variant in nulls if not variant.file.endswith(".json")][::5]:
        files = {**variant.seed.files, variant.file: variant.text.replace(" null\n", " ${VALUE}\n")}
        result = check({f"{variant.seed.name}/{name}": text for name, text in files.items()}, variant.seed.name)
        assert [place for place in places(result) if " error " in place] == [], variant.name


@pytest.mark.parametrize("package", ["holodeck-ai", "openai"])
def test_a_first_attempt_is_recognised_by_the_project(lint, package):
    files = {"desk/agent.yaml": "name: a\nmodel: gpt-6-luna\ninstructions: Teach.\n", "requirements.txt": package}
    faults = [f"desk/agent.yaml:{place} error holodeck/wrong-type" for place in ("2:8", "3:15")]
    assert lint(files) == (faults if package == "holodeck-ai" else [])
    assert lint({}, "desk/agent.yaml") == lint({})
