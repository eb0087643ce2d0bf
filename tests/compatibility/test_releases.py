"""Each folder here is frozen: a project and baselines as a user stored them with that release."""

import json
import shutil
from pathlib import Path

import pytest

from compatibility.interface import names
from deflint.engine.locating import Locator
from deflint_rules.common.model_table import table

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/baselines.jsonl"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture(autouse=True)
def on_the_day_of_release(before_any_model_ended, request, monkeypatch):
    """From 0.3 on, what is stored has findings about models that end."""
    given = request.node.callspec.params if hasattr(request.node, "callspec") else {}
    if "stored" in given or ("release" in given and given["release"].name >= "0.3"):
        monkeypatch.setattr(table(), "date", "2026-12-31")


def test_the_first_release_is_frozen():
    assert RELEASES[0].name == "0.1"


def test_no_name_has_gone():
    assert set(Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines()) - names() == set()


@each_release
def test_stored_settings_comments_and_baseline_still_hide_every_finding(release, cli, folder):
    shutil.copytree(release / "project", folder, dirs_exist_ok=True)
    run = cli("check", "--format", "json", "--ignore", "policy/unverifiable")  # That rule was off then.
    shown = [finding["message"] for finding in json.loads(run.out)["findings"]]
    # Those releases did not judge a framework's default model.
    assert [message for message in shown if not message.startswith("no model is named")] == []
    assert (run.status, "stale" in run.err) == (0, False)
    assert cli("check", "--no-baseline").status == 1


STORED = [json.loads(line) for path in RELEASES for line in (path / "baselines.jsonl").read_bytes().splitlines()]
each_stored = pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["rule"])


def shown(cli, stored, *arguments):
    run = cli("check", "--select", stored["rule"], "--format", "json", *arguments, files=stored["files"])
    assert "stale" not in run.err
    return json.loads(run.out)["findings"]


@each_stored
@pytest.mark.untraced
def test_stored_baseline_of_each_rule_still_hides_its_finding(stored, cli):
    assert shown(cli, stored, "--no-baseline")
    assert shown(cli, stored) == []


@each_stored
@pytest.mark.untraced
def test_stored_baseline_outlives_new_wording_and_list_entries(stored, cli, monkeypatch):
    def reworded(self, rule, problem, *arguments):
        return original(self, rule, problem._replace(message=f'now {problem.message} or "new" in 9.9'), *arguments)

    original = Locator.finding
    monkeypatch.setattr(Locator, "finding", reworded)
    assert shown(cli, stored, "--no-baseline")[0]["message"].startswith("now ")
    assert shown(cli, stored) == []


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("holodeck/missing-key", "  provider: openai", "  name: gpt-4o"),
        ("crewai/missing-key", "  role: Baker", "  goal: Bake"),
        ("objectstack/missing-key", "  role: 'Support clerk'", "  label: 'Desk'"),
    ],
)
def test_entry_for_one_missing_key_does_not_hide_another(rule, old, new, cli):
    files = next(stored["files"] for stored in STORED if stored["rule"] == rule)
    run = cli("check", "--format", "json", files={name: text.replace(old, new) for name, text in files.items()})
    assert [finding["rule"] for finding in json.loads(run.out)["findings"]] == [rule]
    assert "1 stale entry" in run.err
