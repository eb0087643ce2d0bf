"""The user's config, the project's config and the agent, merged."""

import pytest

from holodeck.marked import FILES, tool, unmark
from support import AGENT, write_files

NAMELESS = AGENT.replace("  name: gpt-4x\n", "")
NEEDS_NAME = NAMELESS.replace("model", "«missing-key»model")
PROVIDERS = "providers:\n  fast: {provider: openai, name: m, temperature: 1}\n"
SERVERS = "mcp_servers:\n  - {name: t, description: d, type: mcp, command: npx}\n"
STORES = "vectorstores:\n  main: {provider: PostgreSQL, connection_string: c}\n"
AWS = "deployment:\n  registry: {url: u, repository: r}\n  target: {provider: aws, aws: {region: r}}\n"
TO_GCP = AGENT + "deployment:\n  target: {provider: %sgcp, gcp: {project_id: acme-test}, %s}\n"


@pytest.mark.parametrize(
    ("agent", "config"),
    [
        (NAMELESS, PROVIDERS),
        (NAMELESS + "evaluations: {model: {provider: openai}, metrics: [{type: standard, metric: bleu}]}\n", PROVIDERS),
        (NAMELESS + "«missing-key»embedding_provider: {provider: openai}\n", PROVIDERS),
        (NEEDS_NAME.replace("openai", "ollama"), PROVIDERS),
        (NEEDS_NAME.replace("provider: openai", "top_p: 1"), PROVIDERS),
        (AGENT.replace("gpt-4x", "«wrong-type»null"), PROVIDERS),
        (NAMELESS, PROVIDERS.replace("1}", "«invalid-value»9}")),
        (NAMELESS, PROVIDERS.replace("providers", "«unknown-key»provders")),
        (NAMELESS, "providers: a«syntax»: b\n"),
        (AGENT, "providers:\n  «missing-key»openai: {provider: openai}\n"),
        (tool("vectorstore", "source: ., database: main"), STORES),
        (tool("vectorstore", "source: ., database: «warning unknown-database»mian"), STORES),
        (tool("vectorstore", "source: ., database: «warning invalid-value»''"), STORES),
        (AGENT, STORES.replace("PostgreSQL", "«provider»mongo")),
        (tool("mcp", "command: uvx"), SERVERS),
        (tool("vectorstore", "source: .").replace("name: t", "name: «warning lost-tool»t"), SERVERS),
        (AGENT + "«warning lost-tool»tools: {name: a}\n", SERVERS),
        (AGENT, SERVERS + "  - {name: «duplicate-tool»t, description: d, type: mcp, command: uvx}\n"),
        (AGENT, SERVERS.replace("- {", "- «missing-key»{").replace("type: mcp, ", "")),
        (AGENT + "deployment: {port: 80}\n", AWS),
        (TO_GCP % ("«deployment-target»", ""), AWS),
        (TO_GCP % ("", "aws: null"), AWS),
    ],
)
def test_an_agent_is_judged_after_merging(expect, agent, config):
    expect({**FILES, "agent.yaml": agent, "config.yaml": config})


@pytest.mark.parametrize(
    ("agent", "config", "help"),
    [
        (AGENT.replace("gpt-4x", "m\n  «unknown-key»temprature: 0"), PROVIDERS, 'did you mean "temperature"?'),
        (AGENT.replace("  name", "  «unknown-key»nmae"), PROVIDERS, 'did you mean "name"?'),
        (AGENT + "«unknown-key»tols: []\n", SERVERS, 'did you mean "tools"?'),
        (NAMELESS.replace("openai", "«provider»fast"), PROVIDERS, 'write "openai"'),
    ],
)
def test_help_sees_through_the_merge(expect, agent, config, help):
    (finding,) = expect({"agent.yaml": agent, "config.yaml": config})
    assert finding.help.endswith(help)
    assert finding.repair


def test_only_the_config_in_the_agents_own_folder_counts(expect):
    expect({"config.yml": PROVIDERS, "sub/agent.yaml": NEEDS_NAME})


def test_yml_is_read_and_yaml_is_not(expect):
    shadowed = "«warning shadowed-config»providers: {a: {provider: nobody}}\n"
    expect({"agent.yaml": NAMELESS, "config.yml": PROVIDERS, "config.yaml": shadowed})


@pytest.mark.parametrize("named", [".", "a.yaml", "config.yml"])
def test_a_shared_config_is_reported_once(expect, named):
    expect({"a.yaml": NAMELESS, "b.yaml": NAMELESS, "config.yml": PROVIDERS + "«unknown-key»extra: 1\n"}, named)


def test_naming_a_config_reports_what_it_breaks_and_nothing_else(expect):
    expect({"agent.yaml": NEEDS_NAME + "author: 3\n", "config.yml": STORES}, "config.yml")


def test_an_agent_that_does_not_inherit_loads_no_config(expect):
    config = "deployment: {type: %slambda}\n"
    expect({"agent.yaml": "inherit_global: false\n", "config.yml": config % ""}, "agent.yaml")
    expect({"agent.yaml": "inherit_global: true\n", "config.yml": config % "«invalid-value»"}, "agent.yaml")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    write_files(tmp_path / "home", {".holodeck/config.yaml": PROVIDERS.replace("m,", "m, api_key: 4f9Qx7Lm2Zp8,")})
    return tmp_path / "home"


def test_the_user_config_is_read_only_on_request(cli, home):
    assert "agent.yaml:2:1: error[holodeck/missing-key]" in cli("check", files={"agent.yaml": NAMELESS}).out
    assert "holodeck/" not in cli("check", ".", "--user-config").out.replace(".holodeck/", "")
    assert cli("check", ".", "--user-config", str(home / ".holodeck" / "config.yaml")).status == 0


def test_a_user_config_that_does_not_exist(cli, home):
    run = cli("check", ".", "--user-config", "nowhere.yml", files={"agent.yaml": AGENT})
    assert (run.status, "no config at nowhere.yml" in run.err) == (2, True)


def test_a_fault_in_the_user_config_is_reported_there(cli, home):
    write_files(home, {".holodeck/config.yml": "execution: {verbose: 3}\n"})
    run = cli("check", ".", "--user-config", files={"agent.yaml": AGENT})
    assert ".holodeck/config.yml:1:22: error[holodeck/wrong-type]" in run.out


@pytest.mark.parametrize(
    ("config", "agent"),
    [("", NAMELESS), ("providers: {local: {provider: ollama, name: m}}\n", NAMELESS), (STORES, NEEDS_NAME)],
)
def test_a_section_that_the_project_omits_erases_the_users(cli, home, config, agent):
    files, expected = unmark({"agent.yaml": agent, "config.yml": config})
    run = cli("check", ".", "--user-config", files=files)
    assert (run.status, "agent.yaml:2:1: error[holodeck/missing-key]" in run.out) == (len(expected), bool(expected))
