"""Each folder here is frozen: a release's names, and a project as a user stored it with that release."""

import shutil
from pathlib import Path

import pytest

from compatibility.interface import names

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_the_first_release_is_frozen():
    assert RELEASES[0].name == "0.1"


@each_release
def test_no_name_has_gone(release):
    assert set((release / "interface.txt").read_text(encoding="utf-8").splitlines()) - names() == set()


@each_release
def test_stored_settings_comments_and_baseline_still_hide_every_finding(release, cli, folder):
    shutil.copytree(release / "project", folder, dirs_exist_ok=True)
    run = cli("check", "--fail-on", "note")
    assert (run.status, "stale" in run.err) == (0, False)
    assert cli("check", "--no-baseline").status == 1
