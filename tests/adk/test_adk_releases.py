"""The release that the project uses."""

import pytest

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"


def locked(version):
    return {"uv.lock": f'[[package]]\nname = "google-adk"\nversion = "{version}"\n'}


@pytest.mark.parametrize(
    ("line", "place", "level"),
    [
        ("colour: red", "3:1 {} adk/unknown-key", "warning"),
        ("modle: a", "3:1 {} adk/unknown-key", "error"),
        ("include_contents: recent", "3:19 {} adk/invalid-value", "warning"),
        ("include_contents: noen", "3:19 {} adk/invalid-value", "error"),
        ("tools: [{name: youtube}]", "3:16 {} adk/unknown-tool", "warning"),
        ("tools: [{name: google_serch}]", "3:16 {} adk/unknown-tool", "error"),
        ("agent_class: Swarm", "3:14 {} adk/agent-class", "warning"),
        ("agent_class: LlmAgnet", "3:14 {} adk/agent-class", "error"),
    ],
)
def test_a_newer_release_may_know_more_names(lint, line, place, level):
    files = {ROOT: f"{LLM}{line}\n", "pyproject.toml": '[project]\ndependencies = ["google-adk>=2"]\n'}
    assert lint(files) == [f"{ROOT}:{place.format('error')}"]
    assert lint(locked("3.1.0")) == [f"{ROOT}:{place.format(level)}"]


def test_the_lock_reports_what_it_decides(lint):
    assert lint({ROOT: f"{LLM}colour: red\n", **locked("3.1.0")}, "uv.lock") == [f"{ROOT}:3:1 warning adk/unknown-key"]
