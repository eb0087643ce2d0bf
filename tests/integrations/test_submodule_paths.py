"""The reports that a code host reads place a submodule's files in the repository around it."""

import re

import pytest

from support import HOT_AGENT, git, write_files


@pytest.mark.parametrize("format_name", ["github", "sarif", "gitlab"])
def test_paths_start_at_the_repository_that_is_being_built(commit, cli, folder, monkeypatch, format_name):
    def is_placed_in_sub(*paths):
        report = cli("check", "--format", format_name, *paths).out
        (prefix,) = set(re.findall(r"(sub/)?desk\.yaml", report))
        return bool(prefix)

    write_files(folder, {"sub/desk.yaml": HOT_AGENT + "descripton: Helps.\n"})
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "One"]):
        git(*command, cwd="sub")
    assert not is_placed_in_sub("sub")  # A second checkout of the same repository, perhaps.
    commit()
    assert is_placed_in_sub("sub")
    monkeypatch.chdir("sub")
    assert not is_placed_in_sub()
    monkeypatch.setenv("CI_PROJECT_DIR" if format_name == "gitlab" else "GITHUB_WORKSPACE", str(folder))
    assert is_placed_in_sub()
