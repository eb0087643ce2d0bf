"""A safe fix does not guess."""

import json

import pytest

from deflint.api import suggest
from deflint_rules.common.standard import changed
from deflint_rules.crewai.rules.examples import bakery, flow
from deflint_rules.dify.rules.examples import IF_ELSE, app
from support import AGENT, REPOSITORY


@pytest.mark.parametrize(
    ("written", "meant", "is_certain"),
    [
        ("Env", "env", True),
        ("max-rpm", "max_rpm", True),
        ("maxRpm", "max_rpm", True),
        ("temprature", "temperature", True),
        ("temperatuer", "temperature", True),
        ("temmperature", "temperature", True),
        ("max_itre", "max_iter", True),
        ("agent", "agents", True),
        ("tempreture", "temperature", False),
        ("temperatura", "temperature", False),
        ("temperatures", "temperature", False),
        ("modle", "model", False),
        ("nand", "and", False),
        ("_env", "env", False),
        ("#graphs", "graphs", False),
        ("_start", "start", False),
        ("max_tpm", "max_rpm", False),
        ("writer_es", "writer_en", False),
        ("writer_se", "writer_es", False),
        ("review_12", "review_21", False),
        ("review", "review2", False),
    ],
)
def test_only_a_slip_of_the_fingers_is_certain(written, meant, is_certain):
    assert suggest(written, [meant]) == (meant, is_certain)


def test_a_slip_with_two_readings_is_not_certain():
    assert not suggest("worker", ["workerA", "workerB"]).certain


GRAPH = "from langgraph.graph import StateGraph\ngraph = StateGraph(dict).compile()\n"


@pytest.mark.parametrize("more", [{"nodeVersion": "20"}, {"_env": ".env"}, {"#env": ".env"}, {"pythonVersion": "3.12"}])
def test_an_ignored_key_is_not_made_to_count(cli, folder, more):
    text = json.dumps({"dependencies": ["."], "graphs": {"a": "./a.py:graph"}} | more)
    run = cli("check", "--fix", files={"langgraph.json": text, "a.py": GRAPH, "requirements.txt": "", ".env": ""})
    assert (folder / "langgraph.json").read_text() == text
    assert "left out" not in run.err


def test_a_stricter_level_in_the_settings_makes_no_fix_safe(check):
    crew = REPOSITORY / "examples/clean/crewai"
    files = {name: (crew / name).read_text() for name in ("crew.py", "config/agents.yaml", "config/tasks.yaml")}
    files["config/agents.yaml"] += "  max_itre: 3\n"
    [finding] = check(files | {"deflint.toml": '[rules]\n"crewai/unknown-key" = "error"\n'}).findings
    assert (finding.level, finding.repair.safe) == ("error", False)


def test_two_slips_never_become_one_key_twice(cli, folder):
    text = AGENT + "descripton: One.\ndescrpition: Two.\n"
    cli("check", "--fix", files={"agent.yaml": text})
    assert (folder / "agent.yaml").read_text() == text
    cli("check", "--fix", "--unsafe-fixes")
    assert (folder / "agent.yaml").read_text() == text.replace("descripton", "description")


def test_a_fix_that_brings_a_warning_is_left_out(cli, folder):
    text = AGENT.replace("instructions", "instrucitons").replace("briefly", "<<briefly> on <<topic>>")
    run = cli("check", "--fix", files={"agent.yaml": text})
    assert (folder / "agent.yaml").read_text() == text
    assert "agent.yaml:5: a fix was left out, because it brings a new finding" in run.err


@pytest.mark.parametrize(
    "files",
    [
        changed(flow(), "start: true", "_start: true"),
        changed(app(IF_ELSE), "logical_operator: and", "logical_operator: nand"),
        {
            name: text.replace("baker", "writer_en").replace("agent: writer_en", "agent: writer_es")
            for name, text in bakery().items()
        },
    ],
)
def test_another_word_is_not_taken_for_a_slip(check, files):
    assert {finding.repair.safe for finding in check(files).findings if finding.repair} == {False}
