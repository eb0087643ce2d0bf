"""The set-ups in the docs can be copied as they stand."""

import re
import shlex
import subprocess
import sys

import pytest
import yaml

from support import AGENT, HOT_AGENT, REPOSITORY

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text("utf-8"))
CI = (REPOSITORY / "docs" / "ci.md").read_text("utf-8")


def blocks(file_name, page=CI):
    found = re.findall(rf"(?s)```yaml\n# {re.escape(file_name)}\n(.*?)```", page)
    assert found
    return found


@pytest.mark.parametrize(
    ("name", "page", "validator"),
    [
        (".github/workflows/deflint.yml", "ci.md", "check_jsonschema --builtin-schema vendor.github-workflows"),
        (".gitlab-ci.yml", "ci.md", "check_jsonschema --builtin-schema vendor.gitlab-ci"),
        (".pre-commit-config.yaml", "pre-commit.md", "pre_commit validate-config"),
    ],
)
def test_they_are_valid(tmp_path, monkeypatch, name, page, validator):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path))
    for number, block in enumerate(blocks(name, (REPOSITORY / "docs" / page).read_text("utf-8"))):
        (tmp_path / f"{number}.yaml").write_text(block)
    subprocess.run([sys.executable, "-m", *validator.split(), *tmp_path.glob("*.yaml")], check=True)


def test_the_actions_inputs_and_outputs_are_the_documented_ones():
    for part in ("inputs", "outputs"):
        section = CI.partition(f"## The action's {part}")[2].partition("\n## ")[0]
        assert set(re.findall(r"`([\w-]+)`", " ".join(re.findall(r"(?m)^\| ([^|]*)", section)))) == ACTION[part].keys()
    for block in blocks(".github/workflows/deflint.yml"):
        assert yaml.safe_load(block)["jobs"]["deflint"]["steps"][-1].get("with", {}).keys() <= ACTION["inputs"].keys()
        assert "\n  merge_group:\n" in block


def test_the_gitlab_job_writes_the_reports_it_declares(cli, folder):
    job = yaml.safe_load(blocks(".gitlab-ci.yml")[0])["deflint"]
    assert cli(*shlex.split(job["script"][-1])[1:], files={"agent.yaml": HOT_AGENT}).status == 1
    assert all("invalid-value" in (folder / name).read_text() for name in job["artifacts"]["reports"].values())


def test_the_documented_baseline_is_what_is_written(cli, folder):
    page = (REPOSITORY / "docs" / "adopting.md").read_text("utf-8")
    cli("baseline", files={"support/agent.yaml": AGENT + "colour: red\n"})
    assert (folder / ".deflint-baseline.json").read_text() == re.search(r"(?s)```json\n(.*?)```", page)[1]
